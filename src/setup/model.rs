//! A model as it is loaded: its shape after the overrides, and the precision of each part.

use super::overrides::{MOST_IDLE_WHEN_DENSE, reshape, resize};
use crate::catalog::{
    self, Bits, Cache, Catalog, Design, Engine, File, KV_QUANTS, KvQuant, Quant, Shape,
};
use crate::print;
use crate::scenario::{Key, Problem, Settings, Value};
use crate::units::{Bytes, GB};

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub name: String,
    pub preset: Option<&'static catalog::Model>,
    /// The preset whose layers stand in for those of a model that is known by its size alone.
    pub borrowed_from: Option<&'static catalog::Model>,
    pub shape: Shape,
    pub quant: &'static Quant,
    pub bits: Bits,
    /// Whether typed bits stand in for the quant's, which then no longer describes it.
    has_typed_bits: bool,
    /// The part of the shape’s tables that a typed active count made up: really weights of layers.
    pub(crate) unread: f64,
    pub kv_quant: KvQuant,
}

const OPENING_EXAMPLE: &str = "qwen3.8-27b";

// Fixed lists, so that a new preset does not change what an old link borrows.
const DENSE_RELATIVES: &[&str] = &[
    "qwen3-0.6b",
    "llama-3.2-3b",
    "llama-3.1-8b",
    "qwen3-14b",
    "qwen3-32b",
    "llama-3.3-70b",
    "llama-3.1-405b",
];
const SPARSE_RELATIVES: &[&str] =
    &["qwen3-30b-a3b", "glm-4.5-air", "qwen3-235b-a22b", "qwen3-coder-480b-a35b"];

impl Model {
    pub(super) fn new(settings: &Settings, engine: Engine) -> Result<Self, Problem> {
        let catalog = Catalog::figures();
        let params = settings.number(Key::Params).map(|billions| billions * 1e9);
        let active = settings.number(Key::Active).map(|billions| billions * 1e9);
        let (mut preset, mut borrowed_from, mut stored) = (None, None, None);
        let mut shape = match (settings.get(Key::Shape), settings.get(Key::Model), params) {
            (Some(Value::Shape(own)), ..) => {
                stored = own.stored.as_ref();
                own.shape.clone()
            }
            (_, Some(Value::Model(model)), _) => preset.insert(*model).shape.clone(),
            (.., Some(params)) => {
                let relative = borrowed_from.insert(relative(params, active.unwrap_or(params)));
                let max_context = None;
                Shape {
                    params,
                    embedding: 0.0,
                    experts: None,
                    max_context,
                    design: Design::default(),
                    ..relative.shape.clone()
                }
            }
            _ => preset.insert(catalog::by_id(&catalog.models, OPENING_EXAMPLE)).shape.clone(),
        };
        let unread = resize(&mut shape, params, active)?;
        reshape(&mut shape, settings);
        let cache_keys = [Key::Layers, Key::KvHeads, Key::HeadDim, Key::Kv];
        if engine == Engine::Simple
            && borrowed_from.is_some()
            && !cache_keys.iter().any(|key| settings.has(*key))
        {
            shape.caches.clear();
            borrowed_from = None;
        }

        let quant = match (settings.get(Key::Quant), stored) {
            (Some(Value::Quant(quant)), _) => *quant,
            (_, Some(stored)) => catalog::by_id(&catalog.quants, &stored.quant),
            _ => catalog::by_id(&catalog.quants, Self::usual_quant(preset, engine)),
        };
        let ruled = quant.bits(&Shape { lookup: shape.lookup - unread, ..shape.clone() }, engine);
        let bits = preset.map_or(ruled, |preset| preset.as_published(ruled, quant, engine));
        let own_bits = stored.filter(|stored| stored.quant == quant.id).map(|stored| stored.bits);
        let kv_quant =
            KV_QUANTS.into_iter().find(|(id, _)| settings.choice(Key::KvQuant) == Some(id));
        let name = settings.text(Key::Name).or(preset.map(|preset| preset.name.as_str()));
        let mut model = Self {
            name: name.map_or_else(
                || format!("{}B model", print::count(shape.params / 1e9)),
                String::from,
            ),
            bits: own_bits.unwrap_or(bits),
            has_typed_bits: settings.has(Key::Bits),
            kv_quant: kv_quant.unwrap_or(KV_QUANTS[0]),
            preset,
            borrowed_from,
            unread,
            shape,
            quant,
        };
        model.rescale(settings);
        Ok(model)
    }

    /// "Qwen3 8B AWQ".
    pub fn title(&self) -> String {
        format!("{} {}", self.name, self.precision())
    }

