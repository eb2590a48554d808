//! What the name of a model's file says about it.

/// A file's name without its folders, its `.gguf` or its shard number.
pub fn stem(path: &str) -> &str {
    let path = shard(path).map_or(path, |shard| shard.before);
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    without_gguf(name).unwrap_or(name)
}

pub fn is_gguf(path: &str) -> bool {
    without_gguf(path).is_some()
}

fn without_gguf(path: &str) -> Option<&str> {
    let (before, extension) = path.rsplit_once('.')?;
    extension.eq_ignore_ascii_case("gguf").then_some(before)
}

/// A path that ends like `-00001-of-00003.gguf`.
pub struct Shard<'a> {
    pub before: &'a str,
    pub count: usize,
    pub extension: &'a str,
}

pub fn shard(path: &str) -> Option<Shard<'_>> {
    let name = without_gguf(path)?;
    let (numbered, count) = name.rsplit_once("-of-")?;
    let (before, number) = numbered.rsplit_once('-')?;
    if number.len() != 5 || count.len() != 5 {
        return None;
    }
    let (number, count): (usize, usize) = (number.parse().ok()?, count.parse().ok()?);
    (1..=count).contains(&number).then(|| Shard { before, count, extension: &path[name.len()..] })
}

/// Parts `Qwen3-8B-Q4_K_M` into the model and the quant, in capitals.
pub fn model_and_quant(name: &str) -> (&str, Option<String>) {
    const SEPARATORS: [char; 5] = ['-', '.', '_', ' ', ':'];
    let starts = name.match_indices(SEPARATORS).map(|(at, _)| at + 1);
    for start in std::iter::once(0).chain(starts) {
        let word = name[start..].split(['-', '.', ' ']).next().unwrap_or_default().to_uppercase();
        if is_quant(&word) {
            let model = name[..start].trim_end_matches(SEPARATORS);
            return (model.trim_end_matches("-UD"), Some(word));
        }
    }
    (name, None)
}

fn is_quant(word: &str) -> bool {
    let after_q = word.strip_prefix(['I', 'T']).unwrap_or(word).strip_prefix('Q');
    after_q.is_some_and(|rest| matches!(rest.as_bytes(), [b'1'..=b'8', b'_', _, ..]))
        || ["F16", "FP16", "BF16", "F32", "MXFP4", "MXFP4_MOE", "NVFP4"].contains(&word)
}
