//! A list of seeds as an editor or a spreadsheet saves it: on each line a URL, and perhaps a category.

use super::seed::Seed;
use crate::http::credentials::Credentials;
use crate::urls::is_url;
use anyhow::{Context, Result, bail, ensure};
use findling_common::sheet::columns::{self, Column};
use findling_common::sheet::{self, Row};
use std::path::Path;

pub fn read(path: &Path, credentials: &mut Credentials) -> Result<Vec<Seed>> {
    let mut rows = sheet::rows(path, &sheet::read_text(path)?)?;
    // A lone `#` heads a column of numbers.
    rows.retain(|row| !row.filled().next().is_some_and(|first| first.starts_with('#') && first != "#"));
    let (header, rows) = split_header(&rows);
    ensure!(!rows.is_empty(), "{} lists no URL such as https://example.org/", path.display());
    let mut seed = |row: &Row| {
        let (url, category) = spaced(row).map_or_else(|| in_columns(row, header), Ok)?;
        Seed::parse(without_comment(url), Some(&without_comment(category).replace('\\', "/")), credentials)
    };
    rows.iter().filter(|row| row.cells != header).map(|row| seed(row).context(row.place.clone())).collect()
}

/// The header's cells, if there is one, and the rows of seeds. Titles may stand above either.
fn split_header(rows: &[Row]) -> (&[String], &[Row]) {
    let above_urls = rows.iter().position(|row| row.filled().any(is_url)).unwrap_or(rows.len());
    let is_header = |row: &Row| row.filled().count() > 1 && row.filled().any(|cell| columns::named(cell).is_some());
    let header = rows[..above_urls].iter().rposition(|row| is_header(row) && !row.filled().any(looks_like_address));
    let below = &rows[header.map_or(0, |at| at + 1)..];
    let start = below.iter().position(|row| row.filled().any(looks_like_address)).unwrap_or(below.len());
    (header.map_or(&[], |at| &rows[at].cells), &below[start..])
}

/// `C#` holds no comment.
fn without_comment(cell: &str) -> &str {
    if cell.starts_with('#') { "" } else { cell.split(" #").next().unwrap_or(cell) }
}

/// A first line such as `example.org` is a mistake to name, and no title to pass over.
fn looks_like_address(cell: &str) -> bool {
    let first_word = cell.split(' ').next().unwrap_or(cell);
    let is_host =
        |(name, rest): (&str, &str)| name.contains(char::is_alphabetic) && rest.starts_with(char::is_alphabetic);
    cell.contains("://") || first_word.split_once('.').is_some_and(is_host)
}

/// A URL and its category with a space between, unless that space lies in the URL, as in `…/my docs/`.
fn spaced(row: &Row) -> Option<(&str, &str)> {
    if let Some(quoted) = row.text.strip_prefix('"').filter(|_| row.cell(0).starts_with('"')) {
        return quoted.split_once("\" ");
    }
    let (url, _) = row.cell(0).split_once(char::is_whitespace)?;
    let goes_on =
        ["/", ".html", ".htm"].iter().any(|ending| row.cell(0).ends_with(ending)) && !row.cell(0).contains(" #");
    let ends_here = url.ends_with('/') || (row.cells.len() == 1 && !goes_on);
    Some((url, row.text.strip_prefix(url)?)).filter(|_| is_url(url) && ends_here)
}

fn in_columns<'a>(row: &'a Row, header: &[String]) -> Result<(&'a str, &'a str)> {
    let is_remark = |column: usize| {
        header.get(column).is_some_and(|heading| heading.is_empty() || columns::named(heading) == Some(Column::Remark))
    };
    let cells = (0..row.cells.len()).filter(|&column| !is_remark(column)).map(|column| row.cell(column));
    let (urls, others): (Vec<_>, Vec<_>) = cells.filter(|cell| !cell.is_empty()).partition(|cell| is_url(cell));
    let [url] = urls[..] else { bail!("expected one URL that starts with http:// or https://") };
    let category = match (columns::find(header, Column::Category).next(), &others[..]) {
        (Some(column), _) => row.cell(column),
        (None, [] | [_]) => others.first().unwrap_or(&""),
        (None, _) => bail!("cannot tell which column is the category: name it \"Category\" in a header row"),
    };
    if header.is_empty() && may_be_one_url(row, url, category) {
        bail!("is \"{category}\" a category or a part of the URL? Put the URL in double quotes");
    }
    if row.filled().any(|cell| cell.contains('\n') && cell.contains("://")) {
        bail!("a cell runs over several lines: is a quotation mark left open?");
    }
    Ok((url, category))
}

/// As `…/map?at=1,2` and `…/wiki/Tea,_green` are.
fn may_be_one_url(row: &Row, url: &str, category: &str) -> bool {
    let is_joined =
        [',', ';', '|'].iter().any(|separator| row.text.starts_with(&format!("{url}{separator}{category}")));
    let is_no_name =
        category.starts_with(|c: char| !c.is_alphabetic()) || category.contains('=') || category.ends_with(".html");
    is_joined && is_no_name && !url.ends_with('/')
}
