//! How a deployment divides its GPUs: into replicas, each into stages, and each into groups.

use crate::scenario::{Key, Problem, Settings};

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// Independent copies behind a balancer.
    pub replicas: f64,
    /// The pipeline stages that were asked for. A split by layer has one for each GPU anyway.
    pub stages: f64,
    /// Data-parallel groups. Each has its own chats, and its own copy of all but the experts.
    pub groups: f64,
    /// Whether each GPU holds whole experts, rather than a slice of every one.
    pub has_whole_experts: bool,
}

impl Layout {
    pub(super) fn new(settings: &Settings) -> Self {
        let count = |key| settings.number(key).unwrap_or(1.0);
        Self {
            replicas: count(Key::Replicas),
            stages: count(Key::Stages),
            groups: count(Key::Groups),
            has_whole_experts: settings.choice(Key::WholeExperts) == Some("1"),
        }
    }

    pub(super) fn fewest_gpus(&self) -> f64 {
        self.replicas * self.stages * self.groups
    }

    /// Names the first key that does not divide the GPUs which those before it leave.
    pub(super) fn check(&self, mut gpus: f64) -> Result<(), Problem> {
        let parts = [
            (Key::Replicas, self.replicas),
            (Key::Stages, self.stages),
            (Key::Groups, self.groups),
        ];
        let mut whose = "in all";
        for (key, parts) in parts {
            if gpus % parts != 0.0 {
                let cause = format!("must divide the number of GPUs {whose}, which is {gpus}");
                return Err(Problem::new(key, cause));
            }
            gpus /= parts;
            if parts > 1.0 {
                whose = if key == Key::Replicas { "in a replica" } else { "in a stage" };
            }
        }
        Ok(())
    }
}
