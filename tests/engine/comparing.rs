//! Comparisons, and whole jobs.

use tokenpace::advise::job::{self, Bulk, Conversation};
use tokenpace::advise::{compare, presets};
use tokenpace::answer::Answer;
use tokenpace::catalog::Catalog;
use tokenpace::estimate::Estimate;
use tokenpace::report::words;
use tokenpace::setup::Setup;
use tokenpace::units::Seconds;

use crate::{answer, assert_near, estimate, figures, scenario, setup, setups};

#[test]
fn a_comparison_says_where_the_lead_changes() {
    // A is 5 s behind in writing, and gains 9 ms on each token that it reads.
    let race = setups(
        "label=Reader&decode=50&prefill=1000&prompt=100&b.label=Writer&b.decode=100&b.prefill=100",
    );
    assert_near(compare::flip(&race).unwrap().prompt, 5.0 / 0.009, 0.01);
    assert_eq!(
        compare::verdict(&race).0,
        "Writer finishes first, in 6.0 s against 10 s for Reader; Reader leads beyond about 560 prompt tokens."
    );
}

#[test]
fn of_several_rivals_the_one_that_takes_the_lead_first_is_named() {
    // C is 2.5 s behind in writing, and gains 7.5 ms a token. B would not pass A before 556 tokens.
    let race = setups(
        "decode=100&prefill=100&prompt=100&b.decode=50&b.prefill=1000&c.decode=66.667&c.prefill=400",
    );
    let flip = compare::flip(&race).unwrap();
    assert_eq!(flip.to, 2);
    assert_near(flip.prompt, 2.5 / 0.0075, 0.01);
}

#[test]
fn overlapping_ranges_are_too_close_to_call() {
    assert!(
        compare::verdict(&setups("device=rtx-3090&b.device=rtx-3090-ti"))
            .0
            .contains("too close to call")
    );
}

#[test]
fn a_setup_that_does_not_fit_cannot_win() {
    let (headline, rest) =
        compare::verdict(&setups("model=llama-3.3-70b&device=rtx-5090&b.device=m4-max-40c"));
    assert!(
        headline.starts_with("Only M4 Max") && rest == "RTX 5090 would run out of memory.",
        "{headline} {rest}"
    );
}

#[test]
fn a_close_race_gives_its_ranges_and_names_no_leader() {
    let race = setups("model=llama-3.3-70b&device=dgx-spark&b.device=m3-max-40c");
    let (headline, rest) = compare::verdict(&race);
    assert!(
        headline.contains("; the order flips beyond") && !headline.contains("leads"),
        "{headline}"
    );
    assert!(rest.starts_with("Their likely ranges overlap: "), "{rest}");
}

#[test]
fn known_speeds_win_although_the_machine_beside_them_is_too_small() {
    let race = setups("model=gpt-oss-120b&device=rtx-3090&b.decode=100&b.prefill=1000");
    assert_eq!(compare::verdict(&race).0, "Only Known speeds can do the work, in 6.0 s.");
}

#[test]
fn a_long_name_gives_way_to_its_letter() {
    let race = setups("model=llama-3.2-1b&device=h200&b.model=qwen3-32b&b.device=rtx-3090");
    assert!(compare::verdict(&race).0.starts_with("A finishes first"));
}

#[test]
fn a_race_is_over_the_whole_job() {
    let given = setups("label=One&decode=50&prefill=1000&turns=8&b.label=Two&b.decode=500");
    assert_eq!(compare::verdict(&given).0, "Two finishes first, in 16 s against 88 s for One.");
    // The card is the faster at each turn, and has no room for the last.
    let race = setups("model=qwen3-32b&device=rtx-3090&turns=20&b.device=m4-max-40c");
    assert!(compare::verdict(&race).0.starts_with("Only M4 Max"));
}

#[test]
fn documents_race_at_a_batch_that_fits() {
    let race = setups("docs=1000&batch=64&b.device=m4-max-40c");
    assert!(compare::verdict(&race).0.starts_with("RTX 3090 finishes first"));
}

#[test]
fn the_verdict_says_why_a_setup_is_out() {
    let verdict = |query| words::joined(compare::verdict(&setups(query)));
    let refused = verdict("model=llama-3.1-8b&b.device=h100-sxm&b.runtime=vllm&b.gpus=3");
    assert!(
        refused.starts_with("Only A can") && refused.contains("B is out, as vLLM would refuse"),
        "{refused}"
    );
    assert!(verdict("b.device=&b.decode=80").starts_with("Only RTX 3090 can be timed"));
}

#[test]
fn a_job_is_its_setups_headline() {
    let headline = |query| job::verdict(&setup(query), &estimate(query)).0;
    assert_eq!(headline("decode=50&prefill=1000&turns=8"), "8 turns take 88 s.");
    assert_eq!(headline("decode=50&prefill=1000&docs=8"), "8 documents: 88 s in all.");
    assert!(headline("model=qwen3-32b&turns=20").starts_with("The chat stops fitting at turn"));
    assert!(headline("model=llama-3.3-70b&turns=20").starts_with("It does not fit"));
}

