//! What the searches recommend to an owner and to a buyer, and the prices behind that.

use tokenpace::advise::prices::Product;
use tokenpace::advise::{Row, Table};
use tokenpace::answer::Answer;
use tokenpace::answer::finding::{Finding, Guess, Pick};
use tokenpace::catalog::{Catalog, Quote};
use tokenpace::scenario::{Changes, Key, Named, Reading};

use crate::{answer, assert_near, json, scenario, settings};

const AGENT: &str = "context=10k&prompt=1500&output=300&turns=12";

fn finding(query: &str) -> Finding {
    answer(query).finding().unwrap()
}

/// The calculator's answer, once a row of the search is opened.
fn opened(query: &str, changes: &Changes) -> Answer {
    Answer::of(&scenario(query).pinned().changed(0, changes)).unwrap()
}

fn figure(pick: &Pick, field: &str) -> f64 {
    serde_json::to_value(pick).unwrap()[field].as_f64().unwrap()
}

fn row<'a>(table: &'a Table, name: &str) -> Option<&'a Row> {
    table.rows.iter().find(|row| row.cells[0] == name)
}

fn value(table: &Table, row: &Row, column: &str) -> f64 {
    row.value(table.columns.iter().position(|name| *name == column).unwrap()).unwrap().value
}

#[test]
fn each_pick_runs_as_promised_with_a_command_to_paste() {
    for machine in [
        "device=m2-10c&vram=16&runtime=ollama",
        "device=rtx-3060-12gb",
        "device=rtx-4060-laptop&ram=32",
        "device=m4-max-40c&vram=64&runtime=mlx",
        "device=h100-sxm&runtime=vllm",
    ] {
        let query = format!("view=models&{machine}");
        let picks = finding(&query).picks;
        let roles: String = picks.iter().map(|pick| pick.role.to_lowercase()).collect();
        for role in ["largest", "long context", "quickest"] {
            assert_eq!(roles.matches(role).count(), 1, "{machine}: {roles}");
        }
        for pick in &picks {
            let answer = opened(&query, &pick.changes);
            let decode = answer.first().estimate().writing.unwrap().speed.0;
            assert_eq!(answer.first().obstacle(), None, "{}", pick.name);
            assert_near(figure(pick, "decode_tok_s"), decode, 1e-9);
            assert!(decode >= 20.0 && figure(pick, "max_context") >= 8192.0, "{}", pick.name);
            assert_eq!(pick.command, answer.first().command());
            assert!(!pick.command.as_ref().unwrap().contains("MODEL"), "{pick:?}");
        }
        let winner = |role| picks.iter().find(|pick| pick.role.contains(role)).unwrap();
        let speed = |pick| figure(pick, "decode_tok_s");
        assert!(
            picks.iter().all(|pick| speed(pick) <= speed(winner("uickest")) * 1.1),
            "{machine}"
        );
        let long = opened(&query, &winner("long context").changes);
        let ctx = long.first().settings().number(Key::Ctx).unwrap();
        let at_its_end =
            opened(&query, &winner("long context").changes.clone().and(Key::Context, ctx - 1500.0));
        assert!(ctx >= 32_768.0 && at_its_end.first().obstacle().is_none(), "{machine}: {ctx}");
        assert!(at_its_end.first().estimate().writing.unwrap().speed.0 >= 10.0, "{machine}");
    }
}

#[test]
fn nothing_rests_on_ram_that_nobody_entered() {
    let names = |keys: &str| {
        let Finding { picks, tables, .. } =
            finding(&format!("view=models&device=rtx-4060-laptop{keys}"));
        let rows = tables.into_iter().flat_map(|table| table.rows).map(|row| row.cells[0].clone());
        picks.into_iter().map(|pick| pick.name).chain(rows).collect::<Vec<_>>().join("\n")
    };
    assert!(!names("").contains("RAM") && !names("&ngl=10&cpumoe=5").contains("RAM"));
    assert!(names("&ram=32").lines().next().unwrap().ends_with("experts in RAM"));
    assert!(
        finding("view=models&device=rtx-4060-laptop")
            .caveat
            .unwrap()
            .contains("Give the system RAM")
    );

    let advised = |keys: &str| {
        finding(&format!("view=find&model=gpt-oss-120b&budget=1900&maxvram=24{keys}")).verdict.0
    };
    assert!(!advised("").contains("in RAM") && advised("&ram=96").contains("experts in RAM"));
}

