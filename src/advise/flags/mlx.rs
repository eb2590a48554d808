//! `mlx_lm.server`. Its cache grows as needed, so it takes no context.

use super::{Launch, Script, repository};
use crate::setup::Split;

/// It ends a reply at 512 tokens unless it is told otherwise.
const ROOMY_REPLY: f64 = 4096.0;

pub(super) fn server(launch: &Launch) -> Script {
    let Launch { setup, model, machine, software, .. } = *launch;
    let is_cluster = machine.count() > 1.0;
    let launcher = if is_cluster { "mlx.launch --hostfile HOSTS.json " } else { "" };
    // A block's scale adds up to a bit to each value.
    let bits = match model.kv_bits() {
        16.0.. => None,
        8.0.. => Some(8),
        5.5.. => Some(5),
        _ => Some(4),
    };
    let mut script = Script::on(machine);
    script
        .line(format_args!("{launcher}mlx_lm.server --model {}", launch.repository()))
        .option("--max-tokens", Some(ROOMY_REPLY.max(setup.work.to_write())))
        .option("--decode-concurrency", launch.more_chats())
        .option("--prefill-step-size", software.chunk)
        .option("--kv-bits", bits)
        .option("--draft-model", launch.draft(repository))
        .option("--num-draft-tokens", launch.guesses())
        .flag("--pipeline", is_cluster && machine.split == Split::Layer);
    script
}
