//! What `quantization_config` makes of each class of weight.

use serde_json::Value;

use super::formats::{Format, MXFP4, group_format, method_format, mlx_format};
use super::keys::Keys;
use super::rules::Rules;
use super::tally::{Class, Module};
use crate::catalog::{Bits, Stored};
use crate::import::text::excerpt;
use crate::import::{Refusal, Result};

/// Whatever a quantiser leaves alone.
const PLAIN: f64 = 16.0;

const EXCLUSION_LISTS: [&str; 6] = [
    "modules_to_not_convert",
    "ignore",
    "ignored_layers",
    "exclude",
    "exclude_modules",
    "llm_int8_skip_modules",
];

/// The bits of each module: by the first of `spared`, `named` and its class that has an answer.
struct Scheme {
    quant: &'static str,
    spared: Rules,
    named: Rules,
    by_class: Bits,
}

pub fn read(keys: Keys, modules: &[Module], notes: &mut Vec<String>) -> Result<Option<Stored>> {
    let Some(config) = keys.get("quantization_config").filter(|config| config.is_object()) else {
        return Ok(None);
    };
    let Some(mut scheme) = Scheme::new(config)? else {
        let method = excerpt(config["quant_method"].as_str().unwrap_or("unnamed"));
        notes.push(format!("The quantisation ({method}) is unfamiliar: choose the nearest quant."));
        return Ok(None);
    };
    if has_fp4_experts(keys) {
        scheme.by_class.experts = MXFP4.bits;
    }
    if scheme.spared.limit_for(modules.len()) + scheme.named.limit_for(modules.len()) > 0 {
        notes
            .push("Some of the quantiser's patterns were not read, so the size may be off.".into());
    }
    let bits = scheme.mean_bits(modules);
    bits.check().map_err(Refusal::Impossible)?;
    Ok(Some(Stored { quant: scheme.quant.into(), bits }))
}

/// Experts that are squeezed while all else stays 16-bit were published that way.
pub fn native_expert_bits(keys: Keys, stored: &Stored) -> Option<f64> {
    let Bits { body, experts, .. } = stored.bits;
    (experts < 5.0 && (has_fp4_experts(keys) || body > PLAIN - 0.5)).then_some(experts)
}

fn has_fp4_experts(keys: Keys) -> bool {
    keys.text("expert_dtype").is_some_and(|dtype| dtype.contains("fp4"))
}

impl Scheme {
    fn new(config: &Value) -> Result<Option<Self>> {
        let grouped = config["config_groups"].as_object().is_some_and(|groups| !groups.is_empty());
        let scheme = if grouped {
            Self::from_groups(config)?
        } else if is_mlx(config) {
            Some(Self::from_mlx(config)?)
        } else {
            method_format(config)?.map(|format| Self::uniform(format, config))
        };
        Ok(scheme.map(|scheme| scheme.sparing(config)))
    }

    /// Linear layers are replaced; the embedding and, unless asked, the head are not.
    fn uniform(Format { quant, bits }: Format, config: &Value) -> Self {
        let head = if config["lm_head"] == true { bits } else { PLAIN };
        let head = config["head_bits"].as_f64().unwrap_or(head);
        let by_class = Bits { body: bits, experts: bits, head, embedding: PLAIN };
        Self { quant, spared: Rules::default(), named: Rules::default(), by_class }
    }

    /// compressed-tensors and modelopt give each group of modules a format of its own.
    fn from_groups(config: &Value) -> Result<Option<Self>> {
        let mut scheme = Self::uniform(Format { quant: "", bits: PLAIN }, config);
        let mut fewest_bits = PLAIN;
        let groups = config["config_groups"].as_object().into_iter().flatten();
        for (_, group) in groups.filter(|(_, group)| group["weights"].is_object()) {
            let Format { quant, bits } = group_format(&group["weights"])?;
            if bits < fewest_bits {
                (scheme.quant, fewest_bits) = (quant, bits);
            }
            let mut targets = strings(&group["targets"]).peekable();
            let unnamed = targets.peek().is_none().then_some("Linear");
            for target in targets.chain(unnamed) {
                match target {
                    "Linear" => (scheme.by_class.body, scheme.by_class.experts) = (bits, bits),
                    "Embedding" => scheme.by_class.embedding = bits,
                    name => scheme.named.add(name, bits),
                }
            }
        }
        Ok((fewest_bits < PLAIN).then_some(scheme))
    }

    /// MLX quantises the tables too, and lists its exceptions beside its settings.
    fn from_mlx(config: &Value) -> Result<Self> {
        let format = mlx_format(config)?;
        let mut scheme = Self::uniform(format, config);
        scheme.by_class = Bits::uniform(format.bits);
        for (module, setting) in config.as_object().into_iter().flatten() {
            if setting["bits"].is_number() {
                scheme.named.add(module, mlx_format(setting)?.bits);
            } else if *setting == false {
                scheme.spared.add(module, PLAIN);
            }
        }
        Ok(scheme)
    }

    fn sparing(mut self, config: &Value) -> Self {
        for rule in EXCLUSION_LISTS.iter().flat_map(|list| strings(&config[list])) {
            self.spared.add(rule, PLAIN);
        }
        // GPTQModel marks the patterns that it skips with "-:".
        let dynamic = config["dynamic"].as_object().into_iter().flatten();
        for pattern in dynamic.filter_map(|(rule, _)| rule.strip_prefix("-:")) {
            self.spared.add(&format!("re:{pattern}"), PLAIN);
        }
        self
    }

    fn mean_bits(&self, modules: &[Module]) -> Bits {
        let mean = |classes: &[Class]| {
            let members = modules.iter().filter(|module| classes.contains(&module.class));
            let (bits, params) = members.fold((0.0, 0.0), |(bits, params), module| {
                (bits + self.bits(module) * module.params, params + module.params)
            });
            (params > 0.0).then(|| bits / params)
        };
        let body = mean(&[Class::Linear, Class::Unquantised]).unwrap_or(PLAIN);
        let embedding = mean(&[Class::Embedding, Class::Lookup]).unwrap_or(PLAIN);
        let head = mean(&[Class::Head]).or_else(|| mean(&[Class::Embedding])).unwrap_or(PLAIN);
        Bits { body, experts: mean(&[Class::Experts]).unwrap_or(body), head, embedding }
    }

    fn bits(&self, module: &Module) -> f64 {
        let usual = match module.class {
            Class::Unquantised => return PLAIN,
            Class::Linear => self.by_class.body,
            Class::Experts => self.by_class.experts,
            Class::Head => self.by_class.head,
            Class::Embedding | Class::Lookup => self.by_class.embedding,
        };
        self.spared.bits(&module.name).or_else(|| self.named.bits(&module.name)).unwrap_or(usual)
    }
}

/// MLX names no method. Nor did early GPTQ and AWQ files, but they have settings of their own.
fn is_mlx(config: &Value) -> bool {
    let others = ["quant_method", "desc_act", "sym", "zero_point", "version"];
    config["bits"].is_number() && others.iter().all(|key| config[key].is_null())
}

fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