#[test]
fn the_largest_size_is_said_to_be_a_guess() {
    let doubts = |keys: &str| {
        finding(&format!("view=models&device=m2-10c{keys}"))
            .caveat
            .is_some_and(|it| it.contains("24 GB version"))
    };
    assert!(doubts("") && !doubts("&vram=8"));
}

#[test]
fn no_pick_rests_on_an_unknown_memory_or_the_wrong_runtime() {
    let unsized_card = finding("view=models&bw=500");
    assert!(unsized_card.picks.is_empty() && unsized_card.verdict.0.contains("VRAM"));
    assert!(!finding("view=models&bw=500&vram=16").picks.is_empty());
    assert!(
        finding("view=models&runtime=mlx").caveat.unwrap().starts_with("MLX is not usually run")
    );
}

#[test]
fn a_model_two_generations_old_is_picked_only_by_name() {
    let is_picked = |keys: &str| {
        let picks =
            finding(&format!("view=models&device=m2-10c&vram=16&runtime=ollama{keys}")).picks;
        picks.iter().any(|pick| pick.name.starts_with("DeepSeek V2"))
    };
    assert!(!is_picked("") && is_picked("&like=deepseek"));
}

#[test]
fn the_filters_narrow_the_models() {
    let Finding { picks, tables, .. } = finding("view=models&like=qwen 3.5&minctx=100k");
    assert!(!tables[0].rows.is_empty() && picks.iter().all(|it| it.name.starts_with("Qwen3.5")));
    for row in &tables[0].rows {
        assert!(row.cells[0].starts_with("Qwen3.5"), "{}", row.cells[0]);
        assert!(value(&tables[0], row, "Longest context") >= 102_400.0);
    }
    assert_eq!(finding("view=models&like=zebra").verdict.0, "No model’s name has “zebra”.");
    assert!(finding("view=models&mindecode=1e6").verdict.1.starts_with("The nearest is"));
}

#[test]
fn a_known_speed_is_not_given_to_every_row() {
    for view in ["find", "models", "quants"] {
        let rows = |keys: &str| {
            let table = answer(&format!("view={view}&model=qwen3-8b&device=rtx-3090{keys}"))
                .search()
                .remove(0);
            table.rows.into_iter().map(|row| row.cells).collect::<Vec<_>>()
        };
        assert_eq!(rows("&decode=50&prefill=100"), rows(""), "{view}");
    }
    assert_eq!(finding("view=find&decode=50").offers, finding("view=find").offers);
}

#[test]
fn a_search_times_the_whole_job() {
    for work in [AGENT, "turns=2", "prompt=60&output=40&turns=1000", "docs=500&batch=4"] {
        let query = format!("view=find&model=gpt-oss-20b&vendor=amd&mindecode=10&{work}");
        let table = answer(&query).search().remove(0);
        assert!(table.rows.len() > 5);
        for row in table.rows.iter().step_by(5) {
            let whole = opened(&query, row.choice.as_ref().unwrap()).first().outcome().total();
            assert_near(value(&table, row, "In all"), whole.unwrap().0, 0.01);
        }
    }
}

#[test]
fn a_budget_buys_the_fastest_at_a_current_price() {
    let Finding { verdict, picks, tables, .. } = finding(&format!("view=find&budget=2000&{AGENT}"));
    assert!(
        verdict.0.starts_with(&format!("Best for $2,000: {}, at", picks[0].name)),
        "{verdict:?}"
    );
    assert!(picks[0].reason.contains("street price of Oct 2026"), "{}", picks[0].reason);
    let [priced, unpriced, misses] = &tables[..] else { panic!("three tables") };
    for row in &priced.rows {
        assert!(value(priced, row, "Price") <= 2000.0);
        let is_slower = value(priced, row, "In all") * 1.1 >= figure(&picks[0], "total_s");
        assert!(is_slower || row.cells[6].contains("launch"), "{:?}", row.cells);
    }
    assert!(priced.rows.is_sorted_by_key(|row| value(priced, row, "In all")));
    assert!(row(unpriced, "H200 NVL").is_none() && row(unpriced, "L40S").is_some());
    assert!(misses.rows.iter().any(|row| row.cells[1].ends_with("of budget")));
    for kind in ["Mac", "other whole computer"] {
        assert!(picks.iter().any(|pick| pick.role.ends_with(kind)), "{kind}");
    }
    assert!(finding("view=find&model=qwen3-8b&context=100k").verdict.0.contains("too long"));
    let hopeless = finding("view=find&model=llama-3.3-70b&budget=100");
    assert_eq!(hopeless.verdict.0, "Nothing is known to meet your targets for $100.");
}

