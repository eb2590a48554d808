//! LM Studio's line under a reply, its command line's statistics and its API's.

use super::record::{Record, labelled, push_latest};
use super::{number, setup};
use crate::import::Run;
use crate::import::text::excerpt;

pub fn in_text(text: &str) -> Vec<Run> {
    let labels = ["Tokens/Second", "Prompt Tokens", "Predicted Tokens"];
    let statistics = |lines: &Record| Run {
        decode_tok_s: lines.rate(labels[0]),
        prompt_tokens: lines.count(labels[1]),
        output_tokens: lines.count(labels[2]),
        ..untimed()
    };
    let mut runs: Vec<Run> = labelled(text, &labels).iter().map(statistics).collect();
    // A lone line without the app's bullets or its count is somebody's sentence.
    let is_pasted = text.trim().contains(['\n', '•']);
    let pieces = || text.split_inclusive("tok/sec");
    let following = pieces().skip(1).chain([""]);
    for run in pieces().zip(following).filter_map(|(piece, next)| under_a_reply(piece, next)) {
        if is_pasted || run.output_tokens.is_some() {
            push_latest(&mut runs, run);
        }
    }
    runs
}

/// `4.44 tok/sec • 161 tokens • 2.20s to first token`, on one line or several.
fn under_a_reply(up_to_unit: &str, after: &str) -> Option<Run> {
    let after = &after[..after.floor_char_boundary(40)];
    let counted =
        after.split_once("token").filter(|(count, _)| !count.contains(char::is_alphabetic));
    Some(Run {
        decode_tok_s: Some(number::rate(number::before(up_to_unit, "tok/sec"))?),
        output_tokens: counted.and_then(|_| number::count(number::before(after, "token"))),
        ..untimed()
    })
}

/// The time to the first token is no prefill speed: it includes overheads, and omits cached tokens.
pub fn in_object(object: &Record) -> Option<Run> {
    let mut run = Run {
        decode_tok_s: Some(object.rate("tokens_per_second|tokensPerSecond")?),
        prompt_tokens: object.count("prompt_tokens|input_tokens|promptTokensCount"),
        output_tokens: object.count("completion_tokens|total_output_tokens|predictedTokensCount"),
        date: object.decimal("created").and_then(setup::unix_day),
        ..untimed()
    };
    if let drafted @ Some(_) = object.count("total_draft_tokens_count|totalDraftTokensCount") {
        run.set_drafts(
            object.count("accepted_draft_tokens_count|acceptedDraftTokensCount"),
            drafted,
        );
    }
    if let (Some(engine), Some(version)) = (object.text("name"), object.text("version")) {
        run.version = Some(excerpt(&format!("{engine} {version}")));
        if engine.contains("mlx") {
            run.setup = vec![("runtime".into(), "mlx".into())];
        }
        run.set("backend", setup::backend(engine));
    }
    run.set("quant", object.text("quant"));
    run.set_model(object.text("model|model_instance_id"));
    Some(run)
}

fn untimed() -> Run {
    Run::by("LM Studio", "lm-studio", "decode, from the first token to the last")
}
