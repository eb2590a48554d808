//! The speeds in a sentence, and the phase that each belongs to.

use std::ops::Range;

use super::{Words, amounts, pattern};
use crate::import::Run;
use crate::scenario::Key;

/// A total and a speed for each user are one figure if they agree within this factor.
const SAME_FIGURE: f64 = 1.25;

pub struct Speed {
    place: Range<usize>,
    /// The two ends of a range, or one speed twice.
    ends: Result<[f64; 2], String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Prefill,
    Decode,
}

/// "42 t/s", "30-40 tokens per second", "25 ms per token".
pub fn take_with_units(words: &mut Words) -> Vec<Speed> {
    let rates = pattern!(
        r"((?:^|\s)[-−])?\b(#)(?:\s*(?:-|–|to)\s*(#))?\+?(?:\s*(?:±|\+/-)\s*#)?\s*(?:(?:output|input|prompt)\s+)?(?:(?:tokens?|toks?|tks?|t)\s*(?:/|per|a|p)\s*(?:seconds?|secs?|s)\b)"
    );
    let times = pattern!(
        r"\b(#)(?:\s*(?:-|–|to)\s*(#))?\s*(ms|milliseconds?|s|secs?|seconds?)\s*(?:/|per|a)\s*(?:output\s+)?(?:token|tok|tk|t)\b"
    );
    let original = words.0.clone();
    let mut speeds = Vec::new();
    for (place, groups) in words.take(rates) {
        // In "pp512 - 2400 t/s" or "rtx 3090 - 42 t/s", the first number belongs to a name.
        let is_apart = [" - ", " – "].iter().any(|dash| original[place.clone()].contains(dash));
        let ends = match ends(&groups[1], &groups[2]) {
            Ok([first, second]) if is_no_range(first, second, is_apart) => {
                let kept = original[place.clone()].find(&groups[1]).unwrap_or(0) + groups[1].len();
                let kept = place.start..place.start + kept;
                words.0.replace_range(kept.clone(), &original[kept.clone()]);
                speeds.push(Speed { place: kept.end..place.end, ends: Ok([second; 2]) });
                continue;
            }
            _ if !groups[0].is_empty() && place.start == 0 => ends(&format!("-{}", groups[1]), ""),
            ends => ends.map(|[a, b]| [a.min(b), a.max(b)]),
        };
        // "1200 prompt tokens/s" names its phase inside its unit.
        if let Some(at) =
            ["prompt", "input"].iter().find_map(|word| original[place.clone()].find(word))
        {
            words.0.replace_range(place.end - 3..place.end, " pp");
            speeds.push(Speed { place: place.start..place.start + at, ends });
        } else {
            speeds.push(Speed { place, ends });
        }
    }
    for (place, groups) in words.take(times) {
        let second = if groups[2].starts_with('m') { 1e3 } else { 1.0 };
        let ends =
            ends(&groups[0], &groups[1]).map(|[a, b]| [second / a.max(b), second / a.min(b)]);
        speeds.push(Speed { place, ends });
    }
    speeds
}

/// A dash that stands apart is more often punctuation, so it takes less to rule a range out.
fn is_no_range(first: f64, second: f64, is_apart: bool) -> bool {
    let (least, most) = if is_apart { (1.0, 4.0) } else { (0.5, 10.0) };
    second < first * least || second > first * most
}

/// Adds those that only a label or their place marks as speeds: "pp512 2400", "41.6 on my 3090".
pub fn with_bare_ones(mut speeds: Vec<Speed>, words: &mut Words) -> Vec<Speed> {
    let labelled = pattern!(
        r"\b(?:(?:pp|tg)(?:\d+\b|\b)|prefill|decode|generation|gen|prompt processing|prompt eval)(?:\s*[:=]\s*|\s+(?:is\s+|of\s+|at\s+)?)~?(#)(?:\s*(?:[;|()/]|,\s|\.?$|\n|\s[a-z±])|,[a-z])"
    );
    let opening =
        pattern!(r"^(?:i get |getting |about |~)*(#)(?:$|\s+(?:on|with|for|at|each|\x01))");
    let (mut from, text) = (0, words.0.clone());
    while let Some(number) = labelled.captures_at(&text, from).and_then(|parts| parts.get(1)) {
        speeds.push(Speed { place: number.range(), ends: ends(number.as_str(), "") });
        from = number.end();
    }
    if let (true, Some(number)) =
        (speeds.is_empty(), opening.captures(&text).and_then(|it| it.get(1)))
    {
        speeds.push(Speed { place: number.range(), ends: ends(number.as_str(), "") });
    }
    for Speed { place, .. } in
        speeds.iter().filter(|it| !text[it.place.clone()].contains(super::BLANK))
    {
        words.0.replace_range(place.clone(), &super::BLANK.repeat(place.len()));
    }
    speeds.sort_unstable_by_key(|speed| speed.place.start);
    speeds
}

