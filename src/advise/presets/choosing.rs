//! What goes and what stays when a model or a machine is replaced.

use crate::catalog::Backend;
use crate::print::round_to;
use crate::scenario::{Changes, Key, Settings, Value};
use crate::setup::Setup;
use crate::units::{GB, GIB};

/// The keys that describe one device, and would be wrong for the next. The rest are left alone.
#[rustfmt::skip]
const OF_THE_DEVICE: [Key; 14] = [
    Key::Bandwidth, Key::Tflops, Key::Vram, Key::Usable, Key::Link, Key::Backend, Key::TuneDecode,
    Key::TunePrefill, Key::Price, Key::Watts, Key::Label, Key::Decode, Key::Prefill, Key::Latency,
];

/// These are found for one model on one machine, and suit no other pair.
const OF_THE_OFFLOAD: [Key; 2] = [Key::GpuLayers, Key::CpuMoe];

/// Works out once what every entry of a picker needs.
pub struct Chooser<'a> {
    pub settings: &'a Settings,
    pub setup: Option<Setup>,
    /// Whether the quant is another than the model's usual one, which the next would not share.
    has_chosen_quant: bool,
}

impl<'a> Chooser<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        let usual = Setup::new(&settings.only(|key| key != Key::Quant)).ok();
        let usual = usual.and_then(|setup| setup.value(Key::Quant));
        let has_chosen_quant = usual.as_ref() != settings.get(Key::Quant);
        Self { settings, setup: Setup::new(settings).ok(), has_chosen_quant }
    }

    pub fn is_chosen(&self, key: Key, value: &Value) -> bool {
        self.setup.as_ref().and_then(|setup| setup.value(key)).as_ref() == Some(value)
            || (key != Key::Model && self.settings.get(key) == Some(value))
    }

    pub fn choosing(&self, key: Key, value: Value) -> Changes {
        // Setting a preset unsets the keys that it governs, so they are all said again.
        if self.is_chosen(key, &value) {
            return self.keeping(Changes::of(key, value), |other| key.governs(other));
        }
        // A count carries over to another card, and not to a whole machine or a list of cards.
        let is_one_card =
            matches!(&value, Value::Devices(it) if it.len() == 1 && it[0].class.is_card());
        self.replacing(key, Some(value), is_one_card)
    }

    /// A model that is known by its size alone, in billions.
    pub fn own_model(&self, params: f64) -> Changes {
        self.replacing(Key::Model, None, false).and(Key::Params, round_to(params, 4))
    }

    /// A machine with the figures of the present one, and no preset behind it.
    pub fn own_machine(&self) -> Option<Changes> {
        let machine = self.setup.as_ref()?.machine.as_ref()?;
        let card = machine.main_card();
        let figure = |number: f64| Value::from(round_to(number, 4));
        let backend = (card.backend != Backend::Cuda).then(|| card.backend.id().into());
        let changes = self.replacing(Key::Device, None, !machine.is_mixed());
        let changes = changes
            .and(Key::Bandwidth, figure(card.bandwidth.0 / GB))
            .and(Key::Tflops, figure(card.fp16()));
        let changes = changes.and_maybe(Key::Vram, card.memory.map(|it| figure(it.0 / GIB)));
        Some(changes.and_maybe(Key::Backend, backend))
    }

    fn replacing(&self, key: Key, value: Option<Value>, keeps_count: bool) -> Changes {
        let is_kept = |other: Key| match key {
            Key::Model => other == Key::Quant && self.has_chosen_quant,
            _ if [Key::Gpus, Key::Nodes].contains(&other) => keeps_count && key.governs(other),
            _ => {
                key.governs(other)
                    && !OF_THE_DEVICE.contains(&other)
                    && !OF_THE_OFFLOAD.contains(&other)
            }
        };
        let changes = self.keeping(Changes::default().and_maybe(key, value), is_kept);
        let is_stale = |other: &Key| key == Key::Model && self.settings.has(*other);
        OF_THE_OFFLOAD.into_iter().filter(is_stale).fold(changes, Changes::without)
    }

    fn keeping(&self, changes: Changes, is_kept: impl Fn(Key) -> bool) -> Changes {
        let kept = self.settings.iter().filter(|(key, _)| is_kept(*key));
        kept.fold(changes, |changes, (key, value)| changes.and(*key, value.clone()))
    }
}
