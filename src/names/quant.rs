//! The quant that a name is, or has among its words.

use super::{MAX_NAME_BYTES, Miss, is_in, number_in, pattern};
use crate::catalog::{self, Catalog, Preset, Quant, fold};

/// `UD-Q4_K_XL` is four.
const MOST_WORDS: usize = 4;

/// Words about a file's packing that name no quant by themselves.
const OF_PACKING: &str = "gguf ggml mlx ud i1 imat imatrix dwq bnb ct dynamic quantized static";

/// The quant that `text` names, and nothing else besides: `Q4_K_M`, `mlx 4 bit`, `exl2 4.25bpw`.
pub fn quant(text: &str) -> Result<&'static Quant, Miss<Quant>> {
    let quants = &Catalog::named().quants;
    if text.len() > MAX_NAME_BYTES {
        return Err(Miss::NONE);
    }
    if let Some(quant) = catalog::find(quants, text) {
        return Ok(quant);
    }
    match take(text, false) {
        Taken { quant: Some(quant), rest, is_nearest: false } if rest.is_empty() => Ok(quant),
        Taken { quant: None, .. } => {
            Err(Miss::among(catalog::search(quants, text)).or_slip(quants, text))
        }
        Taken { quant, .. } => Err(Miss::Unknown { neighbour: quant }),
    }
}

pub struct Taken {
    pub quant: Option<&'static Quant>,
    /// Whether the name has a width that no preset has.
    pub is_nearest: bool,
    /// The other words, in small letters.
    pub rest: Vec<String>,
}

/// Takes the words about packing out of a name. A width alone is MLX's where its owner `is_mlx`.
pub fn take(name: &str, is_mlx: bool) -> Taken {
    let quants = &Catalog::named().quants;
    let name = name.to_ascii_lowercase();
    let name = pattern!(r"\b(\d)[ -]bits?\b").replace(&name, "$1bit");
    let name = pattern!(r"(\d)_(\d+bpw)").replace(&name, "$1.$2");
    let words = pattern!(r"(?:\d\.\d|[a-z\d])+").words(&name);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();

    let (mut named, mut rest, mut width, mut place) = (Vec::new(), Vec::new(), None, 0);
    while let Some(word) = words.get(place) {
        let (found, length) = leading(quants, &words[place..]).unzip();
        place += length.unwrap_or(1);
        if let Some(bits) = pattern!(r"^([\d.]+)(?:bit|bpw)$").first(word) {
            width = bits.any_group().and_then(number_in);
        } else if found.is_none() && !is_in(OF_PACKING, word) {
            rest.push((*word).to_owned());
        }
        named.extend(found);
    }
    let says = |word| words.contains(&word);
    let (quant, is_nearest) = match (chosen(&named), width) {
        (Some(exl), Some(bits)) if exl.id.starts_with("exl") => of_width(&exl.id[..5], bits),
        (Some(packed), Some(8.0)) if packed.body_bits < 5.0 && !is_mlx && !says("mlx") => {
            by_id("int8")
        }
        (Some(qat), Some(bits)) if qat.id == "qat-q4_0" && (is_mlx || says("mlx")) => {
            of_width("mlx-", bits)
        }
        (None, Some(bits)) if is_mlx || says("mlx") => of_width("mlx-", bits),
        (None, Some(bits)) if says("bnb") => by_id(if bits < 8.0 { "nf4" } else { "int8" }),
        (quant, _) => (quant, false),
    };
    Taken { quant, is_nearest, rest }
}

/// The quant that the most of these first words spell, and how many they are.
fn leading(quants: &'static [Quant], words: &[&str]) -> Option<(&'static Quant, usize)> {
    static NAMES: std::sync::OnceLock<Vec<(String, &Quant)>> = std::sync::OnceLock::new();
    let names = NAMES.get_or_init(|| {
        let of = |quant: &'static Quant| quant.names().into_iter().map(move |it| (fold(it), quant));
        quants.iter().flat_map(of).collect()
    });
    (1..=MOST_WORDS.min(words.len())).rev().find_map(|length| {
        let spelt = fold(&words[..length].concat());
        names.iter().find(|(name, _)| *name == spelt).map(|(_, quant)| (*quant, length))
    })
}

/// Of several, as in `AWQ-INT4`, `GPTQ-Int8` or `qat-UD-Q4_K_XL`, the one that says the most.
fn chosen(named: &[&'static Quant]) -> Option<&'static Quant> {
    let vagueness = |quant: &&&Quant| match quant.id.as_str() {
        "f16" | "bf16" | "f32" => 3,
        "qat-q4_0" => 2,
        "gptq" => 1,
        _ => 0,
    };
    named.iter().min_by_key(vagueness).copied()
}

fn by_id(id: &str) -> (Option<&'static Quant>, bool) {
    (Some(catalog::by_id(&Catalog::named().quants, id)), false)
}

/// The member of a family whose id has the width nearest to `bits`, and whether it is another.
fn of_width(prefix: &str, bits: f64) -> (Option<&'static Quant>, bool) {
    let distance = |quant: &'static Quant| {
        let width =
            quant.id.strip_prefix(prefix)?.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        Some(((number_in(width)? - bits).abs(), quant))
    };
    let family = Catalog::named().quants.iter().filter_map(distance);
    let (distance, quant) = family.min_by(|a, b| a.0.total_cmp(&b.0)).unzip();
    (quant, distance != Some(0.0))
}
