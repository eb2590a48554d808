//! Puts what a log says about its setup into a run, under the link's keys.

use crate::import::text::excerpt;
use crate::import::{Run, names};

/// llama.cpp's way of saying "all layers".
const ALL_LAYERS: f64 = 99.0;

/// Where a log says how many tokens a step gave and not how many it guessed, the servers' default.
const USUAL_DRAFT: f64 = 3.0;

impl Run {
    /// The runtime is empty for a tool that may have any behind it.
    pub(super) fn by(tool: &str, runtime: &str, clock: &str) -> Self {
        let mut run = Self { tool: tool.into(), clock: Some(clock.into()), ..Self::default() };
        run.set("runtime", Some(runtime));
        run
    }

    /// The first value given for a key stands.
    pub(super) fn set(&mut self, key: &str, value: Option<impl ToString>) {
        let value =
            value.map(|value| excerpt(&value.to_string())).filter(|value| !value.is_empty());
        if let Some(value) = value
            && self.setting(key).is_none()
        {
            self.setup.push((key.into(), value));
        }
    }

    pub(super) fn setting(&self, key: &str) -> Option<&str> {
        self.setup.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// Takes a model's name, its tag or its file's path.
    pub(super) fn set_model(&mut self, name: Option<&str>) {
        let Some(name) = name else { return };
        if names::is_gguf(name) && self.file.is_none() {
            self.file = name.rsplit(['/', '\\']).next().map(excerpt);
        }
        let stem = excerpt(names::stem(name));
        let (model, quant) = names::model_and_quant(&stem);
        self.set("model", Some(model));
        self.set("quant", quant);
    }

    pub(super) fn set_devices(&mut self, devices: &[&str]) {
        let Some(first) = devices.first() else { return };
        if devices.iter().all(|device| device == first) {
            self.set("device", Some(first));
            self.set("gpus", Some(devices.len()).filter(|&count| count > 1));
        } else if self.setting("device").is_none() {
            let names: Vec<String> = devices.iter().take(16).map(|name| excerpt(name)).collect();
            self.setup.push(("device".into(), names.join(",")));
        }
    }

    pub(super) fn set_gpu_layers(&mut self, layers: Option<f64>) {
        self.set("ngl", layers.filter(|&layers| layers < ALL_LAYERS));
    }

    pub(super) fn set_flash_attention(&mut self, value: Option<&str>) {
        let word = value.and_then(|value| value.split([' ', ',']).next()).unwrap_or_default();
        match word.to_lowercase().as_str() {
            "1" | "1.0" | "true" | "on" | "enabled" => self.set("fa", Some(1)),
            "0" | "0.0" | "false" | "off" | "disabled" => self.set("fa", Some(0)),
            _ => {}
        }
    }

    pub(super) fn set_cached(&mut self, tokens: Option<f64>) {
        self.cached = tokens.map(|tokens| tokens > 0.0);
        self.context_tokens = tokens;
    }

    /// Takes the draft tokens of a whole reply. Each step also gives one token that is no guess.
    pub(super) fn set_drafts(&mut self, accepted: Option<f64>, drafted: Option<f64>) {
        self.speculation = Some(drafted != Some(0.0));
        let steps = self.output_tokens.zip(accepted).map(|(output, accepted)| output - accepted);
        match (accepted, drafted, steps) {
            (_, Some(0.0), _) => {}
            (Some(accepted), Some(drafted), Some(steps @ 1.0..)) => {
                self.set_guesses((drafted / steps).round(), accepted / steps);
            }
            _ => self.set("draft", Some(USUAL_DRAFT)),
        }
    }

    /// Takes the mean number of tokens that a step of speculative decoding gave.
    pub(super) fn set_step(&mut self, tokens: Option<f64>) {
        if let Some(tokens @ 1.0..) = tokens {
            self.speculation = Some(true);
            self.set_guesses(USUAL_DRAFT, tokens - 1.0);
        }
    }

    fn set_guesses(&mut self, made: f64, right: f64) {
        let draft = made.max(right.ceil()).max(1.0);
        self.set("draft", Some(draft));
        self.set("accept", Some((right / draft * 100.0).round()));
    }

    /// Takes from the rest of the log whatever this run's own lines do not say.
    pub(super) fn fill_from(&mut self, banner: &Self) {
        // A file's name says more than llama-bench's "qwen2 32B".
        if self.file.is_none() && banner.file.is_some() && banner.setting("model").is_some() {
            self.setup.retain(|(key, _)| key != "model");
        }
        let on_cpu = self.setting("backend") == Some("cpu");
        let names_devices = self.setting("device").is_some();
        for (key, value) in &banner.setup {
            let overruled = ["device", "gpus"].contains(&key.as_str()) && (on_cpu || names_devices);
            if !overruled && self.setting(key).is_none() {
                self.setup.push((key.clone(), value.clone()));
            }
        }
        self.file = self.file.take().or_else(|| banner.file.clone());
        self.version = self.version.take().or_else(|| banner.version.clone());
    }
}

/// Parts llama.cpp's `qwen2 32B Q4_K - Medium` into `qwen2 32B` and `Q4_K_M`.
pub fn model_type(description: &str) -> (String, Option<String>) {
    let sizes = [(" - Small", "_S"), (" - Medium", "_M"), (" - Large", "_L")];
    let short =
        sizes.iter().fold(excerpt(description), |text, (word, letter)| text.replace(word, letter));
    let short = short.replace("IQ3_S mix", "IQ3_M").replace("Q2_K_M", "Q2_K");
    let (model, quant) = names::model_and_quant(&short);
    (model.trim_end_matches(" mostly").trim_end_matches(" all").to_owned(), quant)
}

/// The backend that does the work, of those that a build lists.
pub fn backend(listed: &str) -> Option<&'static str> {
    let backends = [
        ("cuda", "cuda"),
        ("rocm", "rocm"),
        ("hip", "rocm"),
        ("metal", "metal"),
        ("mtl", "metal"),
        ("vulkan", "vulkan"),
        ("sycl", "sycl"),
        ("cpu", "cpu"),
        ("blas", "cpu"),
    ];
    let listed = listed.to_lowercase();
    backends.into_iter().find(|(word, _)| listed.contains(word)).map(|(_, id)| id)
}

/// The day in a timestamp such as `2025-04-24T11:57:09Z`.
pub fn day(timestamp: &str) -> Option<String> {
    let day = timestamp.get(..10)?;
    let fits = |(at, byte): (usize, u8)| {
        if at == 4 || at == 7 { byte == b'-' } else { byte.is_ascii_digit() }
    };
    day.bytes().enumerate().all(fits).then(|| day.to_owned())
}

/// The day, in UTC, of a count of seconds since 1970.
pub fn unix_day(seconds: f64) -> Option<String> {
    // Every fourth year is a leap year until 2100.
    let mut days = (1e9..4e9).contains(&seconds).then_some((seconds / 86_400.0) as u32)?;
    for year in 1970..2100 {
        let february = if year % 4 == 0 { 29 } else { 28 };
        for (month, length) in (1..).zip([31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]) {
            if days < length {
                return Some(format!("{year}-{month:02}-{:02}", days + 1));
            }
            days -= length;
        }
    }
    None
}
