//! What a form shows for each key: the value in force, and how it stands to the preset's own.

use super::SetupAnswer;
use crate::advise::find::{self, USUAL_MIN_DECODE};
use crate::advise::serve;
use crate::estimate;
use crate::print::{count, precise};
use crate::scenario::{Key, Scope, Settings, Value, View};
use crate::setup::{Machine, Setup};

impl SetupAnswer {
    /// Whether it was typed, or comes from a preset or a default.
    pub fn in_force(&self, key: Key) -> Option<Value> {
        in_force(self.settings(), &self.as_asked().setup, key)
    }

    /// The typed value, where the key would have another without it.
    pub fn departure(&self, key: Key) -> Option<&Value> {
        self.settings().get(key).filter(|typed| self.without(key).as_ref() != Some(typed))
    }

    /// The preset's own value, where another was typed over it.
    pub fn replaced(&self, key: Key) -> Option<Value> {
        let typed = self.settings().get(key)?;
        let sizes = self.setup().machine.as_ref().and_then(Machine::preset);
        let is_sold_so = |gb: &f64| sizes.is_some_and(|device| device.memory_gb.contains(gb));
        let is_a_choice = key == Key::Gpus
            || matches!((key, typed), (Key::Vram, Value::Number(gb)) if is_sold_so(gb));
        if is_a_choice || !matches!(key.scope(), Scope::Model | Scope::Machine) {
            return None;
        }
        self.without(key).filter(|own| own != typed)
    }

    /// What a picker calls the preset in force, or what stands in for one.
    pub fn chosen(&self, key: Key) -> Option<String> {
        let setup = self.setup();
        match (key, self.in_force(key)) {
            (Key::Model, _)
                if setup.model.as_ref()?.preset.is_none() && !self.settings().has(Key::Name) =>
            {
                Some("Your own model".into())
            }
            (Key::Model, _) => Some(setup.model.as_ref()?.name.clone()),
            (_, Some(value)) => Some(value.title()),
            (Key::Only, None) => Some("Any GPU".into()),
            (Key::Device, None) if setup.machine.is_some() => Some("Your own machine".into()),
            (Key::Device, None) => Some("Known speeds".into()),
            _ => None,
        }
    }

    /// Each key that is set and has no effect, with a sentence that says why.
    pub fn overruled(&self) -> Vec<(Key, String)> {
        self.as_asked().setup.overruled(self.settings())
    }

    /// "FP16 · 32 layers · 8 heads × 128 · 131 kB a token".
    pub fn kv_in_brief(&self) -> Option<String> {
        let model = self.setup().model.as_ref()?;
        let Some(cache) = model.shape.main_cache() else { return Some("not counted".into()) };
        Some(format!(
            "{} · {} layers · {} × {} · {} kB a token",
            model.kv_quant.0.to_ascii_uppercase(),
            count(model.shape.layers),
            count(cache.heads.round()),
            count(cache.width.round()),
            precise(model.kv_a_token().0 / 1e3),
        ))
    }

    /// What would be in force without this key. One's own model or machine has nothing to go back to.
    fn without(&self, key: Key) -> Option<Value> {
        if self.settings().rests_on(key) {
            return None;
        }
        let rest = self.settings().only(|other| other != key);
        in_force(&rest, &Setup::new(&rest).ok()?, key)
    }
}

fn in_force(settings: &Settings, setup: &Setup, key: Key) -> Option<Value> {
    settings.get(key).cloned().or_else(|| match key {
        Key::Efficiency | Key::ComputeEfficiency | Key::Scaling => {
            estimate::efficiency(setup, key).map(Value::from)
        }
        Key::MinDecode => Some(USUAL_MIN_DECODE.into()),
        Key::Sort => Some(find::order(settings).into()),
        _ if settings.view() == View::Serve => {
            serve::usual(settings, key).or_else(|| setup.value(key))
        }
        _ => setup.value(key),
    })
}

/// The setup in a line, which marks a preset that has other numbers than its own.
pub(super) fn title(settings: &Settings, setup: &Setup) -> String {
    const OF_THE_MODEL: [Key; 7] =
        [Key::Params, Key::Active, Key::Layers, Key::KvHeads, Key::HeadDim, Key::Kv, Key::Size];
    let is_edited = |keys: &[Key]| {
        let plain = || Setup::new(&settings.only(|key| !keys.contains(&key))).ok();
        let mut typed = keys.iter().filter(|key| settings.has(**key));
        typed.any(|key| plain().is_some_and(|plain| plain.value(*key) != setup.value(*key)))
    };
    let mut title = setup.describe();
    let Some((model, machine)) = setup.hardware() else { return title };
    // A machine's own title gives a bandwidth or a memory that was typed.
    let edited = [
        (machine.title(), machine.preset().is_some() && is_edited(&[Key::Tflops])),
        (model.name.clone(), model.preset.is_some() && is_edited(&OF_THE_MODEL)),
    ];
    for (name, _) in edited.iter().filter(|(_, is_edited)| *is_edited) {
        title = title.replacen(name, &format!("{name} (edited)"), 1);
    }
    title
}