#[test]
fn a_card_that_only_just_holds_the_model_is_not_recommended() {
    let query = "view=find&model=qwen3.8-27b&budget=1400&prices=rtx-5080:100";
    let Finding { picks, tables, .. } = finding(query);
    assert_eq!([0, 7].map(|column| &tables[0].rows[0].cells[column]), ["RTX 5080", "Tight"]);
    let bought = opened(query, &picks[0].changes.clone().and(Key::Context, 6000.0));
    assert_eq!(bought.first().outcome().status().as_deref(), Some("Fits"), "{}", picks[0].name);
}

#[test]
fn the_picks_can_be_compared_as_they_were_shown() {
    for query in
        ["view=find&budget=4000&model=gpt-oss-120b&b.device=h200", "view=models&runtime=ollama"]
    {
        let found = finding(query);
        let race = Answer::of(&found.comparison(&scenario(query).pinned()).unwrap()).unwrap();
        assert!(race.finding().is_none() && race.setups().len() == found.picks.len());
        for (setup, pick) in race.setups().iter().zip(&found.picks) {
            assert_near(
                setup.estimate().writing.unwrap().speed.0,
                figure(pick, "decode_tok_s"),
                1e-9,
            );
        }
    }
}

#[test]
fn a_price_says_what_is_counted_and_can_be_overwritten() {
    let priced = |keys: &str, name: &str| {
        let table =
            finding(&format!("view=find&model=qwen3-32b&mindecode=5{keys}")).tables.remove(0);
        row(&table, name).unwrap().cells[5..7].join(": ")
    };
    assert_eq!(priced("", "RTX 5090"), "$7,351: card alone, street price of Oct 2026");
    assert_eq!(priced("&prices=rtx-5090:2500", "RTX 5090"), "$2,500: card alone, your price");
    assert_eq!(
        priced("&prices=l40s:48:5k&pc=800", "L40S"),
        "$5,800: card and a $800 PC, your price"
    );
    assert_eq!(priced("", "2 × RTX 5070 Ti"), "$2,600: 2 cards alone, street price of Oct 2026");
    assert!(priced("&pc=800", "DGX Station (GB300)").starts_with("$85,000: MSI"));
    let mac = "$2,299: Mac mini, launch price of Aug 2026";
    assert_eq!(priced("&pc=800", "M5 Pro (16-core GPU) 48 GB"), mac);
    assert!(finding("view=find&budget=2000&prices=rtx-5090:1999").verdict.0.contains("RTX 5090"));
}

#[test]
fn a_price_is_set_and_taken_back_in_the_link() {
    let asked = settings("prices=rtx-4090:2000");
    let product = Product::of_row(&asked, &Changes::default()).unwrap();
    let cheaper = asked.changed(&product.pricing(&asked, Some(899.5)));
    assert_eq!(cheaper.text(Key::Prices), Some("rtx-4090:24:2000,rtx-3090:24:899.5"));
    assert_eq!(product.own_price(&cheaper), Some(899.5));
    assert_eq!(product.own_price(&cheaper.changed(&product.pricing(&cheaper, None))), None);
    assert_eq!(product.quotes().rows.iter().filter(|row| row.is_current).count(), 1);
    for bad in
        ["rtx-3090", "nothing:5", "rtx-3090:12:900", "rtx-3090:-1", "rtx-3090:24:x", "rtx-3090:9,"]
    {
        let problem = Reading::of(&format!("prices={bad}")).strictly().unwrap_err().to_string();
        assert!(problem.starts_with("prices: “") && problem.contains("as in"), "{problem}");
    }
}

