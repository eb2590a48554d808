//! What is true of a scenario only once the presets have filled it out.

use super::Setup;
use crate::scenario::{Changes, Key, Named, PREFIXES, Problem, Reading, Scenario, Unnamed};

impl Scenario {
    pub fn setup(&self, index: usize) -> Result<Setup, Problem> {
        Setup::new(&self.settings(index)).map_err(|Problem { name, cause }| Problem {
            name: format!("{}{name}", PREFIXES[index]),
            cause,
        })
    }

    pub fn setups(&self) -> Result<Vec<Setup>, Problem> {
        (0..self.setup_count()).map(|index| self.setup(index)).collect()
    }

    /// A copy that names its defaults, so that a later change of default cannot change it.
    pub fn pinned(&self) -> Self {
        let pin = |index| {
            let settings = self.settings(index);
            Setup::new(&settings).map(|setup| setup.pin(&settings)).unwrap_or(settings)
        };
        let first = pin(0);
        let restate = |(other, changes): (usize, &Changes)| {
            changes.clone().completed(&first, &pin(other + 1))
        };
        Self { others: self.others.iter().enumerate().map(restate).collect(), first }
    }

    /// The canonical query, which gives the same answer again.
    pub fn query(&self) -> String {
        self.pinned().written()
    }
}

impl Reading {
    /// Reads a query, or a whole link.
    pub fn of(link: &str) -> Self {
        Self::with_defaults(link, &Changes::default())
    }

    /// Reads a link whose first setup has these keys, unless the link changes them.
    pub fn with_defaults(link: &str, defaults: &Changes) -> Self {
        Self::of_each(&[link], defaults)
    }

    /// The same for several links, queries or pairs, each read apart. A later one wins.
    pub fn of_each(sources: &[&str], defaults: &Changes) -> Self {
        let mut reading = Self::parsed(sources, defaults, &Named::read);
        reading.drop_contradictions();
        reading
    }

    /// As `of`, for a link that names its presets by their ids, as every written link does. It
    /// loads far less in a browser. `None` where the link has another name, and needs `of`.
    pub fn by_ids(link: &str) -> Option<Self> {
        let namer = |key, text: &str| Named::by_id(key, text).ok_or_else(Unnamed::default);
        let mut reading = Self::parsed(&[link], &Changes::default(), &namer);
        reading.drop_contradictions();
        reading.unresolved.is_empty().then_some(reading)
    }

    /// Unsets values that are good alone and bad together, such as more active weights than weights.
    fn drop_contradictions(&mut self) {
        for (index, prefix) in PREFIXES.iter().enumerate().take(self.scenario.setup_count()) {
            while let Err(problem) = self.scenario.setup(index) {
                let Some(key) = Key::named(&problem.name[prefix.len()..]) else { break };
                self.scenario = self.scenario.changed(index, &Changes::default().without(key));
                self.problems.push(problem);
            }
        }
    }
}
