//! The sizes of published files, and what they teach about quants that have no fixed recipe.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::bits::Group;
use super::{Bits, Catalog, Engine, Format, Model, Quant, Shape};

/// One quant of a model, as somebody published it.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct File {
    /// The id of its quant.
    pub quant: String,
    pub format: Format,
    /// Bits a weight of the text model, to a hundredth: without a vision tower or draft layers.
    pub text_bits: f64,
    /// The whole download, to a megabyte.
    pub bytes: f64,
    pub(super) publisher: Option<String>,
    /// Such as `unsloth/Qwen3-8B-GGUF`. A few sources name no owner.
    pub repository: String,
}

/// A line of `data/sizes.json`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Repository {
    model: String,
    #[serde(rename = "repository")]
    name: String,
    format: Format,
    #[serde(default)]
    has_vision: bool,
    #[serde(default)]
    has_draft: bool,
    bytes: BTreeMap<String, f64>,
    source: String,
}

/// A file teaches nothing where less than this share of it follows the quant's bits.
const LEAST_LEVERAGE: f64 = 0.4;

impl File {
    pub fn publisher(&self) -> Option<&str> {
        self.publisher.as_deref()
    }

    /// The engine that its format is made for.
    pub fn engine(&self) -> Engine {
        match self.format {
            Format::Gguf => Engine::Gguf,
            Format::Mlx => Engine::Mlx,
            Format::Any | Format::Safetensors => Engine::Server,
        }
    }
}

impl Model {
    /// The published file that sizes this quant: the first one listed.
    pub fn file(&self, quant: &Quant, engine: Engine) -> Option<&File> {
        // Where a quant has many formats and a rule for each, one's file says nothing of another's.
        let is_usable = |file: &File| !quant.experts_only || file.engine() == engine;
        self.files.iter().find(|file| file.quant == quant.id && is_usable(file))
    }

    /// `bits`, corrected by as much as the rules miss this model's published file.
    pub(crate) fn as_published(&self, bits: Bits, quant: &Quant, engine: Engine) -> Bits {
        let Some(file) = self.file(quant, engine) else { return bits };
        let (shape, ruled) = (&self.shape, quant.bits(&self.shape, engine));
        let (published, expected) =
            (file.text_bits * shape.params / 8.0, shape.stored_bytes(ruled));
        let body = shape.body() * ruled.body / 8.0;
        // Experts in a fixed format cannot be smaller, so what was expected whole is partly packed.
        if ruled.body > 2.0 * ruled.experts && (0.0..body / 2.0).contains(&(expected - published)) {
            return Bits { body: bits.body * (1.0 - (expected - published) / body), ..bits };
        }
        if published < expected {
            return bits.scaled(published / expected);
        }
        // What makes a file larger is a part of the layers left unpacked, most often attention.
        let tables = shape.stored_bytes(Bits { body: 0.0, experts: 0.0, ..ruled });
        let factor = (published - tables) / (expected - tables);
        Bits { body: bits.body * factor, experts: bits.experts * factor, ..bits }
    }
}

impl Catalog {
    /// Gives each model its files.
    #[allow(dead_code, reason = "build.rs calls it")]
    pub(crate) fn add_files(&mut self, repositories: Vec<Repository>) -> Result<(), String> {
        for Repository { model, name, format, has_vision, has_draft, bytes, source } in repositories
        {
            let model = self.models.iter_mut().find(|known| known.id == model);
            let model = model.ok_or_else(|| format!("{name} is of no known model"))?;
            let Shape { params, layers, design, experts, .. } = &model.shape;
            let tower = if has_vision { 2.0 * design.vision_params } else { 0.0 };
            let alike = experts.map_or(*layers, |experts| experts.layers);
            let draft = if has_draft { params * design.mtp_layers / alike } else { 0.0 };
            for (quant, bytes) in bytes {
                let known = self.quants.iter().find(|known| known.id == quant);
                let (Some(known), false) = (known, source.is_empty()) else {
                    return Err(format!("{quant} of {name} needs a source and a known quant"));
                };
                // A quant that spares what every token uses also leaves a mixture's draft layers whole.
                let bits = (bytes - tower) * 8.0;
                let text_bits =
                    hundredths(if experts.is_some() && known.shared_bits == Some(16.0) {
                        (bits - 16.0 * draft) / params
                    } else {
                        bits / (params + draft)
                    });
                let publisher = name.split_once('/').map(|(owner, _)| owner.into());
                let (bytes, repository) = ((bytes / 1e6).round() * 1e6, name.clone());
                model.files.push(File { quant, format, text_bits, bytes, publisher, repository });
            }
        }
        self.learn_bits();
        Ok(())
    }

    /// Sets the bits of each dynamic quant, in each group of models, to the median over its files.
    pub fn learn_bits(&mut self) {
        for quant in self.quants.iter_mut().filter(|quant| quant.is_dynamic) {
            let median = |group| {
                let models = self.models.iter().filter(|model| Group::of(&model.shape) == group);
                let mut seen: Vec<f64> = models.filter_map(|model| taught(quant, model)).collect();
                seen.sort_by(f64::total_cmp);
                seen.get(seen.len() / 2).map_or(quant.body_bits, |bits| hundredths(*bits))
            };
            quant.learned_bits = Group::ALL.map(median).into();
        }
    }
}

/// The bits at which the rules give this model's file. The size is near enough linear in them.
fn taught(quant: &Quant, model: &Model) -> Option<f64> {
    const STEP: f64 = 0.1;
    let (file, shape) = (model.file(quant, Engine::Gguf)?, &model.shape);
    let whole_file = |usual| {
        shape.stored_bytes(quant.bits_around(usual, shape, Engine::Gguf)) * 8.0 / shape.params
    };
    let at_nominal = whole_file(quant.body_bits);
    let leverage = (whole_file(quant.body_bits + STEP) - at_nominal) / STEP;
    (leverage > LEAST_LEVERAGE).then(|| quant.body_bits + (file.text_bits - at_nominal) / leverage)
}

fn hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
