//! Reads text files and tables as people and spreadsheets save them.

use anyhow::{Context, Result, bail};
use std::path::Path;

/// UTF-8, or what a byte order mark says.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(at) = text.find(['\u{FFFD}', '\0']).filter(|_| has_errors || text.contains('\0')) {
        bail!(
            "{}:{}: this is not UTF-8 text: save the file as UTF-8",
            path.display(),
            1 + text[..at].matches('\n').count()
        );
    }
    Ok(text.into_owned())
}

pub struct Row {
    /// `file:line`, for messages.
    pub place: String,
    /// Trimmed. Empty cells at the end are left out.
    pub cells: Vec<String>,
}

/// The rows of a CSV or TSV file, without blank rows, `#` comments and the title rows above the table.
pub fn rows(path: &Path, text: &str) -> Result<Vec<Row>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let read = |separator: u8| -> Result<Vec<Row>> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut rows = Vec::new();
        for record in reader.records() {
            let record = record?;
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let blank_lines = text[start..].bytes().take_while(|&byte| byte == b'\n').count() as u64;
            let line = record.position().map_or(0, csv::Position::line) + blank_lines;
            let mut cells: Vec<String> = record.iter().map(|cell| cell.trim().into()).collect();
            while cells.pop_if(|cell| cell.is_empty()).is_some() {}
            if cells.first().is_some_and(|first| !first.starts_with("# ") && !first.starts_with("sep=")) {
                rows.push(Row { place: format!("{}:{line}", path.display()), cells });
            }
        }
        Ok(rows)
    };
    // The separator is the one that splits the most rows. In a tie, a comma is likelier to be text.
    let readings = [b'|', b',', b';', b'\t'].map(read).into_iter().collect::<Result<Vec<_>>>()?;
    let mut rows = readings
        .into_iter()
        .max_by_key(|rows| rows.iter().filter(|row| row.cells.len() > 1).count())
        .unwrap_or_default();
    let titles = rows.iter().position(|row| row.cells.len() > 1).unwrap_or(0);
    rows.drain(..titles);
    Ok(rows)
}
