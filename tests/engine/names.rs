//! Names give the presets that they mean, or are refused with what they could mean.

use proptest::prelude::*;
use tokenpace::advise::named;
use tokenpace::catalog::{Catalog, Preset};
use tokenpace::import::claim;
use tokenpace::names;
use tokenpace::scenario::{Key, Named, Reading};

use crate::{cli, scenario, setup};

/// A line is a name and then its keys, or `?` and its candidates.
fn check(key: Key, cases: &str) {
    assert!(cases.lines().count() > 50 && cases.lines().all(|line| line.contains(" => ")));
    let mut misses = Vec::new();
    for (name, wanted) in cases.lines().filter_map(|line| line.split_once(" => ")) {
        let found = match Named::read(key, name) {
            Ok(named) => named.changes(key).query(),
            Err(it) => it.candidates.iter().fold("?".to_owned(), |all, id| format!("{all} {id}")),
        };
        if found != wanted {
            misses.push(format!("{name} => {found}"));
        }
    }
    assert!(misses.is_empty(), "\n{}", misses.join("\n"));
}

#[test]
fn models_are_found_by_any_name() {
    check(Key::Model, include_str!("cases/model-names.txt"));
}

#[test]
fn machines_are_found_by_any_name() {
    check(Key::Device, include_str!("cases/machine-names.txt"));
}

/// Whether two queries give the same model or machine, as near as a label can say.
fn is_same(key: Key, found: &str, label: &str) -> bool {
    let is_near = |a: f64, b: f64, share: f64| (a / b - 1.0).abs() <= share;
    let (found, meant) = (setup(found), setup(label));
    let ((model, machine), (own_model, own_machine)) =
        (found.hardware().unwrap(), meant.hardware().unwrap());
    if key == Key::Model {
        // Mistral 7B's first release has a window, and labels take it for the later ones.
        return is_near(model.shape.params, own_model.shape.params, 0.02)
            && is_near(model.kv(4096.0).0, own_model.kv(4096.0).0, 0.02)
            && (!label.contains("quant")
                || is_near(model.weights().0, own_model.weights().0, 0.12));
    }
    let (card, own_card) = (machine.main_card(), own_machine.main_card());
    machine.count() == own_machine.count()
        && is_near(card.bandwidth.0, own_card.bandwidth.0, 0.01)
        && (!label.contains("vram") || card.memory == own_card.memory)
}

/// Real names, with model-labelled targets. One with no target must be refused.
#[test]
fn real_names_are_right_or_refused() {
    let mut rows = csv::Reader::from_reader(&include_bytes!("cases/real-names.csv")[..]);
    let (mut all, mut refused, mut wrong) = (Vec::new(), Vec::new(), Vec::new());
    for row in rows.deserialize() {
        let (key, name, label): (String, String, String) = row.unwrap();
        let key = Key::named(&key).unwrap();
        all.push(key);
        match Named::read(key, &name) {
            Err(_) if label.is_empty() => {}
            Err(_) => refused.push(key),
            Ok(named) if !label.is_empty() && is_same(key, &named.changes(key).query(), &label) => {
            }
            Ok(_) => wrong.push(name),
        }
    }
    // It is labelled as Ollama's 16B, but is also the id of the 236B, and an id must win.
    assert_eq!(wrong, ["deepseek-v2"]);
    for key in [Key::Model, Key::Device] {
        let [all, refused] =
            [&all, &refused].map(|keys| keys.iter().filter(|it| **it == key).count());
        println!("{}: {refused} of {all} are refused", key.name());
        assert!(all > 400 && (refused + wrong.len()) * 50 <= all, "{refused} of {all}");
    }
}

#[test]
fn an_id_with_a_quants_after_it_sets_both() {
    let catalog = Catalog::bundled();
    let each_model = catalog.models.iter().map(|model| (&*model.id, "fp8"));
    let each_quant = catalog.quants.iter().map(|quant| ("qwen3-32b", &*quant.id));
    for (model, quant) in each_model.chain(each_quant) {
        let found = Named::read(Key::Model, &format!("{model}-{quant}"));
        let wanted = format!("model={model}&quant={quant}");
        assert_eq!(found.map(|it| it.changes(Key::Model).query()), Ok(wanted));
    }
}

