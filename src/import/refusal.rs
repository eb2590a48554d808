//! Why a file, a paste or a link was not read.

use serde_json::Value;

use super::text::excerpt;

/// The cause of a refusal. Its `Display` is written for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("There is nothing to read: the input is empty.")]
    Empty,
    #[error("This is too large to be {what}: the limit is {mebibytes} MiB.")]
    TooLarge { what: &'static str, mebibytes: usize },
    #[error("This is {found}, not {wanted}.")]
    WrongKind { found: &'static str, wanted: &'static str },
    #[error(
        "This is a Git LFS pointer, not the file that it stands for. Download the file itself."
    )]
    LfsPointer,

    #[error("The JSON is cut short: it ends before its brackets close.")]
    JsonCutShort,
    #[error("The JSON is nested too deeply: the limit is 127 levels.")]
    JsonTooDeep,
    #[error("This is not valid JSON: {0}.")]
    JsonInvalid(String),

    #[error("The file is of format version {0}, which only a newer tokenpace can read.")]
    NewerFormat(u64),

    #[error("The file has no `{0}`, which is needed to work out the model's shape.")]
    MissingKey(String),
    #[error("`{key}` must be {wanted}, not {found}.")]
    BadValue { key: String, wanted: &'static str, found: String },
    #[error("The file claims {claimed} {what}, but the limit is {limit}.")]
    TooMany { what: &'static str, claimed: u64, limit: u64 },
    #[error("The file describes {0}, which cannot be estimated here.")]
    Unsupported(String),
    #[error("No real model has this shape: {0}.")]
    Impossible(String),

    #[error("This is not a GGUF file: it does not begin with \"GGUF\".")]
    NotGguf,
    #[error("This GGUF file is of version {0}. Only little-endian versions 2 and 3 can be read.")]
    GgufVersion(u32),
    #[error("The GGUF file is cut short: it ends after {0} bytes, inside its header.")]
    GgufCutShort(u64),
    #[error("The GGUF header is damaged: {0}.")]
    GgufDamaged(String),
    #[error(
        "This is a projector (mmproj): the part that lets a model see or hear, and not the language \
         model. Choose the larger GGUF file beside it."
    )]
    Projector,
    #[error("The model is split into {count} shards. Missing: {missing}. Choose them all at once.")]
    ShardsMissing { count: usize, missing: String },
    #[error("Shard {0} was given twice.")]
    ShardRepeated(usize),
    #[error("These files are not the shards of one model: {0}.")]
    ShardsMismatched(&'static str),

    #[error(
        "No timings were found. Paste the output of llama.cpp, Ollama, LM Studio, KoboldCpp, MLX, \
         vLLM, SGLang, TabbyAPI or text-generation-webui, or type a speed such as 41.6 tok/s."
    )]
    NoTimings,
    #[error("{0}")]
    BadClaim(String),

    #[error("This is not a Hugging Face model: {0}. Type owner/name, or paste the model's link.")]
    NotALocation(&'static str),
    #[error("This repository has no config.json or GGUF model to read. {DROP}")]
    NoModelFile,
    #[error("This repository has no GGUF file for {tag}. It has {available}. {DROP}")]
    NoSuchQuant { tag: String, available: String },
    #[error("Hugging Face sent a list of files that could not be read. {DROP}")]
    BadListing,
    #[error(
        "This model is gated: Hugging Face gives it only to those who accept its terms. {DROP}"
    )]
    Gated,
    #[error("This model does not exist on Hugging Face, or is private. Check the name. {DROP}")]
    MissingOrPrivate,
    #[error("The repository does not have that file. {DROP}")]
    NoSuchFile,
    #[error("The repository does not have that branch or revision. {DROP}")]
    NoSuchRevision,
    #[error("Hugging Face has disabled this repository or denies access to it. {DROP}")]
    Forbidden,
    #[error("Hugging Face has had too many requests from you. Wait five minutes. {DROP}")]
    RateLimited,
    #[error("Hugging Face answered with error {0}. Try again later. {DROP}")]
    HubStatus(u16),
    #[error("Hugging Face could not be reached: you may be offline, or it is blocked. {DROP}")]
    Offline,
    #[error("Hugging Face has sent nothing for {0} seconds. {DROP}")]
    TimedOut(u64),
    #[error("The server ignored the range asked for and began to send the whole file. {DROP}")]
    RangeIgnored,
}

const DROP: &str = "If you have the file, drop it here instead.";

pub fn bad_value(key: &str, wanted: &'static str, found: &Value) -> Refusal {
    Refusal::BadValue { key: key.into(), wanted, found: excerpt(&found.to_string()) }
}
