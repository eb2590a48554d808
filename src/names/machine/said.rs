//! One machine's name, with its count, memory and cores taken out.

use crate::names::{Pattern, number_in, pattern};

#[derive(Debug, Default)]
pub struct Said {
    /// Small letters and digits, with spaces between the words.
    pub name: String,
    pub count: Option<f64>,
    pub memory_gb: Option<f64>,
    /// Whether that memory is called RAM, and so is not a card's.
    pub is_system_ram: bool,
    /// A chip's GPU cores, or RAM's channels.
    pub width: Option<f64>,
}

/// The name without what drivers and browsers print around it.
pub fn unwrapped(text: &str) -> String {
    // A link reads the plus of "3090 + 3060" as a third space.
    let text = text.to_ascii_lowercase().replace("   ", " + ");
    let plain = |c| match c {
        '×' => 'x',
        '‑' | '–' => '-',
        '”' => '"',
        '®' | '™' | '\u{a0}' => ' ',
        other => other,
    };
    let text: String = text.chars().map(plain).collect();
    let noise = pattern!(concat!(
        r"^angle \([^,]*,|angle metal renderer:|^(ggml_\w+: *)?(device|gpu)? ?\d+ ?[:=]",
        r"|, (compute capability|gfx\d|vmm|unspecified|opengl|d3d|vulkan).*|\| uma:.*|\(uuid:.*",
        r"|direct3d.*|opengl engine|/pcie/sse2|\((tm|r|nvidia)\)|vulkan [\d.]+",
        r"|\((radv|nvk|radeonsi|amd |mesa|intel |\w{3} gt\d)[^)]*\)|@ ?[\d.]+ ?ghz",
        r"|(ventus|shadow|inspire) [23]x|(gaming|suprim) x\b|rev [\d.]+|\d+ ?[gt]b (ssd|storage)",
        r"|\d+[ -]cores? (cpu|processor)|\b1[3-6](\x22|[ -]?inch)",
    ));
    // Firefox names a card of the same class, and not the one that is there.
    if text.contains("or similar") {
        return String::new();
    }
    // An Arc's driver prints how much of the RAM it may borrow.
    let text = pattern!(r"(140[tv]|130[tv])( gpu)? \(\d+gb\)").replace(&text, "$1");
    // A GH200's driver prints its CPU's memory.
    let text = text.replace("gh200 480gb", "gh200");
    noise.replace(&text, " ").trim().into()
}

/// The names in a list such as "3090 + 3060". Commas inside brackets do not part it.
pub fn listed(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut start = 0;
    for found in pattern!(r"\([^)]*\)|(,|;|&| and | \+ ?|\+\b)").all(text) {
        if found.any_group().is_some() {
            let separator = found.range();
            names.push(text[start..separator.start].trim());
            start = separator.end;
        }
    }
    names.push(text[start..].trim());
    names
}

impl Said {
    pub fn last_number(&self) -> Option<f64> {
        number_in(self.name.rsplit_once(' ')?.1)
    }

    pub fn new(text: &str) -> Self {
        let mut text = text.replace('_', " ");
        text = pattern!(r"(ti|xt|max|pro)(\d+ ?gi?b)").replace(&text, "$1 $2");
        text = pattern!(r"(\d{4})(x\d)$").replace(&text, "$1 $2");
        text = pattern!(r"^(\d) (.*\d{4}s)$").replace(&text, "$1x $2");
        let is_system_ram = pattern!(r"\d ?gb? (of |system )*(ram|ddr)").is_match(&text);
        let counts = pattern!(
            r"^(\d{1,3}) ?[x*]|^(dual|two|triple|three|quad|four) |(?: x| ?\*) ?(\d{1,2})$| (\d)x$"
        );
        // A phone's or a mini PC's X2 is its name.
        let is_product = pattern!(r"(evo|snapdragon|adreno|ai|poco|pcie)[ -]x").is_match(&text);
        let mut count = if is_product { None } else { take(&mut text, counts) };
        let megabytes = take(&mut text, pattern!(r"\b(\d{4,6}) ?mi?b\b"));
        let terabytes = take(&mut text, pattern!(r"\b(\d) ?tb\b"));
        let gigabytes = take(&mut text, pattern!(r"\b(\d{1,4}) ?(?:gi?b|gigs?)\b| (\d{1,3})g\b"));
        let is_ram = text.contains("ddr");
        let width = pattern!(r"\b(\d{1,2}|single|dual|quad)[ -]?(?:cores?|c|channels?|ch)\b");
        // In "2x32GB DDR5" the count is of modules.
        let modules = if is_ram { count.take() } else { None };
        // Other terabytes are those of a disk.
        let terabytes = if is_ram { terabytes } else { None };
        let memory_gb = gigabytes
            .or(megabytes.map(|mb| (mb / 1024.0).round()))
            .or(terabytes.map(|tb| tb * 1024.0));
        Self {
            count,
            memory_gb: memory_gb.map(|gb| gb * modules.unwrap_or(1.0)),
            is_system_ram,
            width: take(&mut text, width),
            name: pattern!(r"[^a-z\d]+").replace(&text, " ").trim().into(),
        }
    }
}

/// Cuts a number out of the text, with its unit.
fn take(text: &mut String, pattern: &Pattern) -> Option<f64> {
    let found = pattern.first(text)?;
    let value = match found.any_group()? {
        "single" => 1.0,
        "dual" | "two" => 2.0,
        "triple" | "three" => 3.0,
        "quad" | "four" => 4.0,
        digits => number_in(digits)?,
    };
    *text = format!("{} {}", &text[..found.range().start], &text[found.range().end..]);
    Some(value)
}