#[test]
fn every_preset_is_found_by_its_own_names() {
    let catalog = Catalog::bundled();
    for model in &catalog.models {
        let own =
            model.names().into_iter().chain(model.hub.as_deref()).chain(model.ollama.as_deref());
        for name in own {
            assert_eq!(names::model(name).ok().map(|it| &it.model.id), Some(&model.id), "{name}");
        }
    }
    // Release 1.0 took an id with any punctuation, or none.
    for model in catalog.models.iter().filter(|model| model.id != "gemma-3-1b") {
        for mark in ["", "_", " "] {
            let name = model.id.replace(['-', '.'], mark);
            assert_eq!(names::model(&name).ok().map(|it| &it.model.id), Some(&model.id), "{name}");
        }
    }
    for device in &catalog.devices {
        for name in device.names() {
            assert_eq!(
                names::machine(name).map(|it| it.devices[0].id()),
                Ok(device.id()),
                "{name}"
            );
        }
        // With a count before it, a card's id is parsed and not just looked up.
        if device.class.is_card() {
            let two = names::machine(&format!("2x {}", device.id));
            assert_eq!(two.map(|it| (it.devices[0].id(), it.gpus)), Ok((device.id(), Some(2.0))));
        }
    }
}

#[test]
fn the_lexicon_names_only_presets_and_every_pattern_compiles() {
    let lexicon: serde_json::Value =
        serde_json::from_str(include_str!("../../data/names.json")).unwrap();
    let texts =
        |list: &serde_json::Value| -> Vec<String> { serde_json::from_value(list.clone()).unwrap() };
    for product in lexicon["products"].as_array().unwrap() {
        assert!(
            regex_lite::Regex::new(product["pattern"].as_str().unwrap()).unwrap().captures_len()
                <= 2
        );
        assert!(
            texts(&product["devices"])
                .iter()
                .all(|id| Reading::by_ids(&format!("device={id}")).is_some())
        );
    }
    for (id, kin) in lexicon["kin"].as_object().unwrap() {
        for name in texts(kin) {
            assert_eq!(names::model(&name).map(|it| &it.model.id), Ok(id), "{name}");
        }
    }
    for library in lexicon["ollama"].as_array().unwrap() {
        assert!(names::quant(library["quant"].as_str().unwrap()).is_ok());
    }
    for id in texts(&lexicon["popular"]) {
        assert!(
            ["model", "device", "quant"]
                .iter()
                .any(|key| Reading::by_ids(&format!("{key}={id}")).is_some())
        );
    }
}

#[test]
fn a_key_that_is_given_wins_over_what_a_name_brings() {
    let same = |link, ids| assert_eq!(scenario(link), scenario(ids), "{link}");
    same("quant=q8_0&model=llama3:8b", "model=llama-3-8b&quant=q8_0");
    same("model=llama3:8b&quant=q8_0", "model=llama-3-8b&quant=q8_0");
    same("model=llama3:8b&model=phi-4", "model=phi-4");
    same("gpus=4&device=2x+4060ti+8gb", "device=rtx-4060-ti&vram=8&gpus=4");
    same("device=2x+p5.48xlarge", "device=h100-sxm&gpus=16&nodes=2");
    same("device=2x+dgx+spark&nodes=2", "device=dgx-spark&gpus=2&nodes=2");
    assert!(Reading::of("device=p5.48xlarge&nodes=4000").strictly().is_err());
    same("device=p5.48xlarge&nodes=2", "device=h100-sxm&gpus=16&nodes=2");
    same(
        "device=3090+%2B+3060&b.device=3090 + p40",
        "device=rtx-3090,rtx-3060-12gb&b.device=rtx-3090,p40",
    );
    same("draftmodel=llama3.2:1b", "draftmodel=llama-3.2-1b");
}

