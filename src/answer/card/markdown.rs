//! A card as a forum post.

use super::{Card, Entry, Tile};
use crate::table::{markdown_table, markdown_text};

impl Card {
    /// No line starts with a user's text, where a `#` or a `1.` would be markup.
    pub fn markdown(&self, link: &str) -> String {
        let (verdict, because) = &self.verdict;
        let name = self.name.iter().map(|name| format!("**{}**", markdown_text(name)));
        let mut blocks: Vec<String> = name.collect();
        blocks.push(format!("*{}*", markdown_text(&self.subject)));
        blocks.push(format!("**{}** {}", markdown_text(verdict), markdown_text(because)));
        blocks.extend(self.table());
        let notes = self.notes.iter().map(|note| format!(" {}", markdown_text(note)));
        blocks.push(format!("{}{}", self.footing, notes.collect::<String>()));
        let link = link.replace('(', "%28").replace(')', "%29");
        blocks.push(format!("[Open it in tokenpace]({link})"));
        blocks.iter().map(|block| block.trim_end()).collect::<Vec<_>>().join("\n\n") + "\n"
    }

    fn table(&self) -> Option<String> {
        let first = self.entries.first()?;
        let line = |name: &str, entry: &Entry, cell: fn(&Tile) -> String| -> Vec<String> {
            let name = (!first.name.is_empty()).then(|| name.to_owned());
            name.into_iter().chain(entry.tiles.iter().map(cell)).collect()
        };
        let mut heading = line("Setup", first, |tile| tile.label.clone());
        // A card's VRAM may stand over a Mac's unified memory.
        for entry in &self.entries {
            for (shared, own) in heading.iter_mut().zip(line("Setup", entry, |it| it.label.clone()))
            {
                if !shared.split(" or ").any(|label| label == own) {
                    *shared = format!("{shared} or {own}");
                }
            }
        }
        let rows = self.entries.iter().map(|entry| line(&entry.name, entry, cell));
        Some(markdown_table(&[heading].into_iter().chain(rows).collect::<Vec<_>>()))
    }
}

fn cell(Tile { shown, unit, note, .. }: &Tile) -> String {
    let amount = format!("{shown} {unit}");
    if note.is_empty() {
        amount.trim_end().into()
    } else {
        format!("{} ({note})", amount.trim_end())
    }
}
