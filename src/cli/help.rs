//! The keys, for `--help` and for the reference page.

use tokenpace::advise::{Row, Table};
use tokenpace::scenario::kind::{Kind, MAX_TEXT_CHARS};
use tokenpace::scenario::{FIELDS, Field, Key};

pub const EXAMPLES: &str = "Examples:
  tokenpace model=llama-3.1-8b device=rtx-4090 prompt=32k
  tokenpace model=qwen3-32b device=rtx-3090 b.device='strix halo'
  tokenpace view=find model=gpt-oss-120b mindecode=30
  tokenpace view=serve model=llama-3.3-70b rate=5 maxttft=2
  tokenpace --json --model-file config.json context=32k
  tokenpace log timings.txt device=rtx-3090";

pub fn keys() -> String {
    let line = |field: &Field| {
        format!("  {:<12} {}. {} ({})", field.name, field.label, field.hint, takes(field))
    };
    format!("{EXAMPLES}\n\nKeys:\n{}", FIELDS.iter().map(line).collect::<Vec<_>>().join("\n"))
}

pub fn reference() -> String {
    let row = |field: &Field| {
        Row::new(vec![field.name.into(), field.label.into(), field.hint.into(), takes(field)])
    };
    Table::new("Keys", &["Key", "Field", "Meaning", "Takes"], FIELDS.iter().map(row).collect())
        .markdown()
}

fn takes(field: &Field) -> String {
    if let Some((unit, low, high)) = field.kind.scale() {
        return format!("{} to {} {}", field.kind.show(low), field.kind.show(high), unit.symbol)
            .trim_end()
            .into();
    }
    match field.kind {
        Kind::Choice(choices) => {
            choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ")
        }
        Kind::Text => format!("up to {MAX_TEXT_CHARS} characters"),
        Kind::Shape => "what an import writes".into(),
        Kind::Bandwidths => "numbers".into(),
        Kind::Prices if field.key == Key::Rents => {
            "`device:GB:dollars` parted by commas, as in `h100-sxm:80:2.50`".into()
        }
        Kind::Prices => "`device:GB:dollars` parted by commas, as in `rtx-3090:24:900`".into(),
        Kind::Keys => "KEY, KEY:LOW..HIGH or KEY:A:B:C, parted by commas, or none".into(),
        _ => "a preset’s id, name or alias".into(),
    }
}
