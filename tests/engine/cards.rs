//! What a picture or a forum post says of an answer.

use tokenpace::answer::card::Card;
use tokenpace::print::rough;

use crate::{answer, json};

const RIG: &str = "model=llama-3.1-8b&device=rtx-4090";

fn card(query: &str) -> Card {
    Card::of(&answer(query))
}

#[test]
fn a_card_names_the_setup_and_its_work_and_gives_both_speeds_with_their_ranges() {
    let (card, figures) = (card(&format!("{RIG}&prompt=32k")), json(&format!("{RIG}&prompt=32k")));
    for part in ["Llama 3.1 8B Q4_K_M", "RTX 4090", "llama.cpp", "32K"] {
        assert!(card.subject.contains(part), "{}", card.subject);
    }
    for (tile, field) in card.entries[0].tiles.iter().zip(["prefill_tok_s", "decode_tok_s"]) {
        assert_eq!(tile.shown, rough(figures[field].as_f64().unwrap()));
        assert!(tile.note.starts_with("likely "), "{tile:?}");
    }
}

#[test]
fn a_setup_that_cannot_run_gets_no_speed_and_no_timeline() {
    let card = card("model=qwen3-32b&device=rtx-3090&b.device=m4-10c&b.vram=16");
    let [runs, stops] = &card.entries[..] else { panic!("{card:?}") };
    assert_eq!(runs.timeline.unwrap().iter().sum::<f64>(), 1.0);
    assert_eq!(
        (stops.timeline, &*stops.tiles[1].shown, &*stops.tiles[1].note),
        (None, "–", "too big")
    );
}

#[test]
fn whatever_bends_the_figures_is_on_the_card_of_the_answer_and_of_the_chart() {
    for (keys, said) in [("tunedecode=80", "80%"), ("model=llama-3.3-70b", "System RAM is taken")] {
        let answer = answer(&format!("{RIG}&{keys}"));
        for card in [Card::of(&answer), Card::of_chart(&answer)] {
            assert!(card.notes.iter().any(|note| note.contains(said)), "{:?}", card.notes);
        }
    }
}

#[test]
fn a_search_gets_a_card_of_its_picks() {
    for view in ["models", "find", "serve"] {
        let answer = answer(&format!("{RIG}&view={view}"));
        let (card, found) = (Card::of(&answer), answer.finding().unwrap());
        assert_eq!((card.verdict, card.entries.len()), (found.verdict, found.picks.len()));
    }
}

#[test]
fn a_post_has_a_row_for_each_setup_and_ends_in_the_link() {
    let post =
        card(&format!("{RIG}&b.device=m4-max-40c")).markdown("https://a.example/(x)/?a=1&b=2");
    let rows: Vec<&str> = post.lines().filter(|line| line.starts_with('|')).collect();
    assert_eq!(rows[0], "| Setup | Prefill | Decode | Whole reply | VRAM or Unified memory |");
    assert!(
        rows[2].starts_with("| A: RTX 4090 | ") && rows[3].starts_with("| B: M4 Max"),
        "{post}"
    );
    assert!(post.ends_with("[Open it in tokenpace](https://a.example/%28x%29/?a=1&b=2)\n"));
}

#[test]
fn a_users_text_stays_text_in_a_post() {
    let text = "%23+<b>*x*</b>+|+[y](z)";
    let post =
        card(&format!("{RIG}&title={text}&label={text}&b.bw=500&b.label=1.+two")).markdown("");
    assert_eq!(
        post.matches(r"# \<b\>\*x\*\</b\> \| \[y\](z)").count(),
        post.matches("(z)").count()
    );
    assert!(post.matches("(z)").count() >= 3, "{post}");
    assert!(!post.lines().any(|line| line.starts_with(['#', '1'])), "{post}");
}
