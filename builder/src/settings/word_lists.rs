//! The owner's glossary and Chinese dictionary.

use anyhow::{Context, Result, bail, ensure};
use findling_common::sheet::columns::{self, Column};
use findling_common::sheet::{self, Row};
use findling_core::text::{platform, tokenize};
use std::path::Path;

const MAX_TERM_BYTES: usize = 200;
const MAX_TITLE_ROWS: usize = 10;

/// Whether `row` names the columns. `English, 英语, английский` does not: it names one thing, so it is an entry.
fn is_header(row: &Row, above: &[Row]) -> bool {
    let named: Vec<Column> = row.filled().filter_map(columns::named).collect();
    let are_two = |kinds: Vec<&Column>| kinds.windows(2).any(|pair| pair[0] != pair[1]);
    let of_terms = || named.iter().filter(|kind| matches!(kind, Column::Language(_) | Column::Terms(_)));
    if are_two(of_terms().filter(|kind| matches!(kind, Column::Language(_))).collect()) {
        return true;
    }
    // Other headings are everyday words too, so only titles may stand above them.
    let is_numbered = row.filled().all(|cell| cell.ends_with(|c: char| c.is_ascii_digit()));
    above.iter().all(|title| title.filled().count() < row.filled().count())
        && (are_two(of_terms().collect()) || (is_numbered && of_terms().count() > 1))
}

pub struct Glossary {
    /// Terms that mean the same.
    pub groups: Vec<Vec<String>>,
    /// Words that do not, whatever a model finds.
    pub unrelated: Vec<[String; 2]>,
}

/// A row holds terms that mean the same, or else only `word != word`.
pub fn read_glossary(path: &Path) -> Result<Glossary> {
    let (mut rows, mut unrelated) = (Vec::new(), Vec::new());
    for row in sheet::rows(path, &sheet::read_text(path)?)? {
        let only_cell = row.filled().next().filter(|_| row.filled().count() == 1);
        match only_cell.and_then(|cell| cell.split_once("!=")) {
            Some((a, b)) => unrelated.push([single_word(a, &row)?, single_word(b, &row)?]),
            None => rows.push(row),
        }
    }
    Ok(Glossary { groups: groups(&rows)?, unrelated })
}

fn single_word(side: &str, row: &Row) -> Result<String> {
    let word = term(side.trim()).context(row.place.clone())?;
    ensure!(!word.contains(' '), "{}: each side of != is one word, and \"{word}\" is not", row.place);
    Ok(word)
}

fn groups(rows: &[Row]) -> Result<Vec<Vec<String>>> {
    let header_at = (0..rows.len().min(MAX_TITLE_ROWS)).find(|&at| is_header(&rows[at], &rows[..at]));
    let header = header_at.map_or(&[][..], |at| &rows[at].cells);
    let start = header_at.or_else(|| rows.iter().position(|row| row.filled().count() > 1)).unwrap_or(0);
    // A first column without a heading holds row numbers.
    let holds_terms = |column: usize| match header.get(column) {
        Some(heading) if heading.is_empty() => column > 0,
        Some(heading) => !matches!(columns::named(heading), Some(Column::Remark | Column::Category | Column::Address)),
        None => true,
    };
    let columns: Vec<bool> = (0..header.len()).map(holds_terms).collect();
    let entry = |row: &Row| {
        let cells = row
            .cells
            .iter()
            .enumerate()
            .filter(|(column, cell)| !cell.is_empty() && columns.get(*column) != Some(&false));
        let terms: Vec<String> = cells.map(|(_, cell)| term(cell)).collect::<Result<_>>()?;
        // Under a header, a row with empty cells is a term that has not been translated yet.
        if terms.len() < 2 && (header.is_empty() || row.cells.len() == 1) {
            bail!(
                "\"{}\" has no equivalent: a row needs two or more terms, with commas, semicolons or tabs between",
                terms.concat()
            );
        }
        Ok(terms)
    };
    let entries = rows[start..].iter().filter(|row| row.cells != header);
    let mut groups = entries.map(|row| entry(row).context(row.place.clone())).collect::<Result<Vec<_>>>()?;
    if groups.len() > 2
        && (1_usize..).zip(&groups).all(|(number, terms)| terms.len() > 2 && terms[0] == number.to_string())
    {
        bail!(
            "{}: are these row numbers or terms? Name the columns in a header, such as No, English, Russian",
            rows[start].place
        );
    }
    if !groups.is_empty() && groups.iter().all(|terms| terms.len() < 2) {
        bail!("{}: under this header no row has two terms", rows[start].place);
    }
    groups.retain(|terms| terms.len() > 1);
    Ok(groups)
}

fn term(cell: &str) -> Result<String> {
    if cell.contains('\n') {
        bail!("a term runs over several lines: is a quotation mark left open?");
    } else if cell.len() > MAX_TERM_BYTES {
        bail!("a term is longer than the limit of {MAX_TERM_BYTES} bytes");
    } else if tokenize(cell, &mut Vec::new()).1 == 0 {
        bail!("\"{cell}\" has no letters or digits to search by");
    }
    Ok(platform::compose(&Vec::from_iter(cell.split_whitespace()).join(" ")))
}

/// Chinese words, however they are separated. The frequencies and tags of jieba's own dictionaries are passed over.
pub fn read_dictionary(path: &Path) -> Result<Vec<String>> {
    let text = sheet::read_text(path)?;
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let pieces =
        lines.flat_map(|line| line.split(|c: char| c.is_whitespace() || c == '"' || sheet::SEPARATORS.contains(&c)));
    Ok(pieces.filter(|piece| !piece.is_ascii()).map(String::from).collect())
}
