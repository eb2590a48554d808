//! A model's name as its family, version, size and other words.

use crate::names::{Match, is_in, number_in, pattern};

/// Words that say nothing of a model's shape: its maker, or how it was tuned.
const NEUTRAL: &str =
    "instruct instruction it chat base pt hf text thinking think reasoning preview
    exp sft dpo rl original latest mtp coding cloud unsloth config model v k m meta google nvidia microsoft openai ibm
    alibaba mistralai ai org zai thudm moonshotai liquidai allenai bytedance tencent baidu";

/// Words that make another model of the same family and version, as `mini` does of `Phi-4`.
const OF_KIND: &str = "nano micro tiny mini small medium large lite air flash pro plus max turbo
    ultra super edge moe mamba hybrid linear omni vl vision multimodal audio ocr tts asr image n h next distill v";

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Word(String),
    Number(String),
    Size(Size),
    /// Billions of active parameters, as in `A3B`.
    Active(f64),
}

/// `8B`, or `8x7B`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub billions: f64,
    pub experts: Option<f64>,
}

/// What follows one mention of a family.
#[derive(Debug, Default)]
pub struct Parts {
    /// A number before the size: `3.1`, `V3`, `K2`.
    pub version: Option<String>,
    /// One after it: `7B-v0.3`.
    pub revision: Option<String>,
    pub sizes: Vec<Size>,
    pub active: Option<f64>,
    /// The words that the family's presets have too, and dates.
    pub words: Vec<String>,
    /// Words of `OF_KIND` in the family's own part of the name, which a preset must share.
    pub kinds: Vec<String>,
    /// Whether it has words that somebody else added.
    pub is_tuned: bool,
}

pub fn tokens(name: &str) -> Vec<Token> {
    // Some hosts write a version's point as a p.
    let name = name.to_ascii_lowercase().replace('_', " ");
    let name = pattern!(r"(\d)p(\d)").replace(&name, "$1.$2");
    let parts = pattern!(r"(?:\b(a)|(\d+)x)?(\d+(?:\.\d+)?) ?([bmt])\b|(\d+(?:\.\d+)?)|[a-z]+");
    let token = |found: Match| {
        let number = |group| number_in(found.group(group)?);
        let Some(count) = number(3) else {
            let text = found.text().to_owned();
            return Some(if found.group(5).is_some() {
                Token::Number(text)
            } else {
                Token::Word(text)
            });
        };
        let billions = match found.group(4)? {
            // No model is so small: this is a context, as in `Instruct-1M`.
            "m" if count < 20.0 => return None,
            "m" => count / 1e3,
            "t" => count * 1e3,
            _ => count,
        };
        Some(match found.group(1) {
            Some(_) => Token::Active(billions),
            None => Token::Size(Size { billions, experts: number(2) }),
        })
    };
    parts.all(&name).into_iter().filter_map(token).collect()
}

pub(crate) fn is_neutral(word: &str) -> bool {
    is_in(NEUTRAL, word)
}

/// `2507`, or the month of `08-2024`.
fn is_date(number: &str) -> bool {
    !number.contains('.') && (number.len() >= 4 || (number.len() == 2 && number.starts_with('0')))
}

impl Parts {
    /// Reads the tokens after a family's name. `is_known` tells the words of that family's presets.
    pub fn new(tokens: &[Token], is_known: impl Fn(&str) -> bool) -> Self {
        let mut parts = Self::default();
        for (place, token) in tokens.iter().enumerate() {
            let before = place.checked_sub(1).map(|place| &tokens[place]);
            let is_own_part = parts.sizes.is_empty() && !parts.is_tuned;
            match token {
                Token::Size(size) => parts.sizes.push(*size),
                Token::Active(billions) => parts.active = Some(*billions),
                Token::Number(date) if is_date(date) => {
                    parts.words.push(date.clone());
                }
                Token::Number(number) if is_own_part => parts.add_version(number, before),
                Token::Number(number) if before == Some(&Token::Word("v".into())) => {
                    parts.revision.get_or_insert(number.clone());
                }
                Token::Number(_) => {}
                // `V3` is a version, and `4.5V` has vision.
                Token::Word(word)
                    if word.len() == 1
                        && is_neutral(word)
                        && matches!(tokens.get(place + 1), Some(Token::Number(_))) => {}
                Token::Word(word) if is_own_part && is_in(OF_KIND, word) => {
                    parts.kinds.push(word.clone());
                    parts.words.push(word.clone());
                }
                Token::Word(word) if is_neutral(word) => {}
                Token::Word(word) if is_known(word) => parts.words.push(word.clone()),
                Token::Word(_) => parts.is_tuned = true,
            }
        }
        parts
    }

    /// `3_1` and `3-1` are 3.1, and `3.0` is 3.
    fn add_version(&mut self, number: &str, before: Option<&Token>) {
        let version = match (&self.version, before) {
            (None, _) => number.into(),
            (Some(whole), Some(Token::Number(last)))
                if whole == last && whole.len() == 1 && number.len() == 1 =>
            {
                format!("{whole}.{number}")
            }
            _ => return,
        };
        self.version = Some(version.strip_suffix(".0").unwrap_or(&version).into());
    }
}
