//! A scenario as the query of a link, in both directions.

use super::kind::Kind;
use super::pairs::{self, Pair};
use super::value::quoted;
use super::{
    Changes, FIELDS, Field, Key, Named, PREFIXES, Problem, Scenario, Settings, Unnamed, Value,
};
use crate::catalog::{Catalog, Preset};

pub const MAX_LINK_BYTES: usize = 64 * 1024;

/// What a link said. The scenario holds its good parts, and always has an answer.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub scenario: Scenario,
    pub problems: Vec<Problem>,
    /// Sentences about keys that were skipped, and about what a name was taken for.
    pub notices: Vec<String>,
    /// The names among the problems, with what to offer in their place.
    pub unresolved: Vec<Unresolved>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unresolved {
    /// The place of its setup.
    pub setup: usize,
    pub key: Key,
    pub text: String,
    /// What it could mean, or its nearest neighbour, or nothing.
    pub candidates: Vec<Value>,
}

/// Reads the name of a preset. The caller chooses how, as the resolver is large.
pub(crate) type Namer<'a> = &'a dyn Fn(Key, &str) -> Result<Named, Unnamed>;

/// A setup's keys as the link gives them, and what the names among them bring.
#[derive(Default)]
struct Draft {
    given: Changes,
    model: Option<Named>,
    device: Option<Named>,
}

impl Draft {
    fn set(&mut self, key: Key, value: Option<Value>, named: Option<Named>) {
        self.given = std::mem::take(&mut self.given).and_maybe(key, value);
        match key {
            Key::Model => self.model = named,
            Key::Device => self.device = named,
            _ => {}
        }
    }

    /// A key that is given wins over one that a name brings, wherever it stands.
    fn finished(self, problems: &mut Vec<Problem>) -> Changes {
        let mut all = self.given;
        let nodes = Settings::default().changed(&all).number(Key::Nodes);
        let each = self.device.as_ref().and_then(|named| named.gpus_a_machine);
        if let (Some((nodes, each)), false) = (nodes.zip(each), all.touches(Key::Gpus)) {
            match Value::literal(Key::Gpus, &(nodes * each).to_string()) {
                Ok(gpus) => all = all.and(Key::Gpus, gpus),
                Err(cause) => problems.push(Problem::new(Key::Gpus, cause)),
            }
        }
        for (key, value) in self.model.iter().chain(&self.device).flat_map(|it| it.brought.iter()) {
            if !all.touches(*key) {
                all = all.and_maybe(*key, value.clone());
            }
        }
        all
    }
}

impl Reading {
    /// Reads each value alone, over these keys. Whether they go together is for `setup` to say.
    pub(crate) fn parsed(sources: &[&str], defaults: &Changes, resolve: Namer) -> Self {
        let mut reading = Self::default();
        if sources.iter().map(|source| source.len()).sum::<usize>() > MAX_LINK_BYTES {
            let cause = format!("is longer than {MAX_LINK_BYTES} bytes");
            reading.problems.push(Problem { name: "link".into(), cause });
            return reading;
        }
        let mut setups =
            [Some(Draft { given: defaults.clone(), ..Draft::default() }), None, None, None];
        for source in sources {
            let pairs = pairs::of(source);
            for pair in pairs.iter().filter(|pair| !is_tracking(&pair.name)) {
                reading.take(pair, &mut setups, resolve);
            }
            if let (Some(_), Some(last)) = (pairs::query_in(source), pairs.last()) {
                reading.notices.extend(cut_short(last));
            }
        }
        let [first, others @ ..] = setups.map(|draft| Some(draft?.finished(&mut reading.problems)));
        let scenario = &mut reading.scenario;
        scenario.first = scenario.first.changed(&first.unwrap_or_default());
        scenario.others = others.into_iter().flatten().collect();
        reading
    }

    /// Whether a link is an embed's, which can be told without looking up its names.
    pub fn is_embed(link: &str) -> bool {
        let reading = Self::parsed(&[link], &Changes::default(), &|_, _| Err(Unnamed::default()));
        reading.scenario.first.has(Key::Embed)
    }

    /// The scenario, unless any part of the link was bad.
    pub fn strictly(self) -> Result<Scenario, Problem> {
        self.problems.into_iter().next().map_or(Ok(self.scenario), Err)
    }

