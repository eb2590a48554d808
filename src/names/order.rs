//! The order that presets are browsed in: the popular ones, and then family by family.

use std::sync::OnceLock;

use super::Lexicon;
use crate::catalog::{Catalog, Class, Device, Format, Model, Preset, Quant, fold};

/// A preset, under the heading that it is listed with.
pub type Listed<P> = (&'static str, &'static P);

pub const POPULAR: &str = "Popular";
const OTHER_MODELS: &str = "Other models";

/// The popular ones among `presets`, the most popular first.
pub fn popular<P: Preset>(presets: &'static [P]) -> impl Iterator<Item = &'static P> {
    let with_id = |id: &String| presets.iter().find(|preset| preset.id() == id);
    Lexicon::bundled().popular.iter().filter_map(with_id)
}

/// The largest families first, and in each the newest version and the smallest size.
pub fn models() -> &'static [Listed<Model>] {
    static ORDER: OnceLock<Vec<Listed<Model>>> = OnceLock::new();
    ORDER.get_or_init(|| {
        let all = &Catalog::bundled().models;
        let kin = |model: &Model| {
            let own = family(&model.id);
            all.iter().filter(|other| family(&other.id) == own).collect::<Vec<_>>()
        };
        let rank = |model: &'static Model| {
            let kin = kin(model);
            let label = if kin.len() > 1 { family_name(kin[0]) } else { OTHER_MODELS };
            let version = if kin.len() > 1 { super::model::version_of(model) } else { 0.0 };
            let place = (usize::MAX - kin.len(), label, u64::MAX - (version * 100.0) as u64);
            ((place, model.shape.params as u64), (label, model))
        };
        in_order(all.iter().map(rank))
    })
}

/// Kind by kind, and in each the highest model number first.
pub fn devices() -> &'static [Listed<Device>] {
    static ORDER: OnceLock<Vec<Listed<Device>>> = OnceLock::new();
    ORDER.get_or_init(|| {
        let rank = |device: &'static Device| {
            let (place, label) = kind_of_device(device);
            ((place, std::cmp::Reverse(&device.id)), (label, device))
        };
        in_order(Catalog::bundled().devices.iter().map(rank))
    })
}

/// Kind by kind, and in each the widest first.
pub fn quants() -> &'static [Listed<Quant>] {
    static ORDER: OnceLock<Vec<Listed<Quant>>> = OnceLock::new();
    ORDER.get_or_init(|| {
        let rank = |quant: &'static Quant| {
            let (place, label) = kind_of_quant(quant);
            ((place, label, u64::MAX - (quant.typical_bits * 100.0) as u64), (label, quant))
        };
        in_order(Catalog::bundled().quants.iter().map(rank))
    })
}

fn in_order<K: Ord, T>(ranked: impl Iterator<Item = (K, T)>) -> Vec<T> {
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by(|a, b| a.0.cmp(&b.0));
    ranked.into_iter().map(|(_, item)| item).collect()
}

fn family(id: &str) -> &str {
    id.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or(id)
}

/// The start of its name that spells its family: "Code Llama" for `codellama`.
fn family_name(model: &'static Model) -> &'static str {
    let starts = (1..=model.name.len()).filter_map(|end| model.name.get(..end));
    match starts.into_iter().find(|start| fold(start) == family(&model.id)) {
        Some("gpt") => "GPT",
        found => found.unwrap_or(OTHER_MODELS),
    }
}

fn kind_of_device(device: &Device) -> (u8, &'static str) {
    match (device.vendor.as_str(), device.class) {
        (_, Class::Phone) => (9, "Phones"),
        (_, Class::Cpu) => (8, "CPUs and RAM"),
        ("NVIDIA", Class::Desktop) => (0, "GeForce"),
        ("Apple", _) => (1, "Apple"),
        ("AMD", Class::Desktop) => (2, "Radeon"),
        (_, Class::Desktop) => (3, "Intel Arc"),
        (_, Class::Laptop) => (4, "Laptop cards"),
        (_, Class::Integrated | Class::TwoDie) => (5, "Integrated GPUs"),
        (_, Class::Workstation) => (6, "Workstation and server cards"),
        (_, Class::Hbm) => (7, "Data centre"),
    }
}

fn kind_of_quant(quant: &'static Quant) -> (u8, &'static str) {
    match (&quant.needs, quant.format) {
        (Some(program), _) => (5, program),
        (_, Format::Gguf) if quant.is_dynamic => (1, "Unsloth Dynamic"),
        (_, Format::Gguf) => (0, "GGUF"),
        (_, Format::Mlx) => (2, "MLX"),
        (_, Format::Safetensors) => (3, "Safetensors"),
        (_, Format::Any) => (4, "Floating point"),
    }
}
