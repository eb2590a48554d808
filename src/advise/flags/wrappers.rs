//! Ollama and LM Studio, which have fewer options than the engines inside them.

use super::{Launch, Script, context, gguf_on_the_hub, stand_in};
use crate::catalog::{self, Backend};
use crate::print::round_to;
use crate::setup::Model;

pub(super) fn ollama(launch: &Launch) -> Script {
    let Launch { setup, model, machine, software, .. } = *launch;
    let (layers, experts) = launch.placed_by_hand();
    let card = machine.main_card();
    let is_strix_halo = card.preset.is_some_and(|device| device.id.starts_with("strix-halo"));
    // It ignores any other integrated GPU.
    let is_welcome = card.is_mac()
        || card.backend == Backend::Cuda
        || (card.backend == Backend::Rocm && is_strix_halo);
    let layers = if card.backend == Backend::Cpu { Some(0.0) } else { layers };

    let mut script = Script::on(machine);
    script.line(format_args!("OLLAMA_CONTEXT_LENGTH={}", context(setup)));
    if let Some(chats) = launch.more_chats() {
        script.flag(format_args!("OLLAMA_NUM_PARALLEL={chats}"), true);
    }
    if let Some(cache) = launch.ggml_cache() {
        script.flag(format_args!("OLLAMA_KV_CACHE_TYPE={cache}"), true);
    }
    script
        .flag("OLLAMA_FLASH_ATTENTION=0", !software.flash_attention)
        .flag("OLLAMA_SCHED_SPREAD=1", setup.would_use_one_card())
        .flag("OLLAMA_IGPU_ENABLE=1", card.is_unified() && !is_welcome)
        .flag("ollama serve", true)
        .line(format_args!("ollama run {} --verbose", ollama_name(model)));
    let guesses = if launch.uses_draft_head() { launch.guesses() } else { None };
    for (name, value) in
        [("num_gpu", layers), ("num_batch", software.chunk), ("draft_num_predict", guesses)]
    {
        if let Some(value) = value {
            script.note(format_args!("At its prompt: /set parameter {name} {value}"), true);
        }
    }
    script
        .note(
            "Ollama has no option for experts in RAM: it moves as few as it must.",
            experts.is_some(),
        )
        .note("A separate draft model needs llama.cpp’s own command.", setup.draft_model.is_some());
    script
}

/// A tag of Ollama's library stands for one quant. Any other comes from the Hub.
pub(super) fn ollama_name(model: &Model) -> String {
    let preset = model.preset.map(catalog::Model::complete);
    let is_native = preset.is_some_and(|preset| preset.native_quant.as_deref() == Some("mxfp4"));
    let has_tag = model.quant.id == if is_native { "mxfp4" } else { "q4_k_m" };
    match (preset.and_then(|preset| preset.ollama.as_ref()), gguf_on_the_hub(model)) {
        (Some(tag), _) if has_tag => tag.clone(),
        (_, Some(file)) => format!("hf.co/{file}"),
        _ => stand_in(model),
    }
}

pub(super) fn lm_studio(launch: &Launch) -> Script {
    let Launch { setup, model, machine, software, .. } = *launch;
    let (layers, experts) = launch.placed_by_hand();
    let gpu_share = match layers {
        _ if machine.main_card().backend == Backend::Cpu => Some("off".into()),
        Some(0.0) => Some("off".into()),
        Some(layers) if layers > model.shape.layers => Some("max".into()),
        Some(layers) => Some(round_to(layers / (model.shape.layers + 1.0), 2).to_string()),
        None => experts.map(|_| "max".into()),
    };
    let mut script = Script::on(machine);
    script
        .line(format_args!("lms load {}", launch.repository()))
        .option("--context-length", Some(context(setup)))
        .option("--parallel", launch.more_chats())
        .option("--gpu", gpu_share)
        .flag("--speculative-draft-mtp", launch.uses_draft_head());
    let in_the_app = [
        experts.map(|layers| format!("the experts of {layers} layers on the CPU")),
        launch.ggml_cache().map(|cache| format!("a {cache} cache")),
        (!software.flash_attention).then(|| "flash attention off".into()),
        software.chunk.map(|chunk| format!("a batch size of {chunk}")),
        (machine.ways() > 1.0).then(|| "a split by tensor".into()),
        launch
            .draft(|draft, _| Some(draft.name.clone()))
            .map(|name| format!("{name} as the draft model")),
    ];
    let in_the_app: Vec<String> = in_the_app.into_iter().flatten().collect();
    script.note(format_args!("Set in the app: {}.", in_the_app.join(", ")), !in_the_app.is_empty());
    script
}
