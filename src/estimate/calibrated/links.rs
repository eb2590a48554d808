//! What passes between devices: two all-reduces a layer, and a hand-over between stages.

use super::Calibrated;
use crate::catalog::{Engine, Link, LinkKind};
use crate::estimate::constants::Term;
use crate::estimate::stage::{MICROSECOND, Pass};
use crate::estimate::working::Working;
use crate::units::{Bandwidth, Bytes, GB, Seconds};

/// A server's all-reduce on 2, 4 and 8 GPUs, from the tables for vLLM in ai-dynamo/aiconfigurator at
/// 095f58a: the microseconds for 8 kB, and the share of the link's rating that 33.5 MB reach.
type Measured = [[f64; 3]; 2];
/// The mean of the H200's and the A100's.
const NVLINK: Measured = [[4.95, 5.15, 5.7], [0.254, 0.3, 0.33]];
/// RTX PRO 6000, rated at 64 GB/s.
const PCIE_5: Measured = [[4.5, 14.0, 27.0], [0.561, 0.438, 0.36]];
/// L40S, rated at 32 GB/s.
const PCIE_4: Measured = [[5.7, 14.0, 28.0], [0.589, 0.115, 0.061]];

impl Calibrated<'_> {
    pub(super) fn exchanges(&self, pass: Pass, working: &mut impl Working) -> Seconds {
        let (machine, shape) = (self.machine, &self.model.shape);
        let activations = Bytes(pass.tokens * shape.hidden * 2.0);
        let mut exchanges =
            |name, count: f64, bytes: Bytes, (latency, rate): (Seconds, Bandwidth)| {
                let formula = "{exchanges} × ({latency} + {bytes} ÷ {link reached})";
                let time = (latency + bytes / rate) * count;
                working.detail(name, formula, &[&count, &latency, &bytes, &rate], time)
            };
        let mut time = Seconds(0.0);
        // Without experts, data-parallel groups have nothing to tell each other.
        let apart = if shape.experts.is_some() { 1.0 } else { machine.layout.groups };
        let ways = machine.ways() / apart;
        if ways > 1.0 && self.setup.software.scaling.is_none() {
            let bytes = activations * ((2.0 - 2.0 / ways) / apart.min(pass.chats));
            time +=
                exchanges("Between devices", 2.0 * shape.blocks(), bytes, self.all_reduce(ways));
        }
        if machine.stages() > 1.0 {
            let hand_overs = machine.stages() - 1.0;
            time += exchanges("Between stages", hand_overs, activations, self.fitted(machine.link));
        }
        time
    }

    /// The latency of one exchange between two devices, and the rate that it reaches.
    fn fitted(&self, link: Link) -> (Seconds, Bandwidth) {
        let profile = self.profile();
        (MICROSECOND * profile[Term::Exchange], Bandwidth(link.gbs * GB) * profile[Term::Link])
    }

    fn all_reduce(&self, ways: f64) -> (Seconds, Bandwidth) {
        let (link, doublings) = (self.machine.tensor_link(), ways.log2());
        if self.setup.software.engine() != Engine::Server || link.kind == LinkKind::Network {
            let (latency, rate) = self.fitted(link);
            return (latency * doublings, rate);
        }
        let read = |table: Measured| table.map(|row| at(row, ways));
        let [latency, share] = if link.kind == LinkKind::Fabric {
            read(NVLINK)
        } else {
            let ([old_latency, old_share], [latency, share]) = (read(PCIE_4), read(PCIE_5));
            let age = (2.0 - link.gbs / 32.0).clamp(0.0, 1.0);
            let kept = (old_share / share).powf(age * self.profile()[Term::Collapse]);
            [latency + (old_latency - latency) * age, share * kept]
        };
        // The tables time GPUs that are all ready. In a model, each waits for the last to finish.
        let latency = latency + self.profile()[Term::Straggler] * doublings;
        (MICROSECOND * latency, Bandwidth(link.gbs * GB) * share)
    }
}

/// A row of a table at any count: along straight lines between its own, and level past the last.
fn at([two, four, eight]: [f64; 3], gpus: f64) -> f64 {
    if gpus < 4.0 {
        return two + (four - two) * (gpus - 2.0) / 2.0;
    }
    four + (eight - four) * (gpus.min(8.0) - 4.0) / 4.0
}
