//! The number formats that quantisers name, as the nearest quant and its bits a weight.

use serde_json::Value;

use crate::catalog::{Catalog, Quant};
use crate::import::Result;
use crate::import::refusal::bad_value;

#[derive(Clone, Copy)]
pub struct Format {
    pub quant: &'static str,
    /// With scales and zero points.
    pub bits: f64,
}

pub const MXFP4: Format = Format { quant: "mxfp4", bits: 4.25 };
const NVFP4: Format = Format { quant: "nvfp4", bits: 4.5 };
const FP8: Format = Format { quant: "fp8", bits: 8.0 };
const INT8: Format = Format { quant: "int8", bits: 8.0 };

/// The format of a config that treats all linear layers alike; `None` for an unfamiliar method.
pub fn method_format(config: &Value) -> Result<Option<Format>> {
    let names = ["quant_method", "quant_algo"].map(|key| config[key].as_str().unwrap_or_default());
    let method = names.join(" ").to_ascii_lowercase();
    let says = |word| method.contains(word);
    Ok(Some(if says("mxfp4") {
        MXFP4
    } else if says("nvfp4") {
        NVFP4
    } else if says("fp8") {
        FP8
    } else if says("exl") {
        let bits = bits(config, "bits")?;
        Format { quant: nearest_exl(if says("exl2") { "exl2-" } else { "exl3-" }, bits), bits }
    } else if config["load_in_4bit"] == true {
        // A 32-bit scale for every 64 weights, or an 8-bit one when the scales are quantised too.
        let bits = if config["bnb_4bit_use_double_quant"] == true { 4.127 } else { 4.5 };
        Format { quant: "nf4", bits }
    } else if config["load_in_8bit"] == true || says("int8") {
        INT8
    } else if says("awq") || says("gptq") || config["bits"].is_number() {
        let bits = bits(config, if config["w_bit"].is_null() { "bits" } else { "w_bit" })?;
        let format = integers(bits, group_size(config).map_or(0.0, |size| (16.0 + bits) / size));
        if says("awq") && bits < 8.0 { Format { quant: "awq", ..format } } else { format }
    } else {
        return Ok(None);
    }))
}

/// The format of the `weights` of one of `config_groups`.
pub fn group_format(weights: &Value) -> Result<Format> {
    let bits = bits(weights, "num_bits")?;
    let group = group_size(weights);
    Ok(match weights["type"].as_str() {
        Some("float") if bits > 4.0 => Format { bits, ..FP8 },
        Some("float") if group == Some(32.0) => MXFP4,
        Some("float") => NVFP4,
        _ => {
            let zero_point = if weights["symmetric"] == false { bits } else { 0.0 };
            integers(bits, group.map_or(0.0, |size| (16.0 + zero_point) / size))
        }
    })
}

pub fn mlx_format(config: &Value) -> Result<Format> {
    let bits = bits(config, "bits")?;
    let quant = match bits as u8 {
        ..=2 => "mlx-2bit",
        3 => "mlx-3bit",
        4 => "mlx-4bit",
        5 => "mlx-5bit",
        6 => "mlx-6bit",
        _ => "mlx-8bit",
    };
    // An affine group has a 16-bit scale and bias; the floating modes have one 8-bit scale.
    let overhead =
        if config["mode"].as_str().is_none_or(|mode| mode == "affine") { 32.0 } else { 8.0 };
    Ok(Format { quant, bits: bits + overhead / group_size(config).unwrap_or(64.0) })
}

fn nearest_exl(prefix: &str, bits: f64) -> &'static str {
    let widths = Catalog::bundled().quants.iter().filter(|quant| quant.id.starts_with(prefix));
    let distance = |quant: &Quant| (quant.body_bits - bits).abs();
    widths.min_by(|a, b| distance(a).total_cmp(&distance(b))).map_or("gptq", |quant| &quant.id)
}

fn integers(bits: f64, overhead: f64) -> Format {
    Format { quant: if bits < 7.0 { "gptq" } else { INT8.quant }, bits: bits + overhead }
}

fn bits(config: &Value, key: &str) -> Result<f64> {
    match &config[key] {
        Value::Null => Ok(4.0),
        value => value
            .as_f64()
            .filter(|bits| (1.0..=32.0).contains(bits))
            .ok_or_else(|| bad_value(key, "from 1 to 32", value)),
    }
}

/// A size of -1 means one scale for a whole row, which costs next to nothing.
fn group_size(config: &Value) -> Option<f64> {
    config["group_size"].as_f64().or(config["q_group_size"].as_f64()).filter(|&size| size >= 1.0)
}
