//! Cuts a CSV or TSV file into records, as spreadsheets save such files.

use super::mapping::Mapping;
use crate::size::{MAX_PAGE_BYTES, too_large};
use anyhow::{Result, bail, ensure};
use csv::StringRecord;
use regex::Regex;
use serde_json::{Map, Value};
use std::cmp::Reverse;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Titles and notes may stand above the header.
const MAX_ROWS_ABOVE_HEADER: usize = 30;
/// What a spreadsheet saves for a formula that has no value, in English and in Russian.
const FORMULA_ERRORS: [&str; 12] = [
    "#DIV/0!",
    "#N/A",
    "#NAME?",
    "#NULL!",
    "#NUM!",
    "#REF!",
    "#VALUE!",
    "#ДЕЛ/0!",
    "#ЗНАЧ!",
    "#ИМЯ?",
    "#Н/Д",
    "#ССЫЛКА!",
];

pub struct Table {
    text: String,
    separator: u8,
    /// Empty for a column with no heading.
    headings: Vec<String>,
    header_line: usize,
}

pub struct Row<'a> {
    /// From 1. A row with line breaks in its cells has that of its first line.
    pub line: usize,
    /// As it was written.
    text: &'a str,
    cells: StringRecord,
}

impl Row<'_> {
    fn values(&self) -> impl Iterator<Item = &str> {
        // `="007"` is how exports keep a spreadsheet from dropping the zeros.
        let cells = self.cells.iter().map(str::trim);
        cells.map(|cell| cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell))
    }

    /// Whether it is blank or a ruled line.
    fn says_nothing(&self) -> bool {
        self.values().all(|cell| cell.chars().all(|c| "-=\x1A".contains(c)))
    }
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row<'_>> + Send {
    let mut format = csv::ReaderBuilder::new();
    let mut reader = format.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let next = move || {
        let (start, mut cells) = (reader.position().clone(), StringRecord::new());
        // Valid UTF-8 in memory, with rows of any length, gives no error.
        reader.read_record(&mut cells).ok().filter(|&has_read| has_read)?;
        let read = &text[start.byte() as usize..reader.position().byte() as usize];
        let line = start.line() as usize + read.bytes().take_while(|&byte| byte == b'\n').count();
        Some(Row { line, text: read.trim_matches('\n'), cells })
    };
    std::iter::from_fn(next).filter(|row| !row.says_nothing())
}

impl Table {
    /// The header is the first row for whose headings `map` gives a mapping. That also shows the separator, and passes
    /// over Excel's line `sep=;`. Lines in `text` end in `\n`.
    pub fn new(text: String, map: impl Fn(&[String]) -> Result<Mapping>) -> Result<(Self, Mapping)> {
        let candidates = SEPARATORS
            .into_iter()
            .flat_map(|separator| rows(&text, separator).take(MAX_ROWS_ABOVE_HEADER).map(move |row| (separator, row)));
        let candidates = candidates.map(|(separator, row)| {
            let headings: Vec<String> =
                row.values().map(|it| Vec::from_iter(it.split_whitespace()).join(" ")).collect();
            let named: Vec<String> = headings.iter().filter(|it| !it.is_empty()).cloned().collect();
            let mapping = map(&named);
            // If no row will do, the error is that of the widest.
            let merit = (mapping.is_ok().then_some(Reverse(row.line)), named.len(), Reverse(row.line));
            (merit, Self { text: String::new(), separator, headings, header_line: row.line }, mapping)
        });
        let Some((_, table, mapping)) = candidates.max_by_key(|(merit, ..)| *merit) else { bail!("it has no rows") };
        let table = Self { text, ..table };
        table.check_quotation_marks()?;
        let mapping = mapping?;
        ensure!(table.rows().next().is_some(), "it has no rows below its header");
        Ok((table, mapping))
    }

    /// A mark that is left open makes one cell of the rows below it, and would publish their drafts and private columns.
    fn check_quotation_marks(&self) -> Result<()> {
        let separator = format!(r"\x{:02X}", self.separator);
        let cell = format!(r#"(?:"(?:[^"]|"")*" *|[^"\n{separator}][^\n{separator}]*|)"#);
        let sound = Regex::new(&format!("^{cell}(?:{separator}{cell})*$"))?;
        match self.rows().find(|row| row.text.contains('\n') && !sound.is_match(row.text)) {
            Some(row) => bail!("a quotation mark in the row on line {} is left open", row.line),
            None => Ok(()),
        }
    }

    /// Those below the header, without its repeats.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> + Send {
        // Files that were joined have a header each.
        let is_header = |row: &Row| row.values().eq(self.headings.iter().map(String::as_str));
        rows(&self.text, self.separator).filter(move |row| row.line > self.header_line && !is_header(row))
    }

    /// The numbers, from 1, of the columns that have values but no heading.
    pub fn unnamed_columns(&self) -> impl Iterator<Item = usize> {
        let is_filled = |column| self.rows().any(|row| row.values().nth(column).is_some_and(|cell| !cell.is_empty()));
        (0..self.headings.len()).filter(move |&it| self.headings[it].is_empty() && is_filled(it)).map(|it| it + 1)
    }

    /// Columns with the same heading make a list.
    pub fn parse(&self, row: &Row) -> Result<Map<String, Value>> {
        ensure!(row.text.len() as u64 <= MAX_PAGE_BYTES, too_large());
        ensure!(
            row.values().skip(self.headings.len()).all(str::is_empty),
            "it has more cells than the header: put a cell that holds {:?} in double quotes",
            char::from(self.separator)
        );
        let mut object = Map::new();
        for (name, cell) in self.headings.iter().zip(row.values()).filter(|it| !it.0.is_empty() && !it.1.is_empty()) {
            let value = match cell {
                _ if FORMULA_ERRORS.contains(&cell) => continue,
                _ if cell.eq_ignore_ascii_case("true") || cell == "ИСТИНА" => Value::Bool(true),
                _ if cell.eq_ignore_ascii_case("false") || cell == "ЛОЖЬ" => Value::Bool(false),
                _ => cell.into(),
            };
            match object.get_mut(name) {
                None => drop(object.insert(name.clone(), value)),
                Some(Value::Array(list)) => list.push(value),
                Some(first) => *first = vec![first.take(), value].into(),
            }
        }
        Ok(object)
    }
}
