//! vLLM, SGLang and TensorRT-LLM. Each fills the card with cache, so a context is only a limit.

use super::{Launch, Script, context, repository, several};
use crate::print::round_to;

pub(super) fn vllm(launch: &Launch) -> Script {
    let Launch { setup, machine, software, .. } = *launch;
    let (chats, chunk) = (setup.running(), setup.chunk());
    let has_more_chats = chats > machine.main_card().most_sequences(software.spec());
    // The chunk may not be less than the most chats, whose default is 256 or 1,024.
    let names_chats = launch.caps_chats
        || has_more_chats
        || chunk < machine.main_card().most_sequences(software.spec());
    let speculation = launch.guesses().map(|guesses| {
        let drafter = match launch.draft(repository) {
            Some(draft) => format!(r#""model": "{draft}""#),
            None => r#""method": "mtp""#.into(),
        };
        format!(r#"'{{{drafter}, "num_speculative_tokens": {guesses}}}'"#)
    });
    let mut script = Script::default();
    script
        .note(
            "On each machine, with its own RANK from 0, and --headless on all but the first:",
            machine.nodes > 1.0,
        )
        .line(format_args!("vllm serve {}", launch.repository()))
        .option("--max-model-len", Some(software.ctx.map_or("auto".into(), |ctx| ctx.to_string())))
        .option("--max-num-seqs", names_chats.then_some(chats))
        .option(
            "--max-num-batched-tokens",
            software.chunk.or((has_more_chats && chunk == chats).then_some(chunk)),
        )
        .option("--tensor-parallel-size", several(machine.attention_ways()))
        .option("--pipeline-parallel-size", several(machine.stages()))
        .option("--data-parallel-size", several(machine.layout.groups))
        .flag("--enable-expert-parallel", has_whole_experts(launch))
        .flag("--kv-cache-dtype fp8", launch.model.has_quantised_cache())
        .option("--gpu-memory-utilization", usable(launch))
        .option("--speculative-config", speculation)
        .option("--nnodes", several(machine.nodes))
        .flag("--node-rank RANK --master-addr HOST", machine.nodes > 1.0);
    script
}

pub(super) fn sglang(launch: &Launch) -> Script {
    let Launch { setup, machine, software, .. } = *launch;
    let is_sized_by_chats = !setup.has_fixed_pools();
    let mut script = Script::default();
    script
        .note("On each machine, with its own RANK from 0:", machine.nodes > 1.0)
        .line(format_args!("sglang serve --model-path {}", launch.repository()))
        .option("--context-length", software.ctx)
        .option("--tp-size", several(machine.ways()))
        .option("--pp-size", several(machine.stages()))
        .option("--dp-size", several(machine.layout.groups))
        .flag("--enable-dp-attention", machine.layout.groups > 1.0)
        .option("--ep-size", has_whole_experts(launch).then_some(machine.ways()))
        .option("--chunked-prefill-size", software.chunk)
        .option("--mem-fraction-static", usable(launch))
        .flag("--kv-cache-dtype fp8_e4m3", launch.model.has_quantised_cache())
        .flag("--disable-radix-cache", is_sized_by_chats)
        .option(
            "--max-running-requests",
            (is_sized_by_chats || launch.caps_chats).then_some(setup.running()),
        );
    if let Some(guesses) = launch.guesses() {
        script
            .option(
                "--speculative-algorithm",
                Some(if launch.uses_draft_head() { "NEXTN" } else { "STANDALONE" }),
            )
            .option("--speculative-draft-model-path", launch.draft(repository))
            .option("--speculative-num-steps", Some(guesses))
            .option("--speculative-eagle-topk", Some(1))
            .option("--speculative-num-draft-tokens", Some(guesses + 1.0));
    }
    script
        .option("--nnodes", several(machine.nodes))
        .flag("--node-rank RANK --dist-init-addr HOST:20000", machine.nodes > 1.0);
    script
}

pub(super) fn tensorrt(launch: &Launch) -> Script {
    let Launch { setup, machine, software, .. } = *launch;
    let launcher = if machine.nodes > 1.0 {
        format!("mpirun -n {} --hostfile HOSTS trtllm-llmapi-launch ", machine.count())
    } else {
        String::new()
    };
    let mut script = Script::default();
    script
        .line(format_args!("{launcher}trtllm-serve {}", launch.repository()))
        .option("--max_seq_len", Some(context(setup)))
        .option("--max_batch_size", several(setup.running()))
        .option("--max_num_tokens", software.chunk)
        .option("--tp_size", several(machine.ways()))
        .option("--pp_size", several(machine.stages()))
        .option("--ep_size", has_whole_experts(launch).then_some(machine.ways()))
        .note("Data-parallel attention is set in its file of options.", machine.layout.groups > 1.0)
        .note("An FP8 cache is set in its file of options.", launch.model.has_quantised_cache())
        .note("Speculation is set in its file of options.", launch.guesses().is_some());
    script
}

fn has_whole_experts(&Launch { model, machine, .. }: &Launch) -> bool {
    machine.layout.has_whole_experts && model.shape.experts.is_some() && machine.ways() > 1.0
}

fn usable(launch: &Launch) -> Option<f64> {
    launch.machine.usable.map(|share| round_to(share, 4))
}
