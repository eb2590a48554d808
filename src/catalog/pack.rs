//! The catalogue's ids, names and figures, packed for the browser's first answer.
//!
//! postcard spends eight bytes on every number, and its derived readers are large. Here a number is
//! its decimal digits, and the words lie apart from the numbers, where gzip finds their likenesses.

#![allow(dead_code, reason = "build.rs packs, and the browser alone unpacks")]

use super::{
    Cache, CacheKind, Catalog, Class, Design, Device, Experts, File, Format, Grade, Kernel, Link,
    LinkKind, Model, Quant, Recurrent, Shape, Source, Tflops, Workload,
};

/// The words, and the numbers.
pub fn pack(catalog: &Catalog) -> (String, Vec<u8>) {
    let (mut catalog, mut out) = (catalog.clone(), Writer::default());
    each_id(&mut catalog, |id, name| {
        if *id == usual_id(name) {
            id.clear();
        }
    });
    catalog.pack(&mut out);
    (out.words, out.numbers)
}

pub fn unpack(words: &str, numbers: &[u8]) -> Catalog {
    let mut from = Reader { words: words.split('\n'), numbers: numbers.iter() };
    let mut catalog = Catalog::unpack(&mut from);
    each_id(&mut catalog, |id, name| {
        if id.is_empty() {
            *id = usual_id(name);
        }
    });
    catalog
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

#[derive(Default)]
struct Writer {
    words: String,
    numbers: Vec<u8>,
}

struct Reader<'a> {
    words: std::str::Split<'a, char>,
    numbers: std::slice::Iter<'a, u8>,
}

trait Pack {
    fn pack(&self, out: &mut Writer);
    fn unpack(from: &mut Reader) -> Self;
}

/// Lists the fields that the first answer needs and then, with their blanks, those that it does not.
macro_rules! fields {
    ($($type:ident: $($field:ident)* $(, $later:ident = $blank:expr)*;)*) => {$(
        impl Pack for $type {
            fn pack(&self, out: &mut Writer) {
                $(self.$field.pack(out);)*
            }

            fn unpack(from: &mut Reader) -> Self {
                Self { $($field: Pack::unpack(from),)* $($later: $blank,)* }
            }
        }
    )*};
}

macro_rules! variants {
    ($($type:ident: $($variant:ident)*;)*) => {$(
        impl Pack for $type {
            fn pack(&self, out: &mut Writer) {
                let place = [$(Self::$variant),*].iter().position(|variant| variant == self);
                (place.expect("every variant is listed") as u64).pack(out);
            }

            fn unpack(from: &mut Reader) -> Self {
                [$(Self::$variant),*][u64::unpack(from) as usize]
            }
        }
    )*};
}

const UNSOURCED: Source =
    Source { urls: Vec::new(), grade: Grade::Partial, compute_grade: None, caveat: None };

fields! {
    Catalog: models devices quants workloads;
    Workload: id name query;
    Model: id name native_quant shape files,
        aliases = Vec::new(), hub = None, ollama = None, source = UNSOURCED;
    File: quant format text_bits, bytes = 0.0, repository = String::new();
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
    Quant: id name format needs kernel typical_bits body_bits head_bits embedding_bits
        odd_width_bits down_bits shared_bits experts_only is_dynamic learned_bits,
        aliases = Vec::new(), source = UNSOURCED;
}

variants! {
    CacheKind: Pairs Latent Index;
    Class: Desktop Laptop Workstation Hbm Integrated TwoDie Phone Cpu;
    LinkKind: Pcie Fabric Network;
    Format: Any Gguf Mlx Safetensors;
    Kernel: Float Block KQuant Fp8 Int8 Fp4;
}

/// Seven bits a byte, the lowest first.
impl Pack for u64 {
    fn pack(&self, out: &mut Writer) {
        let rest = self >> 7;
        out.numbers.push((self & 0x7f) as u8 | if rest > 0 { 0x80 } else { 0 });
        if rest > 0 {
            rest.pack(out);
        }
    }

    fn unpack(from: &mut Reader) -> Self {
        let byte = Self::from(from.numbers.next().copied().unwrap_or_default());
        if byte < 0x80 { byte } else { byte & 0x7f | Self::unpack(from) << 7 }
    }
}

const SCALES: [f64; 5] = [1.0, 10.0, 100.0, 1e3, 1e4];
const SCALE_COUNT: u64 = SCALES.len() as u64;

/// Its digits, and the place of their point.
impl Pack for f64 {
    fn pack(&self, out: &mut Writer) {
        let place = SCALES.iter().position(|scale| (self * scale).round() / scale == *self);
        let place = place.expect("a figure in data/ has at most four decimals");
        ((self * SCALES[place]).round() as u64 * SCALE_COUNT + place as u64).pack(out);
    }

    fn unpack(from: &mut Reader) -> Self {
        let packed = u64::unpack(from);
        (packed / SCALE_COUNT) as Self / SCALES[(packed % SCALE_COUNT) as usize]
    }
}

impl Pack for bool {
    fn pack(&self, out: &mut Writer) {
        u64::from(*self).pack(out);
    }

    fn unpack(from: &mut Reader) -> Self {
        u64::unpack(from) == 1
    }
}

impl Pack for String {
    fn pack(&self, out: &mut Writer) {
        out.words.extend([self, "\n"]);
    }

    fn unpack(from: &mut Reader) -> Self {
        from.words.next().unwrap_or_default().into()
    }
}

impl Pack for [f64; 2] {
    fn pack(&self, out: &mut Writer) {
        self.iter().for_each(|number| number.pack(out));
    }

    fn unpack(from: &mut Reader) -> Self {
        [f64::unpack(from), f64::unpack(from)]
    }
}

impl<T: Pack> Pack for Option<T> {
    fn pack(&self, out: &mut Writer) {
        self.is_some().pack(out);
        self.iter().for_each(|value| value.pack(out));
    }

    fn unpack(from: &mut Reader) -> Self {
        bool::unpack(from).then(|| T::unpack(from))
    }
}

impl<T: Pack> Pack for Vec<T> {
    fn pack(&self, out: &mut Writer) {
        (self.len() as u64).pack(out);
        self.iter().for_each(|item| item.pack(out));
    }

    fn unpack(from: &mut Reader) -> Self {
        (0..u64::unpack(from)).map(|_| T::unpack(from)).collect()
    }
}
