//! The keys whose values are presets: read by id alone, or by any name.

use super::kind::{Kind, MAX_MIXED_CARDS};
use super::value::quoted;
use super::{Changes, Key, Value};
use crate::catalog::{Catalog, Preset};
use crate::names::{self, Miss, NamedMachine};

/// A list in a message is cut to this many. `candidates` has them all.
const MOST_LISTED: usize = 8;

/// Ids that Ollama's library uses for a smaller model.
#[rustfmt::skip]
const NOT_OLLAMAS: [(&str, &str); 2] = [
    ("deepseek-r1", "DeepSeek R1 is the 671B model. Ollama’s default tag is an 8B: deepseek-r1:8b."),
    ("deepseek-v2", "DeepSeek V2 is the 236B model. Ollama’s default tag is a 16B: deepseek-v2:16b."),
];

/// What a name says.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Named {
    pub value: Value,
    /// The other keys that it brings, such as a quant. A key that is given wins over these.
    pub brought: Changes,
    pub notice: Option<String>,
    /// An instance's GPUs, which a given number of machines multiplies.
    pub(super) gpus_a_machine: Option<f64>,
}

/// A name that gives no preset.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Unnamed {
    pub cause: String,
    /// What it could mean, or its nearest neighbour, as values of the key.
    pub candidates: Vec<Value>,
}

impl Kind {
    pub fn is_preset(self) -> bool {
        matches!(self, Self::Model | Self::Quant | Self::Devices)
    }
}

impl Named {
    fn plain(value: Value) -> Self {
        let notice = match &value {
            Value::Model(model) => NOT_OLLAMAS.iter().find(|(id, _)| *id == model.id),
            _ => None,
        };
        let notice = notice.map(|(_, text)| (*text).into());
        Self { value, brought: Changes::default(), notice, gpus_a_machine: None }
    }

    /// Reads ids and nothing else, and so needs neither the resolver nor the whole catalogue.
    pub(crate) fn by_id(key: Key, text: &str) -> Option<Self> {
        fn with_id<P: Preset>(presets: &'static [P], id: &str) -> Option<&'static P> {
            presets.iter().find(|preset| preset.id() == id)
        }
        let catalog = Catalog::figures();
        Some(Self::plain(match key.field().kind {
            Kind::Model => Value::Model(with_id(&catalog.models, text)?),
            Kind::Quant => Value::Quant(with_id(&catalog.quants, text)?),
            _ if text.split(',').count() > MAX_MIXED_CARDS => return None,
            _ => Value::Devices(
                text.split(',').map(|id| with_id(&catalog.devices, id)).collect::<Option<_>>()?,
            ),
        }))
    }

    /// Reads any name of a model, a quant or a machine, as the key takes.
    pub fn read(key: Key, text: &str) -> Result<Self, Unnamed> {
        if let Some(named) = Self::by_id(key, text) {
            return Ok(named);
        }
        let noticed = |remark: Option<String>| remark.map(|it| format!("{} {it}.", quoted(text)));
        match key.field().kind {
            Kind::Model => {
                let found =
                    names::model(text).map_err(|miss| unnamed(text, &miss, Value::Model))?;
                // Q4_K_M is what a GGUF runtime gets anyway, and another runtime has its own usual quant.
                let is_usual = |id: &str| found.is_quant_implied && id == "q4_k_m";
                let quant = found.quant.filter(|quant| key == Key::Model && !is_usual(&quant.id));
                let brought = quant.map(|quant| Changes::of(Key::Quant, Value::Quant(quant)));
                let plain = Self::plain(Value::Model(found.model));
                let is_sized = names::size_in(text).is_some();
                let notice = noticed(found.remark).or(if is_sized { None } else { plain.notice });
                Ok(Self {
                    brought: brought.unwrap_or_default(),
                    notice,
                    ..Self::plain(plain.value)
                })
            }
            Kind::Quant => match names::quant(text) {
                Ok(quant) => Ok(Self::plain(Value::Quant(quant))),
                Err(miss) => Err(unnamed(text, &miss, Value::Quant)),
            },
            _ if text.split(',').count() > MAX_MIXED_CARDS => Err(too_many_cards()),
            _ => {
                let found =
                    names::machine(text).map_err(|miss| unnamed(text, &miss, Value::from))?;
                if found.devices.len() > MAX_MIXED_CARDS {
                    return Err(too_many_cards());
                }
                let mut brought = Changes::default();
                for (key, number) in numbers_of(&found) {
                    // Through its field, so that a name brings nothing that could not be typed.
                    let value = Value::literal(key, &number.to_string());
                    let cause = |cause| Unnamed {
                        cause: format!("its {} {cause}", key.name()),
                        candidates: Vec::new(),
                    };
                    brought = brought.and(key, value.map_err(cause)?);
                }
                Ok(Self {
                    value: Value::Devices(found.devices),
                    brought,
                    notice: noticed(found.remark),
                    gpus_a_machine: found.gpus_a_machine,
                })
            }
        }
    }

    /// The key with its value, and all that it brings.
    pub fn changes(&self, key: Key) -> Changes {
        Changes::of(key, self.value.clone()).then(&self.brought)
    }
}

fn numbers_of(machine: &NamedMachine) -> impl Iterator<Item = (Key, f64)> {
    let nodes = machine.gpus.zip(machine.gpus_a_machine).map(|(all, each)| all / each);
    let nodes = nodes.filter(|nodes| *nodes > 1.0);
    let numbers = [(Key::Vram, machine.vram), (Key::Gpus, machine.gpus), (Key::Nodes, nodes)];
    numbers.into_iter().filter_map(|(key, number)| Some((key, number?)))
}

fn too_many_cards() -> Unnamed {
    let cause = format!("lists more than {MAX_MIXED_CARDS} devices; use gpus for a count");
    Unnamed { cause, candidates: Vec::new() }
}

fn unnamed<P: Preset>(text: &str, miss: &Miss<P>, value: fn(&'static P) -> Value) -> Unnamed {
    let candidates = miss.candidates();
    let ids: Vec<&str> = candidates.iter().map(|preset| preset.id()).collect();
    let what = match &ids[..] {
        [] => "is not known".into(),
        [nearest] => format!("is not known. The nearest is {nearest}"),
        [most @ .., last] if ids.len() <= MOST_LISTED => {
            format!("could be {} or {last}", most.join(", "))
        }
        _ => format!(
            "could be {} or {} more",
            ids[..MOST_LISTED - 1].join(", "),
            ids.len() + 1 - MOST_LISTED
        ),
    };
    let cause = format!("{} {what}", quoted(text));
    Unnamed { cause, candidates: candidates.into_iter().map(value).collect() }
}
