//! A scenario as the query of a link, in both directions.

use super::value::quoted;
use super::{Changes, Key, PREFIXES, Problem, Scenario, Value};
use crate::catalog::{self, Catalog, Quant};

pub const MAX_LINK_BYTES: usize = 64 * 1024;

/// What a link said. The scenario holds its good parts, and always has an answer.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub scenario: Scenario,
    pub problems: Vec<Problem>,
    /// Sentences about keys that were skipped.
    pub notices: Vec<String>,
}

impl Reading {
    /// Reads each value alone, over these keys. Whether they go together is for `setup` to say.
    pub(crate) fn parsed(link: &str, defaults: &Changes) -> Self {
        let mut reading = Self::default();
        if link.len() > MAX_LINK_BYTES {
            let cause = format!("is longer than {MAX_LINK_BYTES} bytes");
            reading.problems.push(Problem { name: "link".into(), cause });
            return reading;
        }
        let mut setups = [Some(defaults.clone()), None, None, None];
        for (name, text) in form_urlencoded::parse(query_of(link).as_bytes()) {
            reading.take(&name.trim().to_ascii_lowercase(), &text, &mut setups);
        }
        let [first, others @ ..] = setups;
        let scenario = &mut reading.scenario;
        scenario.first = scenario.first.changed(&first.unwrap_or_default());
        scenario.others = others.into_iter().flatten().collect();
        reading
    }

    /// The scenario, unless any part of the link was bad.
    pub fn strictly(self) -> Result<Scenario, Problem> {
        self.problems.into_iter().next().map_or(Ok(self.scenario), Err)
    }

    fn take(&mut self, name: &str, text: &str, setups: &mut [Option<Changes>; 4]) {
        // Editors turn & into &amp;, some of them more than once.
        let name = name.trim_start_matches("amp;");
        let index = PREFIXES.iter().rposition(|prefix| name.starts_with(prefix)).unwrap_or(0);
        let key = Key::named(&name[PREFIXES[index].len()..]);
        let Some(key) = key.filter(|key| index == 0 || !key.is_shared()) else {
            if !is_tracking(name) {
                self.notices
                    .push(format!("The key {} is not known, and was skipped.", quoted(name)));
            }
            return;
        };
        let earlier = setups[index].clone().unwrap_or_default();
        match (Value::read(key, text), edition(key, text)) {
            (Ok(value), _) => setups[index] = Some(earlier.and_maybe(key, value)),
            (Err(_), Some((model, _))) if earlier.touches(Key::Quant) => {
                setups[index] = Some(earlier.and(key, model));
            }
            (Err(_), Some((model, quant))) => {
                setups[index] = Some(earlier.and(key, model).and(Key::Quant, Value::Quant(quant)));
            }
            (Err(problem), None) => self.problems.push(Problem { name: name.into(), ..problem }),
        }
    }
}

/// Reads an id that is a model's and a quant's together, such as `qwen3-32b-fp8`.
fn edition(key: Key, text: &str) -> Option<(Value, &'static Quant)> {
    let catalog = Catalog::bundled();
    let (model, quant) = text.trim().rsplit_once(['-', ' ']).filter(|_| key == Key::Model)?;
    let model = catalog::find(&catalog.models, model)?;
    Some((Value::Model(model), catalog::find(&catalog.quants, quant)?))
}

fn query_of(link: &str) -> String {
    let link =
        link.trim().trim_start_matches('\u{feff}').replace("&#038;", "&").replace("&#38;", "&");
    let is_address = |text: &str| !text.contains('=');
    let query = match link.split_once('?') {
        Some((address, query)) if is_address(address) => query,
        None if link.contains("://") && is_address(&link) => "",
        _ => &link,
    };
    query.split('#').next().unwrap_or_default().into()
}

fn is_tracking(name: &str) -> bool {
    name.starts_with("utm_") || ["fbclid", "gclid", "msclkid", "igshid", "ref", ""].contains(&name)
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
}

fn pair(prefix: &str, key: Key, value: Option<&Value>) -> String {
    let text = match value {
        Some(Value::Number(count)) if is_whole_k(key, *count) => format!("{}k", count / 1024.0),
        Some(value) => value.to_string(),
        None => String::new(),
    };
    let encoded: String = form_urlencoded::byte_serialize(text.as_bytes()).collect();
    format!("{prefix}{}={}", key.name(), encoded.replace("%2C", ",").replace("%3A", ":"))
}

fn is_whole_k(key: Key, count: f64) -> bool {
    matches!(key.field().kind, super::kind::Kind::Tokens(..))
        && count >= 4096.0
        && count % 1024.0 == 0.0
}
