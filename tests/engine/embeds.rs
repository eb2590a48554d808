//! What an embed offers its reader, and what its figure shows.

use tokenpace::answer::Answer;
use tokenpace::answer::embed::{self, Control, Explorable, Form, Meter, Meters, name_in_list};
use tokenpace::scenario::{Among, Changes, Embed, FIELDS, Key, Offered, Reading, Value};

use crate::{answer, decode, scenario};

const SMALL: &str = "model=llama-3.1-8b&device=rtx-4090&embed=figure";

fn explorable(query: &str) -> Explorable {
    Explorable::of(&answer(query))
}

/// What the first control offers, as its reader sees it.
fn offered(query: &str) -> Vec<String> {
    let control = explorable(query).controls()[0].clone();
    control.values().iter().map(|value| name_in_list(control.key, value)).collect()
}

/// The answer after the reader has chosen each of these from its list.
fn after(query: &str, choices: &[(Key, &str)]) -> Answer {
    let explorable = explorable(query);
    choices.iter().fold(explorable.written().clone(), |now, (key, text)| {
        let value = Value::read(*key, text).unwrap().unwrap();
        let changes = explorable.choosing(*key, &value, now.first().settings());
        Answer::of(&now.scenario().changed(0, &changes)).unwrap()
    })
}

/// The writer's figure, once the reader has set these keys.
fn meters(query: &str, moved: &str) -> Vec<Meter> {
    Meters::of(&explorable(query)).read(&answer(&format!("{query}&{moved}")))
}

#[test]
fn a_slider_runs_between_the_writers_ends_and_stops_at_the_writers_value() {
    let stops = offered("context=5000&edit=context:1k..64k");
    assert_eq!([&stops[0], &stops[stops.len() - 1]], ["1K", "64K"]);
    assert!(stops.contains(&"5,000".into()) && stops.contains(&"32K".into()), "{stops:?}");
    assert_eq!(offered("edit=gpus:1..4"), ["1", "2", "3", "4"]);
}

#[test]
fn a_list_has_the_writers_value_though_the_link_leaves_it_out() {
    assert_eq!(offered("batch=8&edit=batch:1:64"), ["1", "8", "64"]);
    assert_eq!(offered("quant=q4_k_m&edit=quant:Q8_0:f16"), ["Q4_K_M", "Q8_0", "F16"]);
    assert_eq!(offered("gpus=2&edit=split:layer:tensor"), ["By layer", "By tensor"]);
}

#[test]
fn every_number_is_a_slider_whose_stops_rise_and_can_be_typed() {
    let written = answer(SMALL);
    for field in FIELDS.iter().filter(|field| Offered::can_be(field.key)) {
        let Some((_, least, most)) = field.kind.scale() else { continue };
        for among in [Among::Any, Among::Range(least, most), Among::Range(least, least + 1.0)] {
            let control = Control::of(Offered::new(field.key, among), written.first());
            let Form::Slider(stops) = control.form else { panic!("{} has none", field.name) };
            assert!((2..=300).contains(&stops.len()), "{}: {stops:?}", field.name);
            assert!(stops.is_sorted_by(|a, b| a < b), "{}: {stops:?}", field.name);
            for stop in stops {
                assert_eq!(embed::number(field.key, &stop.to_string()), Ok(stop), "{}", field.name);
            }
        }
    }
}

#[test]
fn a_bad_offer_is_left_out_with_its_cause() {
    let too_many =
        format!("batch{}", (1..=13).map(|it| format!(":{it}")).collect::<Vec<_>>().concat());
    for (edit, cause) in [
        ("colour:1..2", "“colour” is not an input"),
        ("theme:dark", "“theme” is not an input"),
        ("batch:8..2", "from a number to a greater one"),
        ("quant:q8_0..f16", "from a number to a greater one"),
        ("batch:0..8", "must be from 1 to"),
        ("batch:..8", "is not a number"),
        ("batch:1::2", "a value is missing"),
        ("batch:2:2", "“2” is listed twice"),
        ("batch,batch:1:2", "has batch twice"),
        ("device:4090:m4", "“4090” is not a preset’s id"),
        (&too_many, "at most 12"),
    ] {
        let reading = Reading::of(&format!("embed=figure&prompt=77&edit={edit}"));
        assert!(reading.problems[0].cause.contains(cause), "{edit}: {:?}", reading.problems);
        assert_eq!(reading.scenario.first.number(Key::Prompt), Some(77.0));
    }
}