/// Gives each speed to the phase that is named before it in its clause or, failing that, right after it.
pub fn assign(speeds: &[Speed], Words(text): &Words, run: &mut Run) -> Result<(), String> {
    let mut from = 0;
    for (index, Speed { place, ends }) in speeds.iter().enumerate() {
        let next = speeds.get(index + 1).map_or(text.len(), |next| next.place.start);
        let breaks = || pattern!(r"[,;|/\n(]|\.\s|\b(?:and|but)\b");
        let before =
            breaks().split(&text[from.min(place.start)..place.start]).last().unwrap_or_default();
        let after = &text[place.end..next];
        let (phase, used) = match (named_before(before), named_after(after)) {
            (Some(phase), _) => (phase, 0),
            (None, after) => after.unwrap_or((Phase::Decode, 0)),
        };
        from = place.end + used;

        let each = pattern!(
            r"\b(?:each|apiece)\b|(?:\bper[ -]|/ ?)(?:user|chat|stream|request|session|client)"
        );
        let own_clause = after.split([',', ';', '|', '(']).next().unwrap_or_default();
        let is_total = pattern!(r"\b(?:total|aggregate|combined|overall)").is_match(own_clause);
        let is_each = !is_total && (each.is_match(own_clause) || each.is_match(before));
        let chats = if is_each { run.chats.unwrap_or(1.0) } else { 1.0 };
        let [low, high] = ends.clone()?.map(|end| end * chats);
        let (middle, name, figure) = match phase {
            Phase::Prefill => (f64::midpoint(low, high), "prefill", &mut run.prefill_tok_s),
            Phase::Decode => (f64::midpoint(low, high), "decode", &mut run.decode_tok_s),
        };
        match *figure {
            None => *figure = Some(middle),
            Some(first)
                if run.chats.is_some() && first.max(middle) < first.min(middle) * SAME_FIGURE =>
            {
                continue;
            }
            Some(_) => {
                return Err(format!(
                    "This gives more than one {name} speed. Keep one, or mark prefill with “pp” and decode with “tg”."
                ));
            }
        }
        if phase == Phase::Decode && low < high {
            run.decode_range = Some([low, high]);
        }
    }
    // llama-bench's names for its tests carry their lengths.
    for test in pattern!(r"\b(pp|tg) ?(\d+)\b").captures_iter(text) {
        let (key, length) = match &test[1] {
            "pp" => (Key::Prompt, &mut run.prompt_tokens),
            _ => (Key::Output, &mut run.output_tokens),
        };
        *length = Some(amounts::length(key, &test[2])?);
        run.timing = crate::evidence::Timing::Tests;
        run.context_tokens.get_or_insert(0.0);
    }
    Ok(())
}

/// A bare "prompt" counts only right before its speed: "with a long prompt I get 40 t/s" is decode.
fn named_before(clause: &str) -> Option<Phase> {
    let labels = pattern!(
        r"\b(?:(pp\d*|prefill\w*|prompt[ _-]?(?:eval|proc|speed|ingest|rate|throughput)\w*|process\w* (?:the |a |my )?prompts?|reads|reading|ingest\w*|(?:prompt|input)[\s:=~]*$)|tg\d*|decod\w*|gen|generat\w*|eval|writes|writing|output)(?:\b|$)"
    );
    Some(if labels.captures_iter(clause).last()?.get(1).is_some() {
        Phase::Prefill
    } else {
        Phase::Decode
    })
}

/// With the length of text that the name takes.
fn named_after(rest: &str) -> Option<(Phase, usize)> {
    let labels = pattern!(
        r"^[\s(\x01]*(?:(?:for|on|in|of|during)\s+(?:the\s+)?)?(?:(pp\d*|prefill\w*|prompt(?:[ _-]?(?:eval|proc)\w*)?|reading|ingest\w*|input|in\s*(?:[,;/]|and\b|$))|tg\d*|decod\w*|gen|generat\w*|eval|writing|output|out)(?:\b|\s|$)"
    );
    let label = labels.captures(rest)?;
    Some((if label.get(1).is_some() { Phase::Prefill } else { Phase::Decode }, label[0].len()))
}

fn ends(first: &str, second: &str) -> Result<[f64; 2], String> {
    let first = super::speed(first)?;
    Ok([first, if second.is_empty() { first } else { super::speed(second)? }])
}
