//! A list of seeds as an editor or a spreadsheet saves it: on each line a URL, and perhaps a category.

use super::credentials::Credentials;
use super::seeds::{Seed, is_url};
use crate::settings::sheet::read_text;
use anyhow::{Context, Result, bail};
use std::path::Path;

const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];

pub fn read(path: &Path, credentials: &mut Credentials) -> Result<Vec<Seed>> {
    let mut seeds = Vec::new();
    let mut category_column = None;
    for (number, line) in read_text(path)?.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        let cells = cells(line);
        let mut filled = cells.iter().filter(|cell| !cell.is_empty());
        if filled.next().is_none_or(|first| first.starts_with('#')) {
            continue;
        }
        if seeds.is_empty() && !cells.iter().any(|cell| looks_like_address(cell)) {
            category_column = cells.iter().position(|cell| cell.eq_ignore_ascii_case("category"));
            continue;
        }
        let seed = parse_row(&cells, category_column, credentials);
        seeds.push(seed.with_context(|| format!("{}, line {}", path.display(), number + 1))?);
    }
    if seeds.is_empty() {
        bail!("{} lists no URL such as https://example.org/", path.display());
    }
    Ok(seeds)
}

/// A first line such as `example.org` is a mistake to name, and no title to pass over.
fn looks_like_address(cell: &str) -> bool {
    let has_inner_dot = cell.split_once('.').is_some_and(|(_, rest)| rest.starts_with(char::is_alphanumeric));
    is_url(cell) || (has_inner_dot && !cell.contains(' '))
}

fn parse_row(cells: &[String], category_column: Option<usize>, credentials: &mut Credentials) -> Result<Seed> {
    let (urls, others): (Vec<_>, Vec<_>) = cells.iter().filter(|cell| !cell.is_empty()).partition(|cell| is_url(cell));
    let [url] = urls[..] else { bail!("expected one URL that starts with http:// or https://") };
    let category = match (category_column, &others[..]) {
        (Some(column), _) => cells.get(column),
        (None, [] | [_]) => others.first().copied(),
        (None, _) => bail!("cannot tell which column is the category: name it \"category\" in a title row"),
    };
    Seed::parse(url, category.map(String::as_str), credentials)
}

fn cells(line: &str) -> Vec<String> {
    let line = line.trim_matches(' ');
    // After a URL at the start, a space separates too, unless it only pads another separator.
    if let Some((url, rest)) = line.split_once(' ')
        && is_url(url)
        && !url.contains(SEPARATORS)
        && !rest.trim_start_matches(' ').starts_with(SEPARATORS)
    {
        return vec![url.into(), rest.split('#').next().unwrap_or(rest).trim().into()];
    }
    let unquoted: String = line.split('"').step_by(2).collect();
    let before_url = unquoted.to_ascii_lowercase().find("http").map(|at| unquoted[..at].trim_end_matches(' '));
    let separator = (unquoted.contains('\t').then_some('\t'))
        .or_else(|| before_url?.chars().last().filter(|last| SEPARATORS.contains(last)))
        .or_else(|| unquoted.chars().find(|character| SEPARATORS.contains(character)));
    let mut format = csv::ReaderBuilder::new();
    format.has_headers(false).delimiter(separator.unwrap_or('\t') as u8);
    let row = format.from_reader(line.as_bytes()).into_records().flatten().next().unwrap_or_default();
    row.iter().map(|cell| cell.trim().trim_matches('"').into()).collect()
}
