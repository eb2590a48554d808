//! What helps a reader to see why: the four steps, the rule of thumb beside them, and the chart.

use super::{Answer, SetupAnswer};
use crate::advise::charts::{self, Chart};
use crate::advise::{Outcome, phase_cell};
use crate::catalog::{Engine, Runtime};
use crate::estimate::lesson::Lesson;
use crate::print::percent;
use crate::scenario::{Axis, Changes, Key};
use crate::setup::Setup;

/// The same setup, worked out the other way: by the rule of thumb, or calibrated.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OtherWay {
    /// Its decode speed, and why that differs.
    pub text: String,
    /// What a button that switches to it says.
    pub label: String,
    pub changes: Changes,
}

impl Answer {
    /// What the chart varies.
    pub fn axis(&self) -> Axis {
        self.first().settings().chosen().unwrap_or(Axis::Context)
    }

    pub fn chart(&self) -> Chart {
        charts::by(
            self.axis(),
            &self.setups().iter().map(SetupAnswer::as_asked).collect::<Vec<_>>(),
        )
    }
}

impl SetupAnswer {
    /// Whether its steps are worth reading. The rule of thumb is a sum on paper, which needs no room.
    pub fn has_lesson(&self) -> bool {
        self.outcome().starts() || self.setup().software.engine() == Engine::Simple
    }

    pub fn lesson(&self) -> Lesson {
        Lesson::of(self.setup(), self.estimate())
    }

    /// `None` without hardware, and where the decode speed is given.
    pub fn other_way(&self) -> Option<OtherWay> {
        let setup = self.setup();
        let (model, machine) = setup.hardware()?;
        if setup.given.decode.is_some() {
            return None;
        }
        let is_simple = setup.software.engine() == Engine::Simple;
        let suits = |runtime: &Runtime| {
            model.quant.suits(runtime.engine()) && runtime.supports(machine.main_card().backend)
        };
        let usual = || Runtime::ALL.into_iter().find(suits).filter(|it| *it != Runtime::Simple);
        let runtime =
            if is_simple { usual().unwrap_or(Runtime::LlamaCpp) } else { Runtime::Simple };
        let changes = Changes::of(Key::Runtime, runtime.id());
        let other = &Outcome::of(Setup::new(&self.settings().changed(&changes)).ok()?).actual();
        let (name, label) = if is_simple {
            (
                format!("Calibrated for {}, decode is", runtime.name()),
                format!("Use {}", runtime.name()),
            )
        } else {
            ("The rule of thumb says".into(), "Use the rule of thumb".into())
        };
        let (simple, real) =
            if is_simple { (self.outcome(), other) } else { (other, self.outcome()) };
        let text = if self.outcome().starts() && other.starts() {
            let speed = phase_cell(&other.setup, other.estimate.writing).text();
            format!("{name} {speed}\u{a0}tok/s: {}.", difference(simple, real)?)
        } else {
            String::new()
        };
        Some(OtherWay { text, label, changes })
    }
}

/// The main reason that the two differ.
fn difference(simple: &Outcome, real: &Outcome) -> Option<String> {
    let (model, machine) = real.setup.hardware()?;
    let (software, runtime) = (&real.setup.software, real.setup.software.runtime.name());
    Some(if software.sends_any_to_ram(model) {
        "the rule knows nothing of the part in system RAM".into()
    } else if software.draft > 0.0 {
        "the rule knows nothing of speculation".into()
    } else if real.setup.work.serves_several() {
        "the two differ on what the other chats cost".into()
    } else if simple.setup.machine.as_ref()?.ways() > machine.ways() {
        format!("the rule adds the GPUs’ bandwidths, while under {runtime} they take turns")
    } else {
        let assumed = percent(simple.estimate.writing?.speed / simple.estimate.ceiling?);
        // As the third step has it, which stands right under this sentence.
        let time = Lesson::of(&real.setup, &real.estimate).decode.time;
        let reached = percent(time.first().map_or(1.0, |(_, share)| *share));
        format!("the rule assumes {assumed} of top speed, and {runtime} reaches {reached}")
    })
}
