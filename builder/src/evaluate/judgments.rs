//! Reads judgments: a table of queries, pages and grades, or JSON Lines.

use anyhow::{Context, Result, bail, ensure};
use findling_common::sheet::columns::{self, Column};
use findling_common::sheet::{self, Row};
use findling_core::text::platform;
use foldhash::HashMap;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;
use std::path::Path;

const FORM: &str = "a judgment is a query and its right pages, each perhaps with a grade of 0 or more";

pub struct Judgment {
    pub query: String,
    /// The grade of each right page, by the page's name.
    pub pages: BTreeMap<String, f64>,
}

/// What one row says: a query, and pages with their grades.
type Entry = (String, Vec<(String, f64)>);
/// Gives the name of the site's page at a URL or path, if it has one.
type FindPage<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A page that does not exist would count as a miss of the search, so it is an error.
pub fn read(path: &Path, find_page: FindPage) -> Result<Vec<Judgment>> {
    let text = sheet::read_text(path)?;
    let entries = if text.lines().any(|line| line.trim_start().starts_with('{') && line.trim_end().ends_with('}')) {
        let lines =
            (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        let lines = lines.skip_while(|(_, title)| !title.contains('{'));
        lines.map(|(number, line)| (format!("{}:{number}", path.display()), from_json(line))).collect()
    } else {
        ensure!(!text.trim_start().starts_with(['{', '[']), "{}: JSON needs one object on each line", path.display());
        from_table(&sheet::rows(path, &text)?, find_page)
    };
    let (mut judgments, mut numbers) = (Vec::new(), HashMap::default());
    for (place, entry) in entries {
        let (query, pages) = entry.context(place.clone())?;
        let has_grades = pages.iter().all(|(_, grade)| (0.0..f64::INFINITY).contains(grade));
        ensure!(!query.is_empty() && !pages.is_empty() && has_grades, "{place}: {FORM}");
        let number = *numbers.entry(same_query(&query)).or_insert_with(|| {
            judgments.push(Judgment { query, pages: BTreeMap::new() });
            judgments.len() - 1
        });
        for (page, grade) in pages.into_iter().filter(|&(_, grade)| grade > 0.0) {
            let name = find_page(&page).with_context(|| format!("{place}: the site has no indexed page \"{page}\""))?;
            judgments[number].pages.insert(name, grade);
        }
    }
    judgments.retain(|judgment| !judgment.pages.is_empty());
    ensure!(!judgments.is_empty(), "{} holds no query with a right page", path.display());
    Ok(judgments)
}

/// The same for rows that spell one query in different ways. Only `OR` means something else in small letters.
fn same_query(query: &str) -> Vec<String> {
    let word = |word: &str| if word == "OR" { word.into() } else { word.to_lowercase() };
    platform::compose(query).split_whitespace().map(word).collect()
}

fn from_json(line: &str) -> Result<Entry> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Relevant {
        Page(String),
        Pages(Vec<String>),
        Grades(BTreeMap<String, f64>),
    }
    let object: Map<String, Value> = serde_json::from_str(line).ok().context("a line must be one JSON object")?;
    let get = |name: &str| object.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
    let query = get("query").or(get("text")).and_then(Value::as_str).context("it has no \"query\" that is text")?;
    let pages = match get("relevant").and_then(|value| Relevant::deserialize(value).ok()) {
        Some(Relevant::Page(page)) => vec![(page, 1.0)],
        Some(Relevant::Pages(pages)) => pages.into_iter().map(|page| (page, 1.0)).collect(),
        Some(Relevant::Grades(grades)) => grades.into_iter().collect(),
        None => bail!("\"relevant\" must be a list of pages, or an object of pages and their grades"),
    };
    Ok((query.into(), pages))
}

fn from_table(rows: &[Row], find_page: FindPage) -> Vec<(String, Result<Entry>)> {
    let is_header = |row: &Row| {
        [Column::Query, Column::Address].iter().all(|&kind| columns::find(&row.cells, kind).next().is_some())
    };
    let looks_like_page =
        |cell: &str| find_page(cell).is_some() || cell.contains(".htm") || cell.starts_with('/') || cell.ends_with('/');
    // Above the first row with a page stand titles, and perhaps a header in words that are not known.
    let start = rows.iter().position(|row| is_header(row) || row.filled().any(looks_like_page)).unwrap_or(0);
    let header = rows.get(start).filter(|row| is_header(row));
    let entry = |row: &Row| match header {
        Some(header) => by_header(row, &header.cells),
        None => by_position(row, find_page),
    };
    let rows = rows[start..].iter().filter(|row| header.is_none_or(|header| header.cells != row.cells));
    rows.map(|row| (row.place.clone(), entry(row))).collect()
}

fn by_header(row: &Row, header: &[String]) -> Result<Entry> {
    let cells = |kind| columns::find(header, kind).map(|column| row.cell(column));
    let mut grades = cells(Column::Grade);
    let mut pages = Vec::new();
    for page in cells(Column::Address) {
        let cell = grades.next().filter(|cell| !cell.is_empty()).unwrap_or("1");
        let grade = parse_grade(cell).with_context(|| format!("the grade \"{cell}\" is not a number"))?;
        pages.extend((!page.is_empty()).then(|| (page.to_owned(), grade)));
    }
    // A row may go on past its header, with more pages.
    add_pages(row.cells.iter().skip(header.len()).map(String::as_str), &mut pages);
    Ok((cells(Column::Query).next().unwrap_or_default().into(), pages))
}

fn by_position(row: &Row, find_page: FindPage) -> Result<Entry> {
    let (query, mut pages) = (row.filled().next().unwrap_or_default(), Vec::new());
    add_pages(row.filled().skip(1), &mut pages);
    let is_page = |cell: &str| find_page(cell).is_some();
    if pages.first().is_some_and(|(first, _)| !is_page(first) && !first.contains(['.', '/']))
        && row.filled().any(is_page)
    {
        bail!("cannot tell the columns apart: name them Query, Page and Grade in a header row");
    }
    Ok((query.into(), pages))
}

/// A number is the grade of the page before it.
fn add_pages<'a>(cells: impl Iterator<Item = &'a str>, pages: &mut Vec<(String, f64)>) {
    for cell in cells.filter(|cell| !cell.is_empty()) {
        match (pages.last_mut(), parse_grade(cell)) {
            (Some((_, grade)), Some(number)) => *grade = number,
            _ => pages.push((cell.into(), 1.0)),
        }
    }
}

fn parse_grade(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok()
}
