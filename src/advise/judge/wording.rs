//! What each cause is called, and how to check for it on the setup's own runtime and machine.

use super::Suspect;
use crate::catalog::{Backend, Runtime};
use crate::setup::Setup;

/// The cause, and the check. Commands stand between backticks.
pub fn of(suspect: Suspect, setup: &Setup) -> (&'static str, &'static str) {
    let runtime = setup.software.runtime;
    let backend = setup.machine.as_ref().map(|machine| machine.main_card().backend);
    match suspect {
        Suspect::Spill => {
            ("Part of the model spilled from the GPU to the CPU.", placement(runtime))
        }
        Suspect::Cpu => ("It ran on the CPU, without the GPU.", gpu_in_use(runtime)),
        Suspect::Power => ("A power cap, a battery or heat held the clocks down.", clocks(backend)),
        Suspect::Context => (
            "The chat was already long.",
            "Send the same prompt in a new chat. If it is faster there, the context is the cause.",
        ),
        Suspect::OtherChats => (
            "The server was busy with other requests.",
            "Its log counts the running requests. Measure again while there is one.",
        ),
        Suspect::Swap => (
            "Memory ran short, and the system was swapping.",
            "Watch memory pressure and swap during a reply. Close other programs, or take a smaller quant.",
        ),
        Suspect::Fitted => {
            ("More of the model fitted on the GPU than expected.", placement(runtime))
        }
        Suspect::Total => (
            "The figure is a total over several users.",
            "Ask how many requests ran at once, and give that number with the speed.",
        ),
        Suspect::Drafts => (
            "Speculative decoding was on.",
            "Look for a draft model, MTP or an acceptance rate in the command and the log.",
        ),
        Suspect::Buffered => (
            "The stream was buffered, so the clock started late.",
            "Take the speed from the runtime’s own log, and not from a chat window.",
        ),
        Suspect::Cache => (
            "Much of the prompt was cached, and was counted without being read.",
            "Measure again with a prompt that the server has never seen.",
        ),
        Suspect::Smaller => (
            "It was a smaller model or quant, or a faster machine, than this one.",
            "Compare the name of the file and the device with the setup that it was judged by.",
        ),
    }
}

fn placement(runtime: Runtime) -> &'static str {
    match runtime {
        Runtime::Ollama => {
            "Run `ollama ps`: it should say “100% GPU”. If not, lower the context or the quant."
        }
        Runtime::LmStudio => "In the model’s load settings, GPU Offload should be at its maximum.",
        _ => {
            "The start-up log’s “offloaded N/M layers to GPU” should have N equal to M, and no large CPU buffer."
        }
    }
}

fn gpu_in_use(runtime: Runtime) -> &'static str {
    match runtime {
        Runtime::Ollama => {
            "Run `ollama ps`: “100% CPU” means that it did not find the GPU or its driver."
        }
        Runtime::LmStudio => {
            "In the Runtime settings, the chosen engine should be your GPU’s, and not the CPU one."
        }
        _ => {
            "Run `llama-server --list-devices`. If your GPU is missing, the build or the driver lacks it."
        }
    }
}

fn clocks(backend: Option<Backend>) -> &'static str {
    match backend {
        Some(Backend::Cuda) => {
            "Run `nvidia-smi -q -d PERFORMANCE,POWER` during a reply, and look for an active cap or slowdown."
        }
        Some(Backend::Rocm) => "Run `rocm-smi` during a reply, and compare the power with its cap.",
        Some(Backend::Metal) => {
            "Plug it in, turn Low Power Mode off, let it cool, and measure again."
        }
        _ => "Plug it in, choose the performance power mode, let it cool, and measure again.",
    }
}
