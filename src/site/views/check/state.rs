//! What has been pasted, which outlives the view, and the case that it makes with the form's setup.

use std::sync::LazyLock;

use leptos::prelude::*;
use tokenpace::advise::judge::{self, Judgement};
use tokenpace::advise::named;
use tokenpace::import::{self, Run};
use tokenpace::print::list;
use tokenpace::scenario::{Key, Settings};
use tokenpace::setup::Setup;
use web_sys::File;

use crate::reading::Failure;
use crate::state::app;

#[derive(Default)]
pub struct Pasted {
    pub text: ArcRwSignal<String>,
    read: ArcRwSignal<Reading>,
}

#[derive(Default)]
struct Reading {
    runs: Vec<Run>,
    refusal: Option<String>,
    files: Option<String>,
    chosen: usize,
    /// The text in the fields of the run's figures, where it was typed over.
    corrections: Vec<(Key, String)>,
    /// The form when the text came. What differs from it has been typed since, and wins over the text.
    form: Settings,
    /// Whether the whole form wins.
    insists: bool,
    /// Whether the user has said that the opening example is the run’s setup.
    is_confirmed: bool,
    /// The setup that the run was adopted for. It is no run of whatever is tried after that.
    adopted_for: Option<String>,
}

/// It is worked out anew from the text and the form, so it is never that of an earlier setup.
#[derive(PartialEq)]
pub enum Case {
    Empty,
    Refused(String),
    /// The estimates follow the run, and the form has moved on from the setup that is named here.
    AdoptedFor(String),
    Judged(Box<Judged>),
}

#[derive(PartialEq)]
pub struct Judged {
    pub run: Run,
    /// The form's settings, and the same with what the text says.
    pub form: Settings,
    pub made: Settings,
    pub judgement: Judgement,
    /// Of the model and the machine, those that are the opening example’s, which nobody chose.
    pub unchosen: Vec<&'static str>,
}

impl Judged {
    /// Whether its verdict waits on a model or a machine.
    pub fn asks(&self) -> bool {
        let Judgement { findings, plan, .. } = &self.judgement;
        !self.unchosen.is_empty() && !findings.is_empty() && plan.is_none()
    }
}

pub fn pasted() -> &'static Pasted {
    static PASTED: LazyLock<Pasted> = LazyLock::new(Pasted::default);
    &PASTED
}

fn form() -> Settings {
    app().with(|it| it.settings().clone())
}

impl Pasted {
    pub fn read_text(&self) {
        let text = self.text.get_untracked();
        let runs =
            if text.trim().is_empty() { Ok(Vec::new()) } else { import::runs(text.as_bytes()) };
        self.show(runs.map_err(Failure::from), None);
    }

    pub fn show_files(&self, files: &[File], runs: Result<Vec<Run>, Failure>) {
        self.text.set(String::new());
        self.show(runs, Some(list(&files.iter().map(File::name).collect::<Vec<_>>())));
    }

    fn show(&self, runs: Result<Vec<Run>, Failure>, files: Option<String>) {
        let (runs, refusal) = match runs {
            Ok(runs) => (runs, None),
            Err(Failure(refusal)) => (Vec::new(), Some(refusal)),
        };
        let chosen = judge::clearest(&runs);
        self.read.set(Reading {
            runs,
            refusal,
            files,
            chosen,
            form: untrack(form),
            ..Reading::default()
        });
    }

    pub fn files(&self) -> Option<String> {
        self.read.read().files.clone()
    }

    /// How many runs there are, and which is judged.
    pub fn choice(&self) -> (usize, usize) {
        self.read.with(|read| (read.runs.len(), read.chosen))
    }

    pub fn choose(&self, run: usize) {
        self.read.update(|read| {
            (read.chosen, read.corrections, read.adopted_for) = (run, Vec::new(), None);
        });
    }

    /// The run as it was read, without corrections.
    pub fn run(&self) -> Option<Run> {
        self.read.with(|read| read.runs.get(read.chosen).cloned())
    }

    pub fn correction(&self, key: Key) -> Option<String> {
        self.read.with(|read| Some(read.corrections.iter().find(|(it, _)| *it == key)?.1.clone()))
    }

    /// `None` puts back what was read.
    pub fn correct(&self, key: Key, text: Option<String>) {
        self.read.update(|read| {
            read.corrections.retain(|(it, _)| *it != key);
            read.corrections.extend(text.map(|text| (key, text)));
        });
    }

    pub fn insists(&self) -> bool {
        self.read.read().insists
    }

    pub fn insist(&self, insists: bool) {
        self.read.update(|read| (read.insists, read.form) = (insists, untrack(form)));
    }

    pub fn confirm(&self) {
        self.read.update(|read| read.is_confirmed = true);
    }

    pub fn adopt_for(&self, made: Option<&Settings>) {
        self.read.update(|read| read.adopted_for = made.and_then(title));
    }

    pub fn case(&self) -> Case {
        let (read, form) = (self.read.read(), form());
        let Some(mut run) = read.runs.get(read.chosen).cloned() else {
            return read.refusal.clone().map_or(Case::Empty, Case::Refused);
        };
        for (key, text) in &read.corrections {
            if run.correct(*key, text).is_err() {
                return Case::Refused("One of the run’s figures needs mending.".into());
            }
        }
        let is_bad = |key: &Key| app().draft(*key).is_some_and(|draft| draft.problem.is_some());
        if let Some(key) = [Key::Model, Key::Quant, Key::Device].iter().find(|key| is_bad(key)) {
            return Case::Refused(format!("See the message under “{}”.", key.field().label));
        }
        let is_typed =
            |key| if read.insists { form.has(key) } else { form.get(key) != read.form.get(key) };
        let made = named::as_made(&run, &form, &is_typed);
        let is_adjusted = form.has(Key::TuneDecode) || form.has(Key::TunePrefill);
        match (&read.adopted_for, judge::judge(&made, &run)) {
            (Some(earlier), _) if is_adjusted && title(&made).as_ref() != Some(earlier) => {
                Case::AdoptedFor(earlier.clone())
            }
            (_, Some(judgement)) => {
                let unchosen = read.unchosen(&run, &made);
                Case::Judged(Box::new(Judged { run, form, made, judgement, unchosen }))
            }
            (_, None) => Case::Refused("Choose a machine to judge it by.".into()),
        }
    }
}

impl Reading {
    fn unchosen(&self, run: &Run, made: &Settings) -> Vec<&'static str> {
        let value = |settings: &Settings, key| Setup::new(settings).ok()?.value(key);
        let is_example = |settings, key| value(settings, key) == value(&Settings::default(), key);
        // Whoever came with a model of their own has seen the machine beside it.
        if self.is_confirmed || !is_example(&self.form, Key::Model) {
            return Vec::new();
        }
        let said = named::setup_of(run);
        let parts = [("model", Key::Model), ("machine", Key::Device)].into_iter();
        parts
            .filter(|(_, key)| !said.touches(*key) && is_example(made, *key))
            .map(|(name, _)| name)
            .collect()
    }
}

fn title(settings: &Settings) -> Option<String> {
    Some(Setup::new(settings).ok()?.describe())
}
