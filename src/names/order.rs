//! The order that presets are browsed in: the popular ones, and then family by family.

use std::sync::OnceLock;

use super::Lexicon;
use crate::catalog::{Catalog, Class, Device, Format, Model, Preset, Quant, fold};
use crate::ranking::ranked;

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
        let all = &Catalog::named().models;
        let of = |model: &'static Model| {
            let is_kin = |other: &Model| family(&other.id) == family(&model.id);
            let first = all.iter().position(is_kin).unwrap_or(0);
            match all.iter().filter(|other| is_kin(other)).count() {
                1 => (0.0, (OTHER_MODELS, model)),
                kin => {
                    let version = super::model::version_of(model);
                    (
                        first as f64 * 100.0 - kin as f64 * 1e6 - version,
                        (family_name(&all[first]), model),
                    )
                }
            }
        };
        let by_size = ranked(all.iter().map(|model| (model.shape.params, model)).collect());
        ranked(by_size.into_iter().map(of).collect())
    })
}

/// Kind by kind, and in each the fastest first.
pub fn devices() -> &'static [Listed<Device>] {
    static ORDER: OnceLock<Vec<Listed<Device>>> = OnceLock::new();
    ORDER.get_or_init(|| {
        let rank = |device: &'static Device| {
            let (place, label) = kind_of_device(device);
            (f64::from(place) * 1e6 - device.bandwidth_gbs, (label, device))
        };
        ranked(Catalog::named().devices.iter().map(rank).collect())
    })
}

/// Kind by kind, and in each the widest first.
pub fn quants() -> &'static [Listed<Quant>] {
    static ORDER: OnceLock<Vec<Listed<Quant>>> = OnceLock::new();
    ORDER.get_or_init(|| {
        let rank = |quant: &'static Quant| {
            let (place, label) = kind_of_quant(quant);
            (f64::from(place) * 100.0 - quant.typical_bits, (label, quant))
        };
        ranked(Catalog::named().quants.iter().map(rank).collect())
    })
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
        (Some(_), Format::Gguf) => (5, "ik_llama.cpp"),
        (Some(_), _) => (6, "ExLlama"),
        (_, Format::Gguf) if quant.is_dynamic => (1, "Unsloth Dynamic"),
        (_, Format::Gguf) => (0, "GGUF"),
        (_, Format::Mlx) => (2, "MLX"),
        (_, Format::Safetensors) => (3, "Safetensors"),
        (_, Format::Any) => (4, "Floating point"),
    }
}
