//! The owner's glossary and Chinese dictionary.

use super::sheet;
use anyhow::{Result, bail};
use findling_core::text::{platform, primary_subtag, tokenize};
use std::path::Path;

const MAX_TERM_BYTES: usize = 200;

/// What heads a column of terms.
const COLUMN_NAMES: &str = "zh ru en cn de fr es ja ko it pt chinese russian english german french spanish japanese korean \
    term terms word words synonym synonyms equivalent equivalents translation alias aliases variant frequency \
    中文 汉语 俄文 俄语 英文 英语 术语 词 词语 词条 词频 同义词 译文 \
    китайский русский английский термин слово синоним синонимы перевод";

/// Whether each cell names a column, as `English`, `zh-CN` and `Synonym 2` do.
fn is_header<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    cells.all(|cell| {
        let cell = cell.to_lowercase();
        let name = primary_subtag(cell.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' '));
        name.is_empty() || COLUMN_NAMES.split(' ').any(|known| known == name)
    })
}

/// Each row holds terms that mean the same.
pub fn read_glossary(path: &Path) -> Result<Vec<Vec<String>>> {
    let mut groups = Vec::new();
    for (index, row) in sheet::rows(path, &sheet::read_text(path)?)?.into_iter().enumerate() {
        // `English, 英语, английский` is a fine row too, but as the first it is far likelier a header.
        if index == 0 && is_header(row.cells.iter().map(String::as_str)) {
            continue;
        }
        let terms: Vec<String> =
            row.cells.iter().filter(|cell| !cell.is_empty()).map(|cell| platform::compose(cell)).collect();
        for term in &terms {
            if term.contains('\n') {
                bail!("{}: a term runs over several lines: is a quotation mark left open?", row.place);
            } else if term.len() > MAX_TERM_BYTES {
                bail!("{}: a term is longer than the limit of {MAX_TERM_BYTES} bytes", row.place);
            } else if tokenize(term, &mut Vec::new()).1 == 0 {
                bail!("{}: \"{term}\" has no letters or digits to search by", row.place);
            }
        }
        if terms.len() < 2 {
            bail!(
                "{}: \"{}\" has no equivalent: a row needs two or more terms, with commas, semicolons or tabs between",
                row.place,
                terms.concat()
            );
        }
        groups.push(terms);
    }
    Ok(groups)
}

/// One word a line. jieba's own dictionaries have a frequency and a tag after it, which are passed over.
pub fn read_dictionary(path: &Path) -> Result<Vec<String>> {
    let text = sheet::read_text(path)?;
    let words = text.split(['\n', '\r']).filter_map(|line| line.trim().split([' ', '\t', ',', ';']).next());
    Ok(words
        .map(|word| word.trim_matches('"').to_owned())
        .filter(|word| !word.is_empty() && !word.starts_with('#'))
        .collect())
}
