//! Where each part of a card goes. Lengths are in CSS pixels.

use tokenpace::answer::card::{Card, Entry, Tile};

use super::export::Picture;
use super::sheet::{MARGIN, ROOM, Sheet, Type};
use crate::address;
use crate::chart::{Ink, Plot, Svg};
use crate::markup::{self, granted, with};

const VERDICT: Type = Type { size: 26.0, weight: "650", ink: Ink::Text };
const LONG_VERDICT: Type = Type { size: 21.0, ..VERDICT };
const NAME: Type = Type { size: 15.0, weight: "650", ink: Ink::Text };
const BODY: Type = Type { size: 15.0, weight: "400", ink: Ink::Muted };
const SMALL: Type = Type { size: 12.0, weight: "400", ink: Ink::Muted };
const PLOT_HEIGHT: f64 = 340.0;
const PHASES: [(&str, Ink); 3] =
    [("prefill", Ink::Prefill), ("reasoning", Ink::Faint), ("decode", Ink::Decode)];

pub fn answer(card: &Card) -> Picture {
    framed(card, &card.subject, &|sheet| {
        for it in &card.entries {
            entry(sheet, it);
        }
        legend(sheet, &card.entries);
    })
}

pub fn chart(card: &Card, draw: &dyn Fn(&mut Plot)) -> Picture {
    framed(card, &card.verdict.0, &|sheet| {
        let mut plot = Plot::on(Svg::new(), (ROOM, PLOT_HEIGHT));
        draw(&mut plot);
        let drawn = with(plot.svg.sized((ROOM, PLOT_HEIGHT)), "overflow", "visible");
        let place = format!("translate({MARGIN} {})", sheet.y);
        granted(sheet.svg.add("g", &[], &[("transform", &place)]).append_child(&drawn));
        sheet.y += PLOT_HEIGHT + 14.0;
    })
}

/// The words above the body, and the notes and the site's address under it.
fn framed(card: &Card, title: &str, body: &dyn Fn(&mut Sheet)) -> Picture {
    let (verdict, because) = &card.verdict;
    let mut sheet = Sheet::new(&format!("{} {verdict}", card.subject));
    sheet.paragraph(card.name.as_deref().unwrap_or_default(), NAME, 2.0);
    sheet.paragraph(&card.subject, BODY, 6.0);
    sheet.paragraph(
        verdict,
        if verdict.chars().count() > 70 { LONG_VERDICT } else { VERDICT },
        6.0,
    );
    sheet.paragraph(because, BODY, 0.0);
    sheet.y += 20.0;
    body(&mut sheet);
    sheet.paragraph(&card.notes.join(" "), SMALL, 14.0);
    sheet.rule(22.0);
    let site = address::site();
    let site = site.split_once("://").map_or(&*site, |(_, rest)| rest).trim_end_matches('/');
    let (y, name) = (sheet.y, Type { size: 14.0, ..NAME });
    let (start, taken) = (sheet.width_of("tokenpace ", name), sheet.width_of(card.footing, SMALL));
    sheet.line("tokenpace", (MARGIN, y), start, name);
    sheet.line(site, (MARGIN + start, y), ROOM - start - taken, SMALL);
    sheet.svg.text(card.footing, (MARGIN + ROOM, y), SMALL.size, "end", SMALL.ink);
    sheet.y += 28.0;
    sheet.finished(card.name.as_deref().unwrap_or(title))
}

fn entry(sheet: &mut Sheet, Entry { name, tiles, timeline, .. }: &Entry) {
    if !name.is_empty() {
        sheet.rule(12.0);
        sheet.paragraph(name, NAME, 4.0);
    }
    let (size, width) = (if name.is_empty() { 34.0 } else { 22.0 }, ROOM / tiles.len() as f64);
    for (place, it) in tiles.iter().enumerate() {
        tile(sheet, it, MARGIN + place as f64 * width, width - 10.0, size);
    }
    sheet.y += size + if tiles.iter().any(|tile| !tile.note.is_empty()) { 50.0 } else { 34.0 };
    let Some(shares) = timeline else { return };
    let mut x = MARGIN;
    for (share, (_, ink)) in shares.iter().zip(PHASES) {
        patch(sheet, x, share * ROOM, ink);
        x += share * ROOM;
    }
    sheet.y += 24.0;
}

fn tile(sheet: &Sheet, tile: &Tile, x: f64, room: f64, size: f64) {
    let (y, ink) = (sheet.y, tile.hue.into());
    sheet.line(&tile.label, (x, y + 8.0), room, Type { size: 13.0, ink, ..NAME });
    let unit = format!(" {}", tile.unit);
    let left = room - sheet.width_of(&unit, SMALL);
    let amount =
        sheet.line(&tile.shown, (x, y + 20.0 + size / 2.0), left, Type { size, ink, ..NAME });
    let looks = [("fill", SMALL.ink.colour()), ("font-weight", SMALL.weight)];
    let after = Svg(amount).add("tspan", &[("font-size", SMALL.size)], &looks);
    granted(after.append_child(&markup::text(&unit)));
    sheet.line(&tile.note, (x, y + size + 32.0), room, SMALL);
}

/// Names the phases that any of the timelines has.
fn legend(sheet: &mut Sheet, entries: &[Entry]) {
    let mut x = MARGIN;
    for (phase, (name, ink)) in PHASES.into_iter().enumerate() {
        if entries.iter().any(|entry| entry.timeline.is_some_and(|shares| shares[phase] > 0.0)) {
            patch(sheet, x, 10.0, ink);
            let name = format!("time in {name}");
            sheet.line(&name, (x + 16.0, sheet.y + 5.0), ROOM, SMALL);
            x += sheet.width_of(&name, SMALL) + 30.0;
        }
    }
    if x > MARGIN {
        sheet.y += 28.0;
    }
}

fn patch(sheet: &Sheet, x: f64, width: f64, ink: Ink) {
    let lengths = [("x", x), ("y", sheet.y), ("width", width), ("height", 10.0), ("rx", 2.0)];
    sheet.svg.add("rect", &lengths, &[("fill", ink.colour())]);
}
