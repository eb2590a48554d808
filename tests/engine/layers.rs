//! Each part of `src/` uses only those before it.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

#[rustfmt::skip]
const LAYERS: [&str; 16] = [
    "units", "ranking", "print", "table", "stored", "catalog", "names", "scenario", "setup", "estimate",
    "evidence", "advise", "answer", "import", "bundled", "released",
];
/// What a shell would need in order to decide for itself.
const DECISIONS: [&str; 7] =
    ["Estimate::", "Memory::new", "Jobs::", "fixes::all", ".fits()", ".refusal()", "report::"];

fn sources(name: &str) -> Vec<(PathBuf, String)> {
    fn gather(path: &Path) -> Vec<PathBuf> {
        let Ok(entries) = fs::read_dir(path) else { return vec![path.into()] };
        entries.flat_map(|entry| gather(&entry.unwrap().path())).collect()
    }
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(name);
    let root = if folder.is_dir() { folder } else { folder.with_extension("rs") };
    let read = |path: PathBuf| (path.clone(), fs::read_to_string(path).unwrap());
    gather(&root).into_iter().map(read).collect()
}

#[test]
fn no_layer_uses_a_later_one() {
    let paths = Regex::new(r"(pub use )?crate::(\{[^;]*|\w+)").unwrap();
    for (place, layer) in LAYERS.iter().enumerate() {
        for (file, text) in sources(layer) {
            for found in paths.captures_iter(&text) {
                // A path of 1.0 stays where it was, as a re-export and nothing more.
                let is_kept_path = found.get(1).is_some() && &found[2] == "released";
                let mut words = found[2].split(|c: char| !c.is_alphanumeric());
                let is_later =
                    words.any(|word| word == "report" || LAYERS[place + 1..].contains(&word));
                assert!(is_kept_path || !is_later, "{} uses {}", file.display(), &found[0]);
            }
        }
    }
}

#[test]
fn every_module_has_its_layer() {
    let [(_, library)] = &sources("lib")[..] else { panic!("one file") };
    for module in Regex::new(r"mod (\w+);").unwrap().captures_iter(library) {
        assert!(LAYERS.contains(&&module[1]), "{} has no layer", &module[1]);
    }
}

#[test]
fn the_shells_decide_nothing() {
    for (file, text) in ["cli", "site"].into_iter().flat_map(sources) {
        for decision in DECISIONS {
            assert!(!text.contains(decision), "{} has {decision}", file.display());
        }
    }
}