#[test]
fn a_long_job_adds_up_to_its_turns() {
    let agent =
        setup("model=gpt-oss-20b&device=rtx-4090&prompt=300&reasoning=50&output=100&turns=1000");
    let turn = |number| {
        Estimate::of(&Setup { work: agent.work.at_turn(f64::from(number)), ..agent.clone() })
            .total
            .unwrap()
    };
    let job = Conversation::new(&agent).unwrap();
    assert_near(job.total.0, (1..=1000).map(turn).sum::<Seconds>().0, 0.001);
    assert!(job.total_uncached > job.total * 10.0);
    // The model's limit is 131,072 tokens, and turn 328 ends at 327 × 400 + 450.
    assert_eq!(job.stops_at, Some(328.0));
}

#[test]
fn bulk_work_takes_the_best_batch_that_fits() {
    let query = "model=qwen3-32b&device=rtx-3090&docs=1000&prompt=2000&output=200";
    let bulk = Bulk::new(&setup(query)).unwrap();
    assert!(
        bulk.batch > 1.0
            && Some(bulk.batch) <= figures(query).max_batch
            && bulk.total < bulk.one_at_a_time
    );
    assert_near(bulk.one_at_a_time.0, 1000.0 * figures(query).total_s.unwrap(), 1e-9);
}

#[test]
fn a_comparison_says_what_each_is_better_at() {
    let why = |query| answer(query).verdict().1;
    assert_eq!(
        why("label=A1&decode=50&prefill=1000&b.label=B1&b.decode=100&b.prefill=250&prompt=8k"),
        "A1 prefills 4.0× as fast; B1 decodes 2.0× as fast."
    );
    let card_and_mac = why("device=rtx-3090&b.device=m4-max-40c&b.label=Mac");
    assert!(card_and_mac.starts_with("RTX 3090 prefills"), "{card_and_mac}");
    assert!(card_and_mac.contains("; Mac holds a chat"), "{card_and_mac}");
    assert!(!why("b.label=Twin").contains('×'));
}

#[test]
fn every_setup_is_costed_side_by_side() {
    let costs = answer("price=900&kwh=0.3&b.device=m5-max-40c&b.vram=64&c.device=h200&d.device=rtx-4090&prices=rtx-4090:2000").costs();
    let prices: Vec<_> = costs.rows.iter().map(|row| row.value(1).map(|it| it.value)).collect();
    assert_eq!(prices, [Some(900.0), Some(3499.0), None, Some(2000.0)]);
    assert_eq!(costs.rows[1].cells[2], "Mac Studio, launch price of Aug 2026");
    assert!(costs.columns.contains(&"Electricity for this work"));
    assert!(!costs.columns.contains(&"The same from the API"));
}

#[test]
fn the_agent_completes_on_common_models() {
    let agent = Catalog::bundled().workloads.iter().find(|it| it.id == "agent").unwrap();
    for model in ["qwen3.8-27b", "qwen3-8b", "qwen2.5-7b", "gpt-oss-20b", "qwen3-coder-30b-a3b"] {
        let asked = scenario(&format!("model={model}")).changed(0, &presets::workload(agent));
        let answer = Answer::of(&asked).unwrap();
        let (work, outcome) = (answer.first().setup().work, answer.first().as_asked());
        assert!(
            work.turns >= 10.0 && work.prompt < 4096.0 && outcome.obstacle.is_none(),
            "{model}"
        );
    }
}

#[test]
fn each_csv_has_its_own_name_plain_numbers_and_units() {
    let all = answer(
        "b.device=m4-max-40c&turns=3&price=900&kwh=0.3&apiin=1&apiout=4&bws=100,900&view=quants",
    );
    let (buyer, owner) = (answer("view=find&budget=3000"), answer("view=models"));
    let (buyer, owner) = (buyer.finding().unwrap(), owner.finding().unwrap());
    let charted = vec![all.chart().table(), buyer.offers_table()];
    let tables = [all.tables(), charted, buyer.tables, owner.tables].concat();
    for (place, table) in tables.iter().enumerate() {
        assert!(tables[..place].iter().all(|other| other.title != table.title), "{}", table.title);
        let csv = table.csv();
        let (heading, body) = csv.split_once("\r\n").unwrap();
        for column in 0..table.columns.len() {
            let units = table.units(column);
            let is_named =
                units.iter().all(|unit| heading.to_lowercase().contains(&unit.to_lowercase()));
            assert!(is_named || heading.contains("\"Unit\""), "{heading} lacks {units:?}");
        }
        // Between quotes is text, and no text may be a figure.
        for text in body.split('"').skip(1).step_by(2) {
            let bare = text.trim_start_matches('$').trim_end_matches(char::is_alphabetic);
            assert!(
                bare.trim().replace(',', "").parse::<f64>().is_err(),
                "{}: {text}",
                table.title
            );
        }
    }
}

#[test]
fn unequal_loads_are_no_race() {
    let races = |query: &str| {
        let query = format!("model=llama-3.1-8b&device=rtx-4090&runtime=vllm&quant=fp8&{query}");
        let (headline, rest) = crate::answer(&query).verdict();
        (headline + &rest).contains("finishes first")
    };
    assert!(races("rate=1&b.device=h200"));
    assert!(!races("rate=1&b.device=h200&b.rate=4"));
    assert!(!races("turns=3&docs=100&b.device=h200&b.batch=8"));
}
