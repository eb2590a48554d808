//! `tokenpace list`, and the same ids as a shell's completions.

use clap::builder::PossibleValuesParser;
use clap::{Command, ValueEnum};
use clap_complete::Shell;
use serde_json::{Value, json};
use tokenpace::catalog::{Catalog, Device, Model, Preset, Quant, Source};
use tokenpace::names;
use tokenpace::print::{count, rough};
use tokenpace::scenario::FIELDS;
use tokenpace::scenario::kind::Kind;

use crate::Fallible;

#[derive(Clone, Copy, ValueEnum)]
pub enum Presets {
    Models,
    Devices,
    Quants,
}

/// A preset as cells of text, and as JSON.
type Line = ([String; 3], Value);

impl Presets {
    pub fn list(self, text: &str, as_json: bool) -> Fallible<String> {
        let (cells, objects): (Vec<_>, Vec<_>) = match self {
            Self::Models => names::models_like(text).into_iter().map(model).unzip(),
            Self::Devices => names::devices_like(text).into_iter().map(device).unzip(),
            Self::Quants => names::quants_like(text).into_iter().map(quant).unzip(),
        };
        if as_json {
            return Ok(serde_json::to_string(&objects)?);
        }
        if cells.is_empty() {
            return Err("no preset matches that".into());
        }
        let width = |column: usize| cells.iter().map(|row| row[column].chars().count()).max();
        let (ids, names) = (width(0).unwrap_or(0), width(1).unwrap_or(0));
        let line =
            |[id, name, figures]: &[String; 3]| format!("{id:ids$}  {name:names$}  {figures}");
        Ok(cells.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}

fn model(model: &Model) -> Line {
    let shape = &model.shape;
    let active = shape.experts.map(|_| format!(", {}B active", rough(shape.active() / 1e9)));
    let figures = format!("{}B{}", rough(shape.params / 1e9), active.unwrap_or_default());
    let object = json!({
        "total_params": shape.params, "active_params": shape.active(),
        "max_context": shape.max_context, "hub": model.hub, "ollama": model.ollama,
    });
    line([&model.id, &model.name], figures, object, &model.source)
}

fn device(device: &Device) -> Line {
    let sizes: Vec<String> = device.memory_gb.iter().copied().map(count).collect();
    let figures = format!("{} GB, {} GB/s", sizes.join("/"), count(device.bandwidth_gbs));
    let object = json!({
        "vendor": device.vendor, "class": device.class, "memory_gb": device.memory_gb,
        "bandwidth_gbs": device.bandwidth_gbs, "tflops": device.tflops.fp16,
    });
    line([&device.id, &device.name], figures, object, &device.source)
}

fn quant(quant: &Quant) -> Line {
    let needs = quant.needs.as_ref().map(|program| format!(", for {program}"));
    let figures = format!("{} bits{}", count(quant.typical_bits), needs.unwrap_or_default());
    let object =
        json!({ "format": quant.format, "bits": quant.typical_bits, "needs": quant.needs });
    line([&quant.id, &quant.name], figures, object, &quant.source)
}

fn line([id, name]: [&String; 2], figures: String, mut object: Value, source: &Source) -> Line {
    object["id"] = json!(id);
    object["name"] = json!(name);
    object["unconfirmed"] = json!(source.is_unconfirmed());
    object["source"] = json!(source);
    let figures = if source.is_unconfirmed() { figures + " (unconfirmed)" } else { figures };
    ([id.clone(), name.clone(), figures], object)
}

pub fn completions(shell: Shell, command: Command) -> String {
    fn ids(presets: &'static [impl Preset]) -> Vec<&'static str> {
        presets.iter().map(Preset::id).collect()
    }
    let catalog = Catalog::bundled();
    let pairs = FIELDS.iter().flat_map(|field| {
        let values = match field.kind {
            Kind::Model => ids(&catalog.models),
            Kind::Devices => ids(&catalog.devices),
            Kind::Quant => ids(&catalog.quants),
            Kind::Choice(choices) => ids(choices),
            _ => vec![""],
        };
        values.into_iter().map(|value| format!("{}={value}", field.name))
    });
    let mut command =
        command.mut_arg("query", |it| it.value_parser(PossibleValuesParser::new(pairs)));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "tokenpace", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