#[test]
fn no_best_buy_is_beaten_by_a_cheaper_one() {
    let offers = finding("view=find&model=llama-3.2-3b&budget=1000").offers;
    let best: Vec<_> = offers.iter().filter(|offer| offer.is_best_buy).collect();
    assert!(best.len() > 2 && best.iter().any(|offer| offer.price_usd > 1000.0));
    for buy in best {
        let mut rivals = offers
            .iter()
            .filter(|it| it.price_usd <= buy.price_usd && it.price_is_for.contains("street"));
        assert!(rivals.all(|it| it.job_tok_s < buy.job_tok_s * 1.1), "{buy:?}");
    }
}

#[test]
fn every_quote_is_for_a_machine_that_is_sold() {
    for quote in Quote::bundled() {
        let device = Catalog::bundled().devices.iter().find(|device| device.id == quote.device);
        assert!(device.is_some_and(|it| it.memory_gb.contains(&quote.memory_gb)), "{quote:?}");
        let (year, month) = quote.date[..7].split_once('-').unwrap();
        assert!(year.starts_with("20") && ("01"..="12").contains(&month), "{quote:?}");
        assert!(quote.usd > 0.0 && !quote.source.is_empty(), "{quote:?}");
    }
}

#[test]
fn the_json_has_the_recommendation() {
    let buyer = &json("view=find&budget=2000")["recommendation"];
    assert!(buyer["verdict"].as_str().unwrap().starts_with("Best for $2,000"));
    assert!(buyer["picks"][0]["price_usd"].as_f64().unwrap() <= 2000.0);
    assert!(buyer["best_buys"][0]["job_tok_s"].is_f64());
    assert!(json("view=models")["recommendation"]["picks"][0]["command"].is_string());
    assert!(json("")["recommendation"].is_null());
}

#[test]
fn a_browsers_gpu_is_offered_as_a_guess() {
    let guess = |renderer| Guess::of(Some(renderer), Named::read);
    for (renderer, id) in [
        (
            "ANGLE (NVIDIA, NVIDIA GeForce RTX 3090 (0x00002204) Direct3D11 vs_5_0 ps_5_0, D3D11)",
            "rtx-3090",
        ),
        (
            "ANGLE (NVIDIA, NVIDIA GeForce RTX 4060 Laptop GPU Direct3D11 vs_5_0 ps_5_0, D3D11)",
            "rtx-4060-laptop",
        ),
        ("ANGLE (NVIDIA Corporation, NVIDIA GeForce RTX 4070/PCIe/SSE2, OpenGL 4.5.0)", "rtx-4070"),
        (
            "ANGLE (NVIDIA, Vulkan 1.3.277 (NVIDIA NVIDIA GeForce RTX 4090 (0x00002684)), NVIDIA)",
            "rtx-4090",
        ),
        ("ANGLE (Apple, ANGLE Metal Renderer: Apple M2, Unspecified Version)", "m2-10c"),
        (
            "ANGLE (AMD, AMD Radeon RX 7900 XTX (radeonsi navi31 LLVM 17.0.6), OpenGL 4.6)",
            "rx-7900-xtx",
        ),
        ("ANGLE (Intel, Mesa Intel(R) Arc(tm) A770 Graphics (DG2), OpenGL 4.6)", "arc-a770"),
    ] {
        let Guess { candidates, sentence, .. } = guess(renderer);
        assert!(candidates.iter().any(|it| it.to_string() == id), "{renderer}: {sentence}");
    }
    for (renderer, cause) in [
        ("ANGLE (NVIDIA, NVIDIA GeForce GTX 980 Direct3D11 vs_5_0 ps_5_0), or similar", "Firefox"),
        ("Apple GPU", "Safari"),
        (
            "ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device (Subzero)), SwiftShader driver)",
            "no GPU",
        ),
        ("Voodoo Banshee", "not in the catalogue"),
    ] {
        let Guess { candidates, sentence, .. } = guess(renderer);
        assert!(candidates.is_empty() && sentence.contains(cause), "{sentence}");
    }
}
