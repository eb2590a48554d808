//! The catalogue in three stages: figures for a first answer, names for a picker, and sources.

#![allow(dead_code, reason = "build.rs packs, and the library unpacks")]

use super::pack::{Pack, Packed, Reader, Stage, Writer, fields, variants};
use super::{
    Cache, CacheKind, Catalog, Class, Design, Device, Experts, File, Format, Grade, Kernel, Link,
    LinkKind, Model, Quant, Recurrent, Shape, Source, Tflops, Workload,
};

pub fn pack(catalog: &Catalog) -> [Writer; 3] {
    let mut catalog = catalog.clone();
    let [mut figures, mut names, mut sources] = <[Writer; 3]>::default();
    each_name(&mut catalog, &mut names);
    each_source(&mut catalog, &mut sources);
    each_id(&mut catalog, |id, name| {
        if *id == usual_id(name) {
            id.clear();
        }
    });
    catalog.pack(&mut figures);
    [figures, names, sources]
}

pub fn figures(packed: Packed) -> Catalog {
    let mut catalog = Catalog::unpack(&mut Reader::new(packed));
    each_id(&mut catalog, |id, name| {
        if id.is_empty() {
            *id = usual_id(name);
        }
    });
    catalog
}

/// What the resolver and the pickers need besides the figures.
pub(crate) fn each_name(catalog: &mut Catalog, stage: &mut impl Stage) {
    for model in &mut catalog.models {
        stage.visit(&mut model.aliases);
        stage.visit(&mut model.hub);
        for file in &mut model.files {
            let mut megabytes = file.bytes / 1e6;
            stage.visit(&mut megabytes);
            file.bytes = megabytes * 1e6;
            stage.visit(&mut file.publisher);
        }
    }
    for device in &mut catalog.devices {
        stage.visit(&mut device.aliases);
        stage.visit(&mut device.keywords);
        stage.visit(&mut device.source.grade);
    }
    for quant in &mut catalog.quants {
        stage.visit(&mut quant.aliases);
    }
}

/// All the rest.
pub(crate) fn each_source(catalog: &mut Catalog, stage: &mut impl Stage) {
    for model in &mut catalog.models {
        stage.visit(&mut model.ollama);
        stage.visit(&mut model.source);
        model.files.iter_mut().for_each(|file| stage.visit(&mut file.repository));
    }
    catalog.devices.iter_mut().for_each(|device| stage.visit(&mut device.source));
    catalog.quants.iter_mut().for_each(|quant| stage.visit(&mut quant.source));
}

/// Most ids are their name in small letters, and need not be sent.
fn usual_id(name: &str) -> String {
    let brands = ["GeForce ", "Radeon ", "Tesla ", "Instinct "];
    let name = brands.iter().find_map(|brand| name.strip_prefix(brand)).unwrap_or(name);
    let name = name.split('(').next().unwrap_or(name).trim_end();
    name.chars().map(|c| if c == ' ' { '-' } else { c.to_ascii_lowercase() }).collect()
}

fn each_id(catalog: &mut Catalog, visit: fn(&mut String, &str)) {
    catalog.models.iter_mut().for_each(|it| visit(&mut it.id, &it.name));
    catalog.devices.iter_mut().for_each(|it| visit(&mut it.id, &it.name));
    catalog.quants.iter_mut().for_each(|it| visit(&mut it.id, &it.name));
}

const UNSOURCED: Source =
    Source { urls: Vec::new(), grade: Grade::Partial, compute_grade: None, caveat: None };

fields! {
    Catalog: models devices quants workloads;
    Workload: id name query;
    Model: id name native_quant shape files,
        aliases = Vec::new(), hub = None, ollama = None, source = UNSOURCED;
    File: quant format text_bits, bytes = 0.0, publisher = None, repository = String::new();
    Shape: params embedding tied lookup layers bare_ffn_layers hidden heads max_context experts
        recurrent caches design;
    Experts: params total used layers native_bits;
    Recurrent: layers state_bytes;
    Cache: kind layers readers heads width window stride top queries;
    Design: family mtp_layers leading_dense_layers ffn_width expert_width is_ungated vision_params;
    Device: id name vendor architecture class memory_gb usable_gib bandwidth_gbs tflops
        compute_like link watts launch_usd,
        aliases = Vec::new(), keywords = Vec::new(), source = UNSOURCED;
    Tflops: fp32 fp16 fp8 int8 fp4;
    Link: kind gbs;
    Source: urls grade compute_grade caveat;
    Quant: id name format needs kernel typical_bits body_bits head_bits embedding_bits
        odd_width_bits down_bits shared_bits experts_only is_dynamic learned_bits,
        aliases = Vec::new(), source = UNSOURCED;
}

variants! {
    CacheKind: Pairs Latent Index;
    Class: Desktop Laptop Workstation Hbm Integrated TwoDie Phone Cpu;
    Grade: TwoSources OneSource Derived Recalled Counted Partial;
    LinkKind: Pcie Fabric Network;
    Format: Any Gguf Mlx Safetensors;
    Kernel: Float Block KQuant Fp8 Int8 Fp4;
}