#[test]
fn a_guess_or_a_fine_tune_says_so() {
    let notices = |link| Reading::of(link).notices.join(" ");
    assert_eq!(notices("model=Qwen/Qwen3-8B&device=NVIDIA+GeForce+RTX+4090"), "");
    assert_eq!(notices("device=a100"), "“a100” is taken to be A100 SXM4 80 GB.");
    assert!(notices("device=mac+mini").contains("is taken to be M4"));
    assert!(notices("model=acme/Qwen3-8B-Poet").contains("fine-tune of Qwen3 8B"));
    assert!(notices("model=deepseek-r1").contains("8B"));
    assert!(notices("model=gemma3").contains("Ollama’s default tag"));
}

#[test]
fn a_link_keeps_the_candidates_of_an_ambiguous_name() {
    let reading = Reading::of("prompt=7&b.device=Apple+M4+Max");
    let [name] = &reading.unresolved[..] else { panic!("{reading:?}") };
    assert_eq!((name.setup, name.key, name.candidates.len()), (1, Key::Device, 2));
    assert_eq!(
        reading.problems[0].to_string(),
        "b.device: “Apple M4 Max” could be m4-max-32c or m4-max-40c"
    );
}

#[test]
fn a_link_of_ids_is_read_the_same_without_the_resolver() {
    for link in ["", "model=deepseek-r1&quant=fp8&device=h200,h20&b.device=&bw=-1&x=1"] {
        let (plain, full) = (Reading::by_ids(link).unwrap(), Reading::of(link));
        assert_eq!(
            (plain.scenario, plain.problems, plain.notices),
            (full.scenario, full.problems, full.notices)
        );
    }
    for link in ["model=qwen3:8b", "b.device=4090", "quant=Q4_K_M", "model=nothing"] {
        assert!(Reading::by_ids(link).is_none(), "{link}");
    }
}

#[test]
fn text_that_is_too_long_is_no_name() {
    for key in [Key::Model, Key::Quant, Key::Device] {
        for piece in ["qwen3 8b ", "3090,", "q4_", "é"] {
            assert!(Named::read(key, &piece.repeat(100_000)).is_err());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn whatever_a_name_gives_reads_back_from_its_link(
        name in "((qwen|llama|gemma|rtx|m4|max|3090|x|b|gb|q4|_k|mlx|bit|é|[0-9]{1,3})[ :/.,+*()-]?){1,7}"
    ) {
        for key in [Key::Model, Key::Quant, Key::Device] {
            if let Ok(named) = Named::read(key, &name) {
                let link = named.changes(key).query();
                prop_assert!(Reading::by_ids(&link).is_some_and(|it| it.problems.is_empty()), "{}", link);
            }
        }
    }
}

#[test]
fn a_sentence_names_its_setup() {
    let named = |text| named::setup_of(&claim::in_sentence(text).unwrap()).query();
    assert_eq!(
        named("I get 41.6 tok/s with qwen3:30b on my 2x 3090"),
        "model=qwen3-30b-a3b-2507&quant=q4_k_m&device=rtx-3090&gpus=2"
    );
    assert_eq!(
        named("Gemma 3 27B at Q8_0 runs at 12 t/s on a Mac mini M4 Pro 64GB."),
        "model=gemma-3-27b&quant=q8_0&device=m4-pro-20c&vram=64"
    );
    assert_eq!(named("prefill is 3090 t/s for 4090 tokens"), "");
}

#[test]
fn the_command_line_lists_presets_and_completes_them() {
    let ids = |args: &[&str]| -> Vec<String> {
        let listed = cli::json(&[&["list"], args].concat());
        listed.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().into()).collect()
    };
    assert_eq!(ids(&["quants"]).len(), Catalog::bundled().quants.len());
    assert_eq!(ids(&["devices", "3090"]), ["rtx-3090", "rtx-3090-ti"]);
    assert_eq!(ids(&["models", "gemma", "31b"]), ["gemma-4-31b"]);
    assert_eq!(ids(&["models", "zzz"]), [""; 0]);
    assert_eq!(cli::text(&["list", "devices", "l40s"]), "l40s  L40S  48 GB, 864 GB/s\n");
    assert!(cli::text(&["completions", "zsh"]).contains("device=rtx-3090"));
}
