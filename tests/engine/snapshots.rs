//! The command line's whole output for a range of questions, so that any change to it is seen.
//! `INSTA_UPDATE=always cargo test snapshots` writes them anew.

use crate::cli::text;

#[rustfmt::skip]
const EXAMPLES: [(&str, &str); 13] = [
    ("rule_of_thumb", "runtime=simple params=8 bits=4.8 bw=1000 tflops=165"),
    ("one_card", "--detail model=llama-3.1-8b device=rtx-4090 prompt=32k"),
    ("too_big", "model=llama-3.3-70b device=rtx-3090 price=800 apiin=1 apiout=4"),
    ("experts_in_ram", "model=gpt-oss-120b device=rtx-3090 cpumoe=26 ram=96"),
    ("mixed_cards", "model=qwen3-32b quant=q6_k device=rtx-3090,rtx-3060-12gb"),
    ("server", "model=llama-3.3-70b quant=fp8 device=h100-sxm gpus=4 runtime=vllm batch=32 arrivals=steady"),
    ("refused", "model=llama-3.1-8b device=rtx-4090 gpus=3 runtime=vllm"),
    ("chat", "model=qwen3-8b device=rtx-3060-12gb prompt=4k turns=12"),
    ("documents", "model=qwen3-8b docs=1000 prompt=2000 output=200 kwh=0.3"),
    ("comparison", "model=qwen3-30b-a3b prompt=16k b.device=m4-max-40c c.device= c.decode=80 c.prefill=4000"),
    ("bandwidths", "--tables markdown model=llama-3.1-8b bws=100,500,1000"),
    ("find", "--tables markdown view=find model=gpt-oss-120b vendor=apple"),
    ("quants", "--tables markdown view=quants model=qwen3-32b runtime=vllm"),
];

#[test]
fn the_output_is_as_recorded() {
    for (name, arguments) in EXAMPLES {
        let output = text(&arguments.split(' ').collect::<Vec<_>>());
        insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true, description => arguments }, {
            insta::assert_snapshot!(name, output);
        });
    }
}