    /// "AWQ", or "at 4.8 bits".
    pub fn precision(&self) -> String {
        if self.has_typed_bits {
            format!("at {} bits", print::count(self.mean_bits()))
        } else {
            self.quant.name.clone()
        }
    }

    pub fn weights(&self) -> Bytes {
        Bytes(self.shape.stored_bytes(self.bits))
    }

    pub fn mean_bits(&self) -> f64 {
        self.weights().0 * 8.0 / self.shape.params
    }

    /// The published file that its size is taken from, unless a typed value has changed it.
    pub fn file(&self, engine: Engine) -> Option<&'static File> {
        self.file_in(Catalog::bundled(), engine)
    }

    /// The same, with as much as this stage of the catalogue says of it.
    pub(crate) fn file_in(
        &self,
        catalog: &'static Catalog,
        engine: Engine,
    ) -> Option<&'static File> {
        let preset = catalog::by_id(&catalog.models, &self.preset?.id);
        let file = preset.file(self.quant, engine)?;
        let published = file.text_bits * preset.shape.params / 8.0;
        ((self.weights().0 / published - 1.0).abs() < 1e-3).then_some(file)
    }

    pub(crate) fn kv_bits(&self) -> f64 {
        self.kv_quant.1
    }

    pub(crate) fn has_quantised_cache(&self) -> bool {
        self.kv_bits() < 16.0
    }

    /// One layer's row of this cache.
    pub fn row(&self, cache: &Cache) -> Bytes {
        Bytes(cache.row_values() * self.kv_bits() / 8.0)
    }

    /// What the architecture must keep for one chat of this length.
    pub fn kv(&self, tokens: f64) -> Bytes {
        self.shape
            .caches
            .iter()
            .map(|cache| self.row(cache) * cache.layers * cache.rows_kept(tokens))
            .sum()
    }

    /// The recurrent state of one chat.
    pub fn state(&self) -> Bytes {
        Bytes(self.shape.recurrent.map_or(0.0, |recurrent| recurrent.state_bytes))
    }

    /// What a token adds to a long chat or, where every layer has a window, to a short one.
    pub fn kv_a_token(&self) -> Bytes {
        let caches = || self.shape.caches.iter();
        let grows = caches().any(|cache| cache.window.is_none());
        let counted = caches().filter(|cache| !grows || cache.window.is_none());
        counted.map(|cache| self.row(cache) * cache.layers * cache.rows_kept(1.0)).sum()
    }

    /// Whether a server can split each layer this many ways.
    pub fn divides_among(&self, gpus: f64) -> bool {
        let kv_heads = self.shape.main_cache().map_or(1.0, |cache| cache.heads);
        let shares_kv = kv_heads % gpus == 0.0 || gpus % kv_heads == 0.0;
        gpus == 1.0 || (self.shape.heads % gpus == 0.0 && shares_kv)
    }

    /// The id of the quant that people run this model in, on this engine.
    fn usual_quant(preset: Option<&catalog::Model>, engine: Engine) -> &str {
        match (preset.and_then(|preset| preset.native_quant.as_deref()), engine) {
            (Some(native @ "mxfp4"), _) | (Some(native), Engine::Server) => native,
            (_, Engine::Server) => "bf16",
            (_, Engine::Mlx) => "mlx-4bit",
            (_, Engine::Gguf | Engine::Simple) => "q4_k_m",
        }
    }

    fn rescale(&mut self, settings: &Settings) {
        if self.unread > 0.0 {
            let Bits { body, embedding, .. } = self.bits;
            self.bits.embedding += (body - embedding) * self.unread / self.shape.tables();
        }
        let from_size = settings.number(Key::Size).map(|size| size * GB / self.weights().0);
        let from_bits = settings.number(Key::Bits).map(|bits| bits / self.mean_bits());
        self.bits = self.bits.scaled(from_size.or(from_bits).unwrap_or(1.0));

        let Some(wanted) = settings.number(Key::Kv) else { return };
        if self.shape.caches.is_empty() {
            self.shape.caches.push(Cache {
                layers: 1.0,
                heads: 1.0,
                width: 1.0,
                ..Cache::default()
            });
        }
        let factor = wanted / self.kv_a_token().0;
        self.shape.caches.iter_mut().for_each(|cache| cache.width *= factor);
        self.shape.caches.retain(|cache| cache.width > 0.0);
    }
}

fn relative(params: f64, active: f64) -> &'static catalog::Model {
    let is_dense = active >= params * (1.0 - MOST_IDLE_WHEN_DENSE);
    let ids = if is_dense { DENSE_RELATIVES } else { SPARSE_RELATIVES };
    let distance = |model: &catalog::Model| (model.shape.params / params).ln().abs();
    let relatives = ids.iter().map(|id| catalog::by_id(&Catalog::figures().models, id));
    relatives.min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("the lists are not empty")
}
