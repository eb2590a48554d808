//! Undoes what terminals, forums and word processors do to a log.

/// Drops colour codes, carriage returns and quoting, and squeezes runs of spaces, so that a log
/// reads the same whether or not its columns survived. Tabs stay: they part a copied table's cells.
pub fn clean(text: &str) -> String {
    let text =
        without_colours(text).replace("&gt;", ">").replace("&quot;", "\"").replace("\\_", "_");
    let mut cleaned = String::with_capacity(text.len());
    for line in text.split(['\n', '\r']) {
        for character in line.trim_start_matches(['>', ' ']).chars().filter_map(plain) {
            if character != ' ' || !cleaned.ends_with([' ', '\n']) {
                cleaned.push(character);
            }
        }
        if !cleaned.ends_with('\n') {
            cleaned.push('\n');
        }
    }
    // Without a final line break, the last value may have been cut through.
    if !text.ends_with(['\n', '\r']) {
        cleaned.pop();
    }
    cleaned
}

fn plain(character: char) -> Option<char> {
    match character {
        '*' | '`' | '\u{200b}' => None,
        '“' | '”' | '„' => Some('"'),
        '│' | '┃' => Some('|'),
        '\t' => Some('\t'),
        _ if character.is_whitespace() => Some(' '),
        _ if character.is_control() => None,
        _ => Some(character),
    }
}

/// The escape character is often spelt out or lost on the way, leaving `^[[32m` or `[32m`.
fn without_colours(text: &str) -> String {
    const ESCAPES: [&str; 7] = ["\u{1b}", "^[", "␛", "\u{fffd}", "\\033", "\\x1b", "\\u001b"];
    let mut pieces = text.split('[');
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_digits = piece.trim_start_matches(|it: char| matches!(it, '0'..='9' | ';' | '?'));
        let escape = ESCAPES.iter().find(|escape| kept.ends_with(*escape));
        let after_code = match escape {
            Some(_) => after_digits.strip_prefix(|it: char| it.is_ascii_alphabetic()),
            None if after_digits.len() < piece.len() => after_digits.strip_prefix('m'),
            None => None,
        };
        if let Some(rest) = after_code {
            kept.truncate(kept.len() - escape.map_or(0, |escape| escape.len()));
            kept.push_str(rest);
        } else {
            kept.push('[');
            kept.push_str(piece);
        }
    }
    kept
}