#[test]
fn the_writers_choices_come_back_from_their_link() {
    let quants = ["q8_0", "f16"].map(|id| Value::read(Key::Quant, id).unwrap().unwrap());
    let offered = [
        Offered::new(Key::Context, embed::range(Key::Context, "0", "128K").unwrap()),
        Offered::new(Key::Quant, Among::List(quants.into())),
        Offered::new(Key::Rate, embed::range(Key::Rate, "0,5 a second", "120 rpm").unwrap()),
        Offered::new(Key::Device, Among::Any),
    ];
    let page = Changes::of(Key::Embed, Embed::Figure);
    let query = embed::framed(&scenario("view=find"), &page, &offered).query();
    assert!(query.ends_with("edit=context:0..128k,quant:q8_0:f16,rate:0.5..2,device"), "{query}");
    assert!(!query.contains("view="), "{query}");
    assert_eq!(scenario(&query).first.offered(), offered);
}

#[test]
fn a_list_that_is_being_built_keeps_its_numbers_in_order() {
    let list = |numbers: &[f64]| numbers.iter().map(|it| Value::from(*it)).collect::<Vec<_>>();
    assert_eq!(embed::with_value(list(&[1.0, 64.0]), 8.0.into()), Ok(list(&[1.0, 8.0, 64.0])));
    assert!(embed::with_value(list(&[8.0]), 8.0.into()).unwrap_err().contains("already"));
    assert!(embed::with_value(list(&[1.0; 12]), 8.0.into()).unwrap_err().contains("at most 12"));
}

#[test]
fn the_writers_preset_comes_back_with_all_that_the_writer_said_of_it() {
    let query = "device=rtx-3090&bw=800&tunedecode=80&edit=device:m4-max-40c";
    let away = after(query, &[(Key::Device, "m4-max-40c")]);
    assert_eq!(away.first().estimate().writing.unwrap().speed.0, decode("device=m4-max-40c"));
    let back = after(query, &[(Key::Device, "m4-max-40c"), (Key::Device, "rtx-3090")]);
    assert_eq!(back.query(), answer(query).query());
}

#[test]
fn a_choice_from_one_list_leaves_the_others_as_they_are() {
    let query = "model=qwen3-8b&edit=model:llama-3.1-8b,quant:q8_0";
    let choices = [(Key::Quant, "q8_0"), (Key::Model, "llama-3.1-8b"), (Key::Model, "qwen3-8b")];
    for made in 1..=3 {
        assert!(after(query, &choices[..made]).query().contains("quant=q8_0"), "after {made}");
    }
}

#[test]
fn a_figure_has_the_bars_that_its_controls_move() {
    let both = ["Prefill", "Decode"];
    for (keys, more) in [
        ("edit=bw", &["Whole reply"][..]),
        ("edit=context", &["Whole reply", "VRAM"]),
        ("edit=batch", &["Throughput", "Whole reply", "VRAM"]),
        ("turns=10", &["10 turns"]),
        ("b.device=m4-max-40c&edit=context", &["Whole reply"]),
        ("model=llama-3.3-70b", &["Whole reply", "VRAM"]),
    ] {
        let names: Vec<_> =
            meters(&format!("{SMALL}&{keys}"), "").into_iter().map(|it| it.name).collect();
        assert_eq!(names, [&both, more].concat(), "{keys}");
    }
    let queued = meters(&format!("{SMALL}&runtime=vllm&quant=fp8&rate=1&edit=rate:1..5"), "");
    assert_eq!([&queued[2].name, &queued[3].name], ["Throughput", "First token"]);
    assert!(queued[3].bars[0].amount.note.starts_with("99% within"));
}

#[test]
fn a_bar_keeps_its_scale_and_marks_where_the_writer_had_it() {
    let query = "runtime=simple&params=8&bits=4.8&bw=1000&embed=figure&edit=bw:500..2000";
    let decode = |moved| meters(query, moved)[1].bars[0].clone();
    let seen = ["", "bw=500", "bw=2000"].map(decode);
    assert_eq!(seen.clone().map(|it| it.amount.shown), ["125", "62.5", "250"]);
    assert_eq!(seen.clone().map(|it| it.length), [0.5, 0.25, 1.0]);
    assert_eq!(seen.map(|it| it.written), [None, Some(0.5), Some(0.5)]);
}

#[test]
fn a_setup_that_cannot_run_has_no_speed_and_says_why() {
    let read = meters(&format!("{SMALL}&runtime=vllm&quant=fp8&edit=params:8..70"), "params=70");
    let (decode, memory) = (&read[1].bars[0], &read[read.len() - 1].bars[0]);
    assert_eq!((decode.length, decode.amount.field), (0.0, None));
    assert_eq!(decode.amount.note, "too big");
    assert!(memory.amount.is_bad && memory.length > 1.0 && memory.amount.note.ends_with("short"));
}

#[test]
fn each_frame_has_a_name_of_its_own() {
    let code = |query| embed::iframe("https://example.org/", &scenario(query));
    assert!(code(SMALL).contains(r#"title="Llama 3.1 8B"#), "{}", code(SMALL));
    assert!(code("embed=view&view=models").contains(r#"title="What can I run? · tokenpace.""#));
    assert!(code("embed=answer&title=%22%3Cb%3E").contains(r#"title="&quot;&lt;b&gt;""#));
}
