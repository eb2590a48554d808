//! Cuts the benchmarks' tables into records: Markdown, CSV, or cells copied from a web page.

use super::number;
use super::record::{Record, push_latest};

const MAX_COLUMNS: usize = 128;
const MAX_LINE_BYTES: usize = 4096;
const MAX_ROW_LINES: usize = 4;

pub fn rows(text: &str) -> Vec<Record<'_>> {
    let mut rows = Vec::new();
    let mut header: Option<Header> = None;
    let mut rest = text;
    while !rest.is_empty() {
        let mut line = &rest[..rest.find('\n').unwrap_or(rest.len())];
        if let Some(next) = Header::new(line) {
            header = Some(next);
        } else if let Some((row, lines)) = header.as_ref().and_then(|header| header.row_in(rest)) {
            push_latest(&mut rows, row);
            line = lines;
        } else if let Some(row) = loose_row(line) {
            push_latest(&mut rows, row);
        }
        rest = rest.get(line.len() + 1..).unwrap_or_default();
    }
    rows
}

struct Header<'a> {
    delimiter: char,
    names: Vec<&'a str>,
}

impl<'a> Header<'a> {
    fn new(line: &'a str) -> Option<Self> {
        const RATES: [&str; 4] = ["avg_ts", "t/s", "t/s (total)", "S_TG t/s"];
        if line.len() > MAX_LINE_BYTES || !line.contains(['_', '/']) {
            return None;
        }
        ['|', '\t', ';', ','].into_iter().find_map(|delimiter| {
            let names = cells(line, delimiter);
            let has_rate =
                names.iter().any(|name| RATES.iter().any(|it| it.eq_ignore_ascii_case(name)));
            (has_rate && (2..=MAX_COLUMNS).contains(&names.len()))
                .then_some(Self { delimiter, names })
        })
    }

    /// The row that opens `text`, and the lines that it takes: a quoted cell may hold line breaks.
    fn row_in(&self, text: &'a str) -> Option<(Record<'a>, &'a str)> {
        let ends = text.match_indices('\n').map(|(end, _)| end).chain([text.len()]);
        let mut spans = ends
            .take(MAX_ROW_LINES)
            .take_while(|end| *end <= MAX_LINE_BYTES)
            .map(|end| &text[..end]);
        let is_closed = |lines: &&str| lines.matches('"').count().is_multiple_of(2);
        let lines = if self.delimiter == '|' { spans.next() } else { spans.find(is_closed) }?;
        Some((self.row(lines)?, lines))
    }

    /// A row with too few cells was cut, and one with too many is not this table's.
    fn row(&self, line: &'a str) -> Option<Record<'a>> {
        let cells = cells(line, self.delimiter);
        let fields = self.names.iter().copied().zip(cells.iter().copied());
        // What stands before a Markdown row's first bar is a log's prefix.
        let prefix =
            usize::from(self.delimiter == '|' && !["model", "PP"].contains(&self.names[0]));
        let fields =
            fields.skip(prefix).filter(|(name, cell)| !name.is_empty() && !cell.is_empty());
        (cells.len() == self.names.len()).then(|| Record { fields: fields.collect() })
    }
}

fn cells(line: &str, delimiter: char) -> Vec<&str> {
    let mut quoted = false;
    let parts = line.split(|character| {
        quoted ^= character == '"' && delimiter != '|';
        character == delimiter && !quoted
    });
    parts.map(|cell| cell.trim().trim_matches('"')).collect()
}

/// A llama-bench row without its header or its bars, known by the test's name before the rate.
fn loose_row(line: &str) -> Option<Record<'_>> {
    const GAPS: [char; 3] = ['|', ' ', '\t'];
    if line.len() > MAX_LINE_BYTES {
        return None;
    }
    let start = test_position(line)?;
    let (settings, rest) = line.split_at(start);
    let deviation = rest.find(['±', '\u{fffd}']).or(rest.find("+/-")).or(rest.find("+-"))?;
    let (test, rate) = rest[..deviation].trim_end_matches([' ', 'Â']).rsplit_once(GAPS)?;
    let mut fields = vec![("test", test.trim_matches(GAPS)), ("t/s", rate)];

    let unit = if settings.contains("GiB") { "GiB" } else { "MiB" };
    let size = number::before(settings, unit);
    let sized = if size.is_empty() { None } else { settings.find(&format!("{size} {unit}")) };
    let (model, rest) = settings.split_at(sized.unwrap_or(settings.len()));
    let model = model.trim_matches(GAPS).split('|').next().unwrap_or_default().trim();
    fields.push(("model", model));
    if let Some(end) = rest.find("iB") {
        let (size, rest) = rest.split_at(end + 2);
        fields.extend([("size", size), ("params", rest.trim_matches(GAPS)), ("backend", rest)]);
    }
    Some(Record { fields })
}

fn test_position(line: &str) -> Option<usize> {
    let names = line.match_indices("pp").chain(line.match_indices("tg")).map(|(at, _)| at);
    let is_test = |&at: &usize| {
        (at == 0 || line[..at].ends_with(['|', ' ', '\t']))
            && number::count(&line[at + 2..]).is_some()
    };
    names.filter(is_test).min()
}
