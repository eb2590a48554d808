//! Where a name is from: a link, a path, a repository or Ollama's library.

use crate::names::{Lexicon, pattern};

/// A name without what surrounds it.
pub struct Address {
    /// A file's name and then its repository's, or just one name.
    pub names: Vec<String>,
    /// Whether a tool or a publisher wrote it.
    pub is_formal: bool,
    pub is_mlx: bool,
    pub tag: Option<Tag>,
}

/// What Ollama's library makes of the name.
pub struct Tag {
    /// The id of the quant that it has, unless the name gives another.
    pub quant: Option<&'static str>,
    /// Whether the name left the size to the library.
    pub is_latest: bool,
}

impl Address {
    pub fn new(text: &str) -> Self {
        let text =
            percent_encoding::percent_decode_str(text).decode_utf8_lossy().to_ascii_lowercase();
        let around = pattern!(
            r"^ollama (run|pull) |^(https?://)?([\w-]+\.)+(co|com|ai|cn)/(models/|library/)?|^library/|[?#].*|/(blob|resolve|tree|snapshots)/[^/]+|-\d{5}-of-\d{5}"
        );
        let text = around.replace(text.trim().trim_matches(['"', '`']), "");
        // The Hub's cache writes a slash as two hyphens.
        let text = text.replace('\\', "/").replace("models--", "").replace("--", "/");
        let steps: Vec<&str> = text.split('/').filter(|step| !step.is_empty()).collect();
        let is_mlx = steps.iter().any(|step| step.starts_with("mlx-"));
        let name = steps.last().copied().unwrap_or_default();
        if let (1, Some((name, tag))) = (steps.len(), in_library(name)) {
            return Self { names: vec![name], is_formal: true, is_mlx, tag: Some(tag) };
        }
        let file = pattern!(r"\.(gguf|safetensors|json|bin|llamafile)$");
        let is_file = file.is_match(name);
        let mut names = vec![file.replace(name, "")];
        if is_file && is_nameless(name) {
            // A split file lies in a folder that is named for its quant.
            let folders = steps.iter().rev().skip(1).take(2);
            let above: Vec<String> =
                folders.map(|folder| format!("{folder} {}", names[0])).collect();
            names.extend(above);
        }
        Self {
            names,
            is_formal: is_file || steps.len() > 1 || name.contains(':'),
            is_mlx,
            tag: None,
        }
    }
}

/// Files that every repository has, which leave the naming to their folder.
fn is_nameless(file: &str) -> bool {
    pattern!(r"^(ggml-)?(model|config)\b|^(ud-|i)?q\d").is_match(file)
}

/// `qwen3:30b` with all that the library leaves unsaid.
fn in_library(name: &str) -> Option<(String, Tag)> {
    let (name, tag) = name.split_once(':').unwrap_or((name, "latest"));
    let mut libraries = Lexicon::bundled().ollama.iter();
    let (library, latest) = libraries.find_map(|it| Some((it, it.latest.get(name)?)))?;
    // `mistral:instruct` and `qwen3:q8_0` have the usual size too.
    let is_latest = pattern!(r"^(latest|instruct|chat|text|code|q\d.*|b?fp?16)$").is_match(tag);
    let tag = if is_latest { format!("{latest}-{tag}") } else { tag.into() };
    let size = tag.split('-').next().unwrap_or_default();
    let unsaid = |key: String| library.unsaid.get(&key).map_or("", String::as_str);
    let (of_name, of_size) = (unsaid(name.into()), unsaid(format!("{name}:{size}")));
    let names_a_quant = crate::names::quant::take(&tag, false).quant.is_some();
    let has_own_file = names_a_quant || tag.contains("mlx");
    let (quant, release) = match crate::names::quant(of_size) {
        Ok(quant) => (Some(quant.id.as_str()), ""),
        Err(_) => (library.quant.as_deref(), if names_a_quant { "" } else { of_size }),
    };
    let tag_of = Tag {
        quant: if has_own_file { None } else { quant },
        is_latest: is_latest && !latest.is_empty(),
    };
    Some((format!("{name} {of_name} {tag} {release}"), tag_of))
}
