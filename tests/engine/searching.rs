//! Finding hardware and models, and picking presets.

use tokenpace::advise::{find, presets};
use tokenpace::catalog::Catalog;
use tokenpace::estimate::Estimate;
use tokenpace::report::Table;
use tokenpace::scenario::Key;
use tokenpace::setup::Setup;

use crate::{scenario, settings};

fn first_cells(table: &Table) -> Vec<&str> {
    table.rows.iter().map(|row| row.cells[0].as_str()).collect()
}

#[test]
fn each_found_setup_meets_the_targets() {
    let asked = settings(
        "model=gpt-oss-120b&mindecode=25&maxttft=8&batch=2&vendor=nvidia&sort=decode&ram=128",
    );
    let found = find::hardware(&asked, &Catalog::bundled().devices);
    let tried = |table: &Table| -> Vec<Estimate> {
        table
            .rows
            .iter()
            .map(|row| {
                Estimate::of(&Setup::new(&asked.changed(row.choice.as_ref().unwrap())).unwrap())
            })
            .collect()
    };
    let meets = |estimate: &Estimate| {
        estimate.fits() == Some(true)
            && estimate.writing.unwrap().speed.0 >= 25.0
            && estimate.first_token.unwrap().0 <= 8.0
    };
    assert!(
        tried(&found.matches).iter().all(meets) && !tried(&found.near_misses).iter().any(meets)
    );
    assert!(tried(&found.matches).is_sorted_by_key(|estimate| -estimate.writing.unwrap().speed.0));
    let names = first_cells(&found.matches);
    assert!(
        names.contains(&"3 × RTX 3090")
            && names.contains(&"DGX Spark (GB10)")
            && !names.iter().any(|name| name.starts_with("M4"))
    );
    assert!(!found.near_misses.rows.is_empty());
}

#[test]
fn a_search_offers_experts_in_ram() {
    let found = find::hardware(&settings("model=gpt-oss-120b"), &Catalog::bundled().devices);
    assert!(first_cells(&found.matches).contains(&"RTX 5090, experts in RAM"));
}

#[test]
fn a_search_leads_with_what_people_can_buy() {
    let found =
        find::hardware(&settings("model=qwen3-32b&quant=q8_0"), &Catalog::bundled().devices);
    let place = |name| first_cells(&found.matches).iter().position(|cell| *cell == name).unwrap();
    assert!(["RTX 6000 Ada", "2 × RTX 4090", "H200 NVL", "3 × RTX 5080"].map(place).is_sorted());
}

#[test]
fn a_search_makes_room_for_the_last_turn() {
    let has_one_3090 = |turns| {
        let asked = settings(&format!("model=qwen3-32b&mindecode=1&turns={turns}"));
        first_cells(&find::hardware(&asked, &Catalog::bundled().devices).matches)
            .contains(&"RTX 3090")
    };
    assert_eq!([1, 20].map(has_one_3090), [true, false]);
}

#[test]
fn a_machine_gets_each_model_in_its_best_quant() {
    let found = find::models(&settings("device=rtx-3060-12gb"), &Catalog::bundled().models);
    let names = first_cells(&found.matches);
    assert!(
        names.contains(&"Llama 3.1 8B Q8_0")
            && names.contains(&"Qwen3 14B Q6_K")
            && !names.iter().any(|name| name.contains("70B")),
        "{names:?}"
    );
}

#[test]
fn a_hopeless_search_still_shows_the_nearest() {
    let found = find::hardware(&settings("mindecode=5000"), &Catalog::bundled().devices);
    assert_eq!([found.matches.rows.len(), found.near_misses.rows.len()], [0, 5]);
}

/// The setup that the first offer for this text leads to.
fn picked(query: &str, key: Key, text: &str) -> String {
    let from = scenario(query).pinned();
    let offer = &presets::offers(key, text, &from.first)[0];
    from.changed(0, &offer.changes).setup(0).unwrap().describe()
}

#[test]
fn a_typed_machine_may_have_a_size_or_a_count() {
    for (text, machine) in [
        ("mac studio 64", "64 GB with"),
        ("m4 max 32", "M4 Max (32-core GPU)"),
        ("2x3090", "2 × RTX 3090 with"),
        ("3090 x2", "2 × RTX 3090 with"),
        ("dual rtx 4090", "2 × RTX 4090 with"),
    ] {
        let setup = picked("", Key::Device, text);
        assert!(setup.contains(machine), "{text}: {setup}");
    }
}

#[test]
fn a_count_of_cards_does_not_multiply_a_mac() {
    assert!(picked("gpus=2", Key::Device, "rtx 4090").contains("2 × "));
    assert!(!picked("gpus=2", Key::Device, "mac studio 64").contains("2 × "));
}

#[test]
fn a_new_model_keeps_only_a_quant_that_was_chosen() {
    assert!(picked("", Key::Model, "gpt-oss-20b").contains("MXFP4"));
    assert!(picked("model=gpt-oss-20b", Key::Model, "phi-4").contains("Q4_K_M"));
    assert!(picked("quant=q8_0", Key::Model, "phi-4").contains("Q8_0"));
}

#[test]
fn a_card_beside_a_mac_gets_a_runtime_and_a_quant_of_its_own() {
    let mut race = scenario("model=phi-4&device=m4-max-40c&runtime=mlx").pinned();
    race.others.push(presets::rivals("rtx 3090", &race.first).remove(0).changes);
    assert!(race.setup(1).unwrap().describe().ends_with("Q4_K_M on RTX 3090 with llama.cpp"));
}
