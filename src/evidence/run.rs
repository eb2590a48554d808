//! A timing that somebody brings, as a log or a claim gives it.

use serde::Serialize;

use crate::print::{count, counted, list, round_to};
use crate::scenario::{Key, number};

/// One timed run. Whatever the log does not say is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Run {
    /// The program that printed it, such as "llama-bench".
    pub tool: String,
    /// Tokens really read, so without cached ones, over the time spent reading them.
    pub prefill_tok_s: Option<f64>,
    /// The decode speed of all `chats` together.
    pub decode_tok_s: Option<f64>,
    /// The least and the most of that, where a claim gives a range. `decode_tok_s` is its middle.
    pub decode_range: Option<[f64; 2]>,
    /// Tokens read for one chat, without cached ones.
    pub prompt_tokens: Option<f64>,
    /// Tokens written for one chat.
    pub output_tokens: Option<f64>,
    /// Tokens that were already in the chat: a benchmark's depth, or a cached prefix.
    pub context_tokens: Option<f64>,
    /// Chats served at once.
    pub chats: Option<f64>,
    /// What the log says of the setup, as link keys with their text, such as `("quant", "Q4_K_M")`.
    /// A model or a device is named as the log names it.
    pub setup: Vec<(String, String)>,
    pub file: Option<String>,
    pub version: Option<String>,
    pub date: Option<String>,
    /// What the clock covered, such as "the model's own passes, without loading or sampling".
    pub clock: Option<String>,
    pub timing: Timing,
    /// Whether any of the prompt came from a cache.
    pub cached: Option<bool>,
    /// Whether speculative decoding was on.
    pub speculation: Option<bool>,
    /// What a serving benchmark says of its load and its latencies.
    pub stream: Option<Stream>,
    /// Sentences for the user about what may mislead in these figures.
    pub notes: Vec<String>,
}

/// A benchmark's stream of requests, as its client saw it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stream {
    /// The requests a second that were sent, and the most that were let in flight.
    pub rate: Option<f64>,
    pub most_chats: Option<f64>,
    pub requests: Option<f64>,
    /// The requests that were finished in a second.
    pub served_rate: Option<f64>,
    pub ttft_s: Option<f64>,
    pub ttft_p99_s: Option<f64>,
    pub tpot_s: Option<f64>,
    pub tpot_p99_s: Option<f64>,
}

/// What a run's speeds are speeds of, which decides what they are compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Timing {
    /// The two phases of one request, each by its own clock.
    #[default]
    Apart,
    /// Each phase in a test of its own, so that decode has no prompt behind it.
    Tests,
    /// A stream of requests, whose prefills interrupt the others' decode.
    Serving,
    /// The reply's tokens over the time of both phases.
    Blended,
    /// An average over a time in which the server was partly idle, or did both phases.
    Interval,
}

impl Run {
    /// The figures that a user can correct, each under the key that reads such a number.
    pub const FIGURES: [(Key, &str); 6] = [
        (Key::Decode, "Decode"),
        (Key::Prefill, "Prefill"),
        (Key::Batch, "Chats at once"),
        (Key::Prompt, "Prompt"),
        (Key::Output, "Reply"),
        (Key::Context, "Context"),
    ];

    /// Whether somebody typed it, and no program printed it.
    pub fn is_claim(&self) -> bool {
        self.tool.is_empty()
    }

    pub fn figure(&self, key: Key) -> Option<f64> {
        match key {
            Key::Decode => self.decode_tok_s,
            Key::Prefill => self.prefill_tok_s,
            Key::Batch => self.chats,
            Key::Prompt => self.prompt_tokens,
            Key::Output => self.output_tokens,
            Key::Context => self.context_tokens,
            _ => None,
        }
    }

    /// Replaces one of the `FIGURES` by what was typed. Empty text makes it unknown.
    pub fn correct(&mut self, key: Key, text: &str) -> Result<(), String> {
        let typed = (!text.trim().is_empty()).then(|| number::read(text, key.field().kind));
        let value = typed.transpose()?;
        match key {
            Key::Decode => (self.decode_tok_s, self.decode_range) = (value, None),
            Key::Prefill => self.prefill_tok_s = value,
            Key::Batch => self.chats = value,
            Key::Prompt => self.prompt_tokens = value,
            Key::Output => self.output_tokens = value,
            Key::Context => self.context_tokens = value,
            _ => return Err("is not a figure of a run".into()),
        }
        Ok(())
    }

    /// What the text says of its setup under this key, in its own words.
    pub fn says(&self, key: Key) -> Option<&str> {
        self.setup.iter().find(|(name, _)| name == key.name()).map(|(_, text)| text.as_str())
    }

    /// How it was read: "prefill of 512 tokens at 2,400 tok/s and decode at 95 tok/s for one chat".
    pub fn describe(&self) -> String {
        let phase = |name: &str, tokens: Option<f64>, speed: String| match tokens {
            Some(tokens) => format!("{name} of {} at {speed} tok/s", counted(tokens, "token")),
            None => format!("{name} at {speed} tok/s"),
        };
        let prefill =
            self.prefill_tok_s.map(|it| phase("prefill", self.prompt_tokens, measured(it)));
        let decode = self.decode_tok_s.map(|total| {
            let speed = self.decode_range.map_or(measured(total), |it| it.map(measured).join("–"));
            phase("decode", self.output_tokens, speed)
        });
        let mut phases = list(&prefill.into_iter().chain(decode).collect::<Vec<_>>());
        if let Some(context @ 1.0..) = self.context_tokens {
            phases = format!("{phases}, at a context of {}", count(context));
        }
        match self.chats {
            Some(chats @ 2.0..) => format!("{phases}, in total over {}", counted(chats, "chat")),
            _ if self.timing == Timing::Interval => phases,
            _ => format!("{phases}, for one chat"),
        }
    }
}

/// A measured speed, to the three figures that a second run might repeat.
pub(crate) fn measured(speed: f64) -> String {
    count(round_to(speed, 3))
}
