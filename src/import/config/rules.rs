//! Lists of module names, globs and `re:` patterns, each with the bits that it gives a module.

use std::collections::BTreeMap;

use regex_lite::{Regex, RegexBuilder};

/// Every pattern is tried on every module, so only they need a limit. Names are looked up.
const MAX_MATCHES: usize = 100_000;
const MAX_PATTERNS: usize = 256;
const MAX_PATTERN_BYTES: usize = 8 << 10;

/// What checkpoints call a module, and what the tally calls it.
const SYNONYMS: [(&str, &str); 10] = [
    ("language_model\\.", ""),
    ("language_model.", ""),
    ("backbone", "model"),
    ("block_sparse_moe", "mlp"),
    ("feed_forward", "mlp"),
    ("switch_mlp", "experts.0"),
    ("in_proj_qkvz", "in_proj_qkv"),
    ("shared_mlp", "shared_expert"),
    ("shared_experts", "shared_expert"),
    ("shared_expert", "shared_experts"),
];

#[derive(Default)]
pub struct Rules {
    names: BTreeMap<String, f64>,
    patterns: Vec<(Regex, f64)>,
    tried: usize,
}

impl Rules {
    pub fn add(&mut self, rule: &str, bits: f64) {
        let rule = SYNONYMS.iter().fold(rule.to_owned(), |rule, (from, to)| rule.replace(from, to));
        let name = rule.trim_matches(['*', '.']);
        if let Some(pattern) = rule.strip_prefix("re:") {
            self.add_pattern(&format!("^(?:{pattern})"), bits);
        } else if name.contains('*') {
            let parts: Vec<String> = name.split('*').map(regex_lite::escape).collect();
            self.add_pattern(&format!(r"\b{}\b", parts.join(".*")), bits);
        } else {
            self.names.insert(name.trim_end_matches(".weight").to_owned(), bits);
        }
    }

    fn add_pattern(&mut self, pattern: &str, bits: f64) {
        self.tried += 1;
        if self.tried <= MAX_PATTERNS && pattern.len() <= MAX_PATTERN_BYTES {
            let regex = RegexBuilder::new(pattern).size_limit(MAX_PATTERN_BYTES).build();
            self.patterns.extend(regex.ok().map(|regex| (regex, bits)));
        }
    }

    /// Keeps as many patterns as can be tried on so many `modules`. Returns how many are unread:
    /// too many, too long, or in a syntax that only Python knows.
    pub fn limit_for(&mut self, modules: usize) -> usize {
        self.patterns.truncate(MAX_MATCHES / modules.max(1));
        self.tried - self.patterns.len()
    }

    pub fn bits(&self, module: &str) -> Option<f64> {
        let matched = || self.patterns.iter().find(|(pattern, _)| pattern.is_match(module));
        self.named(module).or_else(|| matched().map(|(_, bits)| *bits))
    }

    /// A name may be any run of a module's dotted parts: `gate` is the router, not `gate_proj`.
    fn named(&self, module: &str) -> Option<f64> {
        let dots = || module.match_indices('.').map(|(at, _)| at);
        let mut starts = std::iter::once(0).chain(dots().map(|at| at + 1));
        starts.find_map(|start| {
            let ends = std::iter::once(module.len()).chain(dots().filter(|&end| end > start));
            ends.map(|end| &module[start..end]).find_map(|name| self.names.get(name).copied())
        })
    }
}
