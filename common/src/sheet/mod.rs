//! Reads text files and tables as people and spreadsheets save them.

pub mod columns;

use anyhow::{Context, Result, bail};
use std::cmp::Reverse;
use std::path::Path;

/// From the likeliest to be text to the least likely.
pub const SEPARATORS: [char; 7] = ['、', '，', '；', ',', '|', ';', '\t'];
/// Stands in for the separator, which the CSV reader wants as one byte.
const DELIMITER: &str = "\x1F";

/// UTF-8, or what a byte order mark says. Every line ends in `\n`.
pub fn read_text(path: &Path) -> Result<String> {
    read_text_in(path, None, "")
}

/// The same with another encoding in place of UTF-8. `advice` ends the message for bytes that do not fit it.
pub fn read_text_in(path: &Path, encoding: Option<&'static encoding_rs::Encoding>, advice: &str) -> Result<String> {
    let encoding = encoding.unwrap_or(encoding_rs::UTF_8);
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    if bytes.starts_with(b"PK\x03\x04") {
        bail!("{} is a workbook or an archive, not text: save it as CSV in UTF-8", path.display());
    }
    let (text, _, has_errors) = encoding.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(at) = text.find(['\u{FFFD}', '\0']).filter(|_| has_errors || text.contains('\0')) {
        bail!("{}: this is not {} text: save the file as UTF-8{advice}", place(path, &text, at), encoding.name());
    }
    // Files that were joined have a mark at the start of each.
    Ok(text.replace("\n\u{FEFF}", "\n"))
}

/// `file:line` of the byte `at`.
pub fn place(path: &Path, text: &str, at: usize) -> String {
    format!("{}:{}", path.display(), 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count())
}

#[derive(Default)]
pub struct Row {
    /// `file:line`, for messages.
    pub place: String,
    /// Trimmed. Empty ones are kept, so that columns line up.
    pub cells: Vec<String>,
    /// The row as it was written.
    pub text: String,
}

impl Row {
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Whether it is blank, a ruled line, a comment, or Excel's note of the separator.
    fn says_nothing(&self) -> bool {
        self.filled().all(|cell| cell.chars().all(|c| "-=:\x1A".contains(c)))
            || self.text.starts_with("sep=")
            || self.filled().next().is_some_and(|first| first.starts_with("# ") || first.starts_with("##"))
            || (self.text.starts_with('#') && self.filled().count() == 1)
    }
}

/// The rows of a table that say something, title rows and the header among them.
pub fn rows(path: &Path, text: &str) -> Result<Vec<Row>> {
    // A comment is no CSV: a quotation mark in it opens nothing.
    let lines = text.lines().map(|line| if line.trim_start().starts_with("# ") { "" } else { line });
    let mut rows = best_reading(path, &Vec::from_iter(lines).join("\n"))?;
    if let Some(last) = rows.last().filter(|last| last.text.contains('\n') && last.text.matches('"').count() % 2 == 1) {
        bail!("{}: a quotation mark is left open", last.place);
    }
    // Rows that were added by hand may have a separator of their own. A title is left whole.
    for row in rows.iter_mut().skip_while(|row| row.cells.len() == 1).filter(|row| row.cells.len() == 1) {
        if let Some(alone) = best_reading(path, &row.text)?.pop() {
            row.cells = alone.cells;
        }
    }
    Ok(rows)
}

/// The separator is the one that splits the most rows, and then the one that tears the fewest quotations apart.
fn best_reading(path: &Path, text: &str) -> Result<Vec<Row>> {
    let merit = |rows: &Vec<Row>| {
        let torn = rows.iter().flat_map(Row::filled).filter(|cell| cell.matches('"').count() % 2 == 1);
        (rows.iter().filter(|row| row.cells.len() > 1).count(), Reverse(torn.count()))
    };
    let likely = SEPARATORS.into_iter().filter(|&separator| separator == '\t' || text.contains(separator));
    let readings = likely.map(|separator| split(path, text, separator)).collect::<Result<Vec<_>>>()?;
    Ok(readings.into_iter().max_by_key(merit).unwrap_or_default())
}

fn split(path: &Path, text: &str, separator: char) -> Result<Vec<Row>> {
    // People put a space before a quoted cell, where CSV allows none.
    let text = text.replace(separator, DELIMITER).replace(&format!("{DELIMITER} \""), &format!("{DELIMITER}\""));
    let restored = |text: &str| text.replace(DELIMITER, &separator.to_string());
    let mut format = csv::ReaderBuilder::new();
    let mut reader =
        format.delimiter(DELIMITER.as_bytes()[0]).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut rows, mut record) = (Vec::new(), csv::StringRecord::new());
    loop {
        let start = reader.position().clone();
        if !reader.read_record(&mut record)? {
            return Ok(rows);
        }
        let read = &text[start.byte() as usize..reader.position().byte() as usize];
        let line = start.line() as usize + read.bytes().take_while(|&byte| byte == b'\n').count();
        let written = read.trim_matches(['\n', ' ']);
        let typed: Vec<&str> = written.split(DELIMITER).map(str::trim).collect();
        let cell = |(column, cell): (usize, &str)| {
            // In `"green tea" -matcha` the marks are text, which the CSV reader would drop.
            let is_text =
                typed.len() == record.len() && typed[column].replace("\"\"", "").trim_matches('"').contains('"');
            restored(if is_text { typed[column] } else { cell }).trim().to_owned()
        };
        let cells = record.iter().enumerate().map(cell).collect();
        let row = Row { place: format!("{}:{line}", path.display()), cells, text: restored(written) };
        rows.extend((!row.says_nothing()).then_some(row));
    }
}
