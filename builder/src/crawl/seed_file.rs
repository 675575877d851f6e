//! A list of seeds as an editor or a spreadsheet saves it: on each line a URL, and perhaps a category.

use super::credentials::Credentials;
use super::seeds::{Seed, is_url};
use crate::settings::columns::{self, Column};
use crate::settings::sheet::{self, Row};
use anyhow::{Context, Result, bail};
use std::path::Path;

pub fn read(path: &Path, credentials: &mut Credentials) -> Result<Vec<Seed>> {
    let mut rows = sheet::rows(path, &sheet::read_text(path)?)?;
    rows.retain(|row| !row.filled().next().and_then(|first| first.strip_prefix('#')).is_some_and(looks_like_address));
    let Some(start) = rows.iter().position(|row| row.filled().any(looks_like_address)) else {
        bail!("{} lists no URL such as https://example.org/", path.display());
    };
    let is_header = |row: &&Row| row.filled().count() > 1 && row.filled().any(|cell| columns::named(cell).is_some());
    let header = rows[..start].iter().rfind(is_header).map_or(&[][..], |row| &row.cells);
    let mut seed = |row: &Row| {
        let (url, category) = spaced(row).filter(|_| header.is_empty()).map_or_else(|| in_columns(row, header), Ok)?;
        let category = format!(" {category}").split(" #").next().map(|category| category.replace('\\', "/"));
        Seed::parse(url, category.as_deref(), credentials)
    };
    let rows = rows[start..].iter().filter(|row| row.cells != header);
    rows.map(|row| seed(row).context(row.place.clone())).collect()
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
    let may_go_on = !category.starts_with(char::is_alphabetic) || category.contains('=') || category.ends_with(".html");
    let is_joined = |separator| row.text.starts_with(&format!("{url}{separator}{category}"));
    if header.is_empty()
        && !category.is_empty()
        && !url.ends_with('/')
        && may_go_on
        && [',', ';', '|'].into_iter().any(is_joined)
    {
        bail!("is \"{category}\" a category or a part of the URL? Put the URL in double quotes");
    }
    if row.filled().any(|cell| cell.contains('\n') && cell.contains("://")) {
        bail!("a cell runs over several lines: is a quotation mark left open?");
    }
    Ok((url.split(" #").next().unwrap_or(url), category))
}
