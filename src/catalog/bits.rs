//! The rules that size a quant of a model, where no file of it is known.

use super::{Bits, Engine, Format, Quant, Shape};

const Q8_0_BITS: f64 = 8.5;
/// K- and I-quants pack a row in blocks of this many weights.
const BLOCK: f64 = 256.0;
/// Lookup tables of more parameters than this are too large for a publisher to leave at 16 bits.
const HUGE_TABLE: f64 = 1e10;

/// The mixtures of up to January 2026, as configs and GGUF files name them. Publishers packed
/// these whole. In later ones they spare the weights that every token uses.
#[rustfmt::skip]
const EARLY_MIXTURES: &[&str] = &[
    "", "llama", "mixtral", "phimoe", "olmoe", "qwen2moe", "qwen3moe", "qwen3vlmoe", "qwen3next",
    "llama4", "deepseek2", "deepseekv2", "deepseekv3", "deepseekv32", "kimik2", "glm4moe",
    "glm4moelite", "granitemoe", "granitemoehybrid", "ernie45moe", "hunyuanv1moe", "lfm2moe",
];

/// Models that a quantiser treats alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Group {
    Dense,
    EarlyMixture,
    LaterMixture,
}

impl Group {
    pub const ALL: [Self; 3] = [Self::Dense, Self::EarlyMixture, Self::LaterMixture];

    pub fn of(shape: &Shape) -> Self {
        match shape.experts {
            None => Self::Dense,
            Some(_) if EARLY_MIXTURES.contains(&shape.design.family.as_str()) => Self::EarlyMixture,
            Some(_) => Self::LaterMixture,
        }
    }
}

impl Quant {
    /// The precision that each class of a model's tensors gets.
    pub fn bits(&self, shape: &Shape, engine: Engine) -> Bits {
        if shape.embedding == 0.0 {
            return Bits::uniform(self.typical_bits);
        }
        let learned = self.learned_bits.get(Group::of(shape) as usize);
        self.bits_around(learned.copied().unwrap_or(self.body_bits), shape, engine)
    }

    /// Whether publishers disagree on what to spare, as they do in dense Qwen3.5 and Gemma 4.
    pub(crate) fn varies_by_publisher(&self, shape: &Shape) -> bool {
        let family = &shape.design.family;
        self.shared_bits == Some(16.0)
            && shape.experts.is_none()
            && (family == "qwen35" || family.starts_with("gemma4"))
    }

    /// As `bits`, where the layers' matrices get `usual` bits on average.
    pub(super) fn bits_around(&self, usual: f64, shape: &Shape, engine: Engine) -> Bits {
        let design = &shape.design;
        let down_share = if design.is_ungated { 1.0 / 2.0 } else { 1.0 / 3.0 };
        let dense_layers = shape.experts.map_or(shape.blocks(), |_| design.leading_dense_layers);
        let dense_down = dense_layers * design.ffn_width * shape.hidden / shape.body();
        let packed = |width, share| self.matrices(usual, shape.hidden, width, share);
        let mut bits = Bits {
            body: packed(design.ffn_width, dense_down.min(down_share)),
            experts: packed(design.expert_width, down_share),
            head: self.head_bits,
            embedding: self.embedding_bits,
        };
        if self.format == Format::Gguf && shape.hidden % BLOCK != 0.0 {
            bits.head = bits.head.max(Q8_0_BITS);
            bits.embedding = bits.embedding.max(self.odd_width_bits.unwrap_or(0.0));
        }
        // Google left Gemma 3's table unpacked, and packed Gemma 4's.
        if self.id == "qat-q4_0" && design.family == "gemma3" {
            bits.head = 16.0;
        }
        if let (Some(shared), Group::LaterMixture) = (self.shared_bits, Group::of(shape)) {
            bits.body = shared;
            (bits.head, bits.embedding) = (bits.head.max(shared), bits.embedding.max(shared));
        }
        if self.body_bits < 16.0 {
            self.pack_tables(&mut bits, shape, engine);
        }
        if let Some(experts) = shape.experts {
            if self.experts_only {
                bits.body = bits.head;
            }
            bits.experts = bits.experts.min(experts.native_bits.unwrap_or(f64::INFINITY));
        }
        bits
    }

    /// The mean bits of matrices, of which `down_share` have rows `width` long and the rest `hidden`.
    /// Rows that do not divide into blocks fall back to a wider type, tensor by tensor.
    fn matrices(&self, usual: f64, hidden: f64, width: f64, down_share: f64) -> f64 {
        let Some(fallback) = self.odd_width_bits else { return usual };
        let [down, down_fallback] = self.down_bits.unwrap_or([self.body_bits, fallback]);
        // The down matrix is a third of a network, and what it gets above the mean, the rest lack.
        let down = down * usual / self.body_bits;
        let others = usual - (down - usual) / 2.0;
        let gain = |row: f64, own: f64, wider: f64| {
            if row % BLOCK == 0.0 { 0.0 } else { (wider - own).max(0.0) }
        };
        // An unknown width is taken to divide where the hidden size does.
        let width = if width == 0.0 { hidden } else { width };
        usual
            + (1.0 - down_share) * gain(hidden, others, fallback)
            + down_share * gain(width, down, down_fallback)
    }

    /// Packs the tables that the format itself leaves at 16 bits, where publishers do.
    fn pack_tables(&self, bits: &mut Bits, shape: &Shape, engine: Engine) {
        if self.format == Format::Any && engine != Engine::Server {
            (bits.head, bits.embedding) = (Q8_0_BITS, Q8_0_BITS);
        }
        if shape.lookup > HUGE_TABLE && bits.embedding == 16.0 {
            bits.embedding -= 8.0 * shape.lookup / shape.tables();
        }
    }
}