    fn take(&mut self, pair: &Pair, setups: &mut [Option<Draft>; 4], resolve: Namer) {
        let name = pair.name.as_str();
        let Some((index, key)) = pair.key() else {
            self.notices.push(format!("The key {} is not known, and was skipped.", quoted(name)));
            return;
        };
        if pair.text.is_none() {
            self.notices.push(format!("The key {} has no value, and is unset.", quoted(name)));
        }
        let text = pair.text.as_deref().unwrap_or_default().trim();
        let read = if text.is_empty() {
            Ok((None, None))
        } else if key.field().kind.is_preset() {
            self.named(index, key, text, resolve)
        } else {
            Value::literal(key, text).map(|value| (Some(value), None))
        };
        match read {
            Ok((value, named)) => setups[index].get_or_insert_default().set(key, value, named),
            Err(cause) => self.problems.push(Problem { name: name.into(), cause }),
        }
    }

    fn named(
        &mut self,
        setup: usize,
        key: Key,
        text: &str,
        resolve: Namer,
    ) -> Result<(Option<Value>, Option<Named>), String> {
        match resolve(key, text) {
            Ok(mut named) => {
                self.notices
                    .extend(named.notice.take().filter(|notice| !self.notices.contains(notice)));
                Ok((Some(named.value.clone()), Some(named)))
            }
            Err(Unnamed { cause, candidates }) => {
                self.unresolved.push(Unresolved { setup, key, text: text.into(), candidates });
                Err(cause)
            }
        }
    }
}

/// Says so where a link's last pair is the start of a longer one.
fn cut_short(last: &Pair) -> Option<String> {
    let (catalog, name) = (Catalog::figures(), &last.name);
    let Some(text) = last.text.as_deref() else {
        let is_begun =
            |field: &Field| field.name.starts_with(name.rsplit('.').next().unwrap_or(name));
        return FIELDS.iter().any(is_begun).then(|| ends_in(name));
    };
    let (place, key) = last.key()?;
    let item = text.rsplit(',').next()?;
    let is_cut = match key.field().kind {
        // Further setups unset keys in this way.
        _ if text.is_empty() => place == 0,
        Kind::Model => begins_an_id(&catalog.models, item),
        Kind::Quant => begins_an_id(&catalog.quants, item),
        Kind::Devices => begins_an_id(&catalog.devices, item),
        _ => false,
    };
    is_cut.then(|| ends_in(&format!("{name}={text}")))
}

fn begins_an_id(presets: &[impl Preset], text: &str) -> bool {
    let ids = || presets.iter().map(Preset::id);
    ids().any(|id| id.starts_with(text)) && ids().all(|id| id != text)
}

fn ends_in(end: &str) -> String {
    format!("This link ends in {}, and may have been cut short. Check the setup.", quoted(end))
}

fn is_tracking(name: &str) -> bool {
    name.starts_with("utm_") || ["fbclid", "gclid", "msclkid", "igshid", "ref"].contains(&name)
}

impl Scenario {
    /// Its keys as they stand.
    pub(crate) fn written(&self) -> String {
        let Self { first, others } = self;
        let mut pairs: Vec<String> =
            first.iter().map(|(key, value)| pair("", *key, Some(value))).collect();
        for (changes, prefix) in others.iter().zip(&PREFIXES[1..]) {
            let written = pairs.len();
            pairs.extend(changes.iter().map(|(key, value)| pair(prefix, *key, value.as_ref())));
            if pairs.len() == written {
                // A setup with no key of its own would vanish from the link.
                pairs.push(pair(prefix, Key::Label, first.get(Key::Label)));
            }
        }
        pairs.join("&")
    }
}

impl Changes {
    /// The keys that it sets, as part of a query.
    pub fn query(&self) -> String {
        let set = self.iter().filter(|(_, value)| value.is_some());
        set.map(|(key, value)| pair("", *key, value.as_ref())).collect::<Vec<_>>().join("&")
    }

    /// The same, and the keys that it unsets.
    pub(crate) fn whole_query(&self) -> String {
        self.iter().map(|(key, value)| pair("", *key, value.as_ref())).collect::<Vec<_>>().join("&")
    }
}

fn pair(prefix: &str, key: Key, value: Option<&Value>) -> String {
    let text = value.map(|value| spelt(key, value)).unwrap_or_default();
    let encoded: String = form_urlencoded::byte_serialize(text.as_bytes()).collect();
    format!("{prefix}{}={}", key.name(), encoded.replace("%2C", ",").replace("%3A", ":"))
}

/// A value as a link has it, before any escaping.
pub(super) fn spelt(key: Key, value: &Value) -> String {
    match value {
        Value::Number(count) if is_whole_k(key, *count) => format!("{}k", count / 1024.0),
        _ => value.to_string(),
    }
}

fn is_whole_k(key: Key, count: f64) -> bool {
    matches!(key.field().kind, Kind::Tokens(..)) && count >= 4096.0 && count % 1024.0 == 0.0
}
