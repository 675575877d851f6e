//! Puts the pages in order by each sort field. A field holds numbers, dates or text, and its values tell which.

mod chinese;
mod dates;
mod numbers;
mod ranges;
mod time_zones;

use crate::corpus::{Corpus, Page};
use crate::report::Warning;
use anyhow::{Result, ensure};
use findling_core::bundle::keys;
use findling_core::bundle::table::Row;
use findling_core::bundle::values::Kind;
use foldhash::HashSet;
use rayon::prelude::*;
use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

pub use dates::DateOrder;
pub use numbers::DecimalMark;

/// The entry script names no more fields than this.
const MAX_LISTED_FIELDS: usize = 100;
const MAX_WARNINGS: usize = 10;

/// How to read what the values themselves leave open. What is `None` goes by each page's language.
#[derive(Clone, Copy, Default)]
pub struct Notation {
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
}

/// The fields to offer to readers, in alphabetical order.
pub struct SortNames {
    pub all: Vec<String>,
    pub numbers: Vec<String>,
    pub dates: Vec<String>,
}

pub struct Sorts {
    pub rows: Vec<Row>,
    pub names: SortNames,
    pub warnings: Vec<Warning>,
}

/// A page's first value for a field.
struct Value<'a> {
    number: u32,
    page: &'a Page,
    name: &'a str,
    text: &'a str,
    is_listed: bool,
}

/// The kind of a field that is not text, and what each of its values means, if anything. A date is in seconds since 1970.
type Quantities = (Kind, Vec<Option<f64>>);

impl Value<'_> {
    fn warning(&self, what: &str) -> Warning {
        Warning::new(self.page.name(), format!("the sort field \"{}\" has \"{}\", {what}", self.name, self.text))
    }
}

pub fn sort(corpus: &Corpus, notation: Notation) -> Result<Sorts> {
    let mut fields: BTreeMap<Vec<u8>, Vec<Value>> = BTreeMap::new();
    for (number, page) in (0..).zip(&corpus.pages) {
        let listed = page.fields().sorts.iter().map(|field| (field, true));
        for ((name, text), is_listed) in listed.chain(page.fields().unlisted_sorts.iter().map(|field| (field, false))) {
            let values = fields.entry(keys::key(keys::SORT, name.as_bytes())).or_default();
            if values.last().is_none_or(|last| last.number != number) {
                values.push(Value { number, page, name, text, is_listed });
            }
        }
    }
    let mut by_use: Vec<&Vec<Value>> = fields
        .values()
        .filter(|values| values.iter().filter(|value| value.is_listed).count() * 2 > values.len())
        .collect();
    by_use.sort_by_key(|values| Reverse(values.len()));
    let mut names: Vec<String> = by_use.iter().take(MAX_LISTED_FIELDS).map(|values| values[0].name.into()).collect();
    names.sort_unstable();

    let row = |(key, values): (Vec<u8>, Vec<Value>)| {
        let mut warnings = Vec::new();
        let (ranks, quantities) = rank(&values, notation, &mut warnings)?;
        let ranks = values.iter().zip(ranks).map(|(value, rank)| (value.number, rank));
        let bits = keys::write_sparse_column(&Vec::from_iter(ranks), corpus.pages.len());
        let kind = quantities.as_ref().map(|(kind, _)| (values[0].name.to_owned(), *kind));
        let mut rows = vec![Row { key, bits, ..Row::default() }];
        rows.extend(quantities.map(|(kind, quantities)| ranges::row(values[0].name, kind, &quantities)));
        Ok((rows, kind, warnings))
    };
    let done: Vec<Result<_>> = fields.into_par_iter().map(row).collect();
    let (rows, kinds, warnings): (Vec<_>, Vec<_>, Vec<_>) = done.into_iter().collect::<Result<_>>()?;
    let [numbers, dates] = [Kind::Number, Kind::Date].map(|wanted| {
        let listed = kinds.iter().flatten().filter(|(name, kind)| *kind == wanted && names.contains(name));
        listed.map(|(name, _)| name.clone()).collect()
    });
    let mut warnings = warnings.concat();
    if let Some(more) = warnings.len().checked_sub(MAX_WARNINGS).filter(|&more| more > 0) {
        warnings.splice(MAX_WARNINGS.., [Warning::new("sort fields", format!("{more} more warnings like these"))]);
    }
    Ok(Sorts { rows: rows.into_iter().flatten().collect(), names: SortNames { all: names, numbers, dates }, warnings })
}

/// Each value's rank from 1, or 0 for one that comes last in either direction.
fn rank(values: &[Value], notation: Notation, warnings: &mut Vec<Warning>) -> Result<(Vec<u32>, Option<Quantities>)> {
    let plain: Vec<String> = values.iter().map(|value| plain(value.text)).collect();
    let in_language = || plain.iter().zip(values).map(|(text, value)| (text.as_str(), value.page.declared_lang()));
    let dates: Vec<_> = in_language().map(|(text, lang)| dates::read(text, lang)).collect();
    let numbers: Vec<_> = plain.iter().map(|text| numbers::read(text)).collect();

    let date_count = dates.iter().flatten().count();
    let number_count = (0..values.len()).filter(|&at| numbers[at].is_some() && dates[at].is_none()).count();
    // "On request" may stand on most products, and the field still holds prices.
    let words = (0..values.len()).filter(|&at| numbers[at].is_none() && dates[at].is_none()).map(|at| &plain[at]);
    let (typed, words) = (date_count.max(number_count), words.collect::<HashSet<_>>().len());
    // But a few titles such as "1984" do not make a field of numbers.
    if typed == 0 || words > typed * typed.min(3) {
        return Ok((ranks(&Vec::from_iter(plain.iter().map(Some)), Ord::cmp), None));
    }
    let years = plain.iter().filter(|text| dates::read_bare(text).is_some()).count();
    let (keys, kind) = if date_count > 0 && date_count + years >= number_count - years.min(number_count) {
        let dates = dates.into_iter().zip(&plain).map(|(date, text)| date.or_else(|| dates::read_bare(text)));
        (times(values, &Vec::from_iter(dates), notation.date_order, warnings)?, Kind::Date)
    } else {
        let shown = notation.decimal_mark.or_else(|| numbers::shown_mark(numbers.iter().flatten()));
        let size = |(number, value): (&Option<numbers::Number>, &Value)| {
            Some(number.as_ref()?.size(shown, value.page.declared_lang()))
        };
        (numbers.iter().zip(values).map(size).collect(), Kind::Number)
    };
    let mut others = values.iter().zip(&keys).filter(|(_, key)| key.is_none());
    if let Some((first, _)) = others.next() {
        let more = Some(others.count()).filter(|&more| more > 0).map(|more| format!(", as do {more} more"));
        let kind = if kind == Kind::Date { "date" } else { "number" };
        warnings.push(first.warning(&format!("which is no {kind} and comes last{}", more.unwrap_or_default())));
    }
    Ok((ranks(&keys, f64::total_cmp), Some((kind, keys))))
}

/// In small letters, with ASCII for full-width signs and one kind of space.
fn plain(text: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8),
        '−' | '–' => '-',
        _ if c.is_whitespace() => ' ',
        _ => c,
    };
    text.to_lowercase().chars().map(narrow).collect()
}

/// Settles whether `04/03/2021` has the day or the month first: by the settings, the other dates, or the language.
fn times(
    values: &[Value],
    dates: &[Option<dates::Date>],
    setting: Option<DateOrder>,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Option<f64>>> {
    let in_order = |order| Vec::from_iter(dates.iter().map(|date| date.map(|date| date.time(order))));
    let read = || values.iter().zip(dates).filter_map(|(value, date)| Some((value, (*date)?)));
    let unknown_zone = read().find(|(_, date)| date.has_unknown_zone);
    warnings.extend(unknown_zone.map(|(value, _)| value.warning("whose time zone is unknown and is read as UTC")));

    let orders = [DateOrder::DayFirst, DateOrder::MonthFirst];
    let fitting: Vec<_> = orders.into_iter().filter(|&order| read().all(|(_, date)| date.fits(order))).collect();
    let [day_first, month_first] = orders.map(|order| ranks(&in_order(order), f64::total_cmp));
    if let Some(order) =
        setting.or((fitting.len() == 1 || day_first == month_first).then(|| *fitting.first().unwrap_or(&orders[0])))
    {
        return Ok(in_order(order));
    }
    let advice = "set date_order = \"day-first\" or \"month-first\" in findling.toml";
    let mut open = read().filter(|(_, date)| date.is_ambiguous()).map(|(value, _)| value);
    if let Some(value) = open.clone().find(|value| DateOrder::of_language(value.page.declared_lang()).is_none()) {
        let warning = value.warning(&format!("which may have the day or the month first: {advice}"));
        // `10-11-12` may as well be an article's number, which nobody sorts by.
        ensure!(
            value.text.len() <= "10-11-12".len() && !value.text.contains('/'),
            "{}: {}",
            warning.subject,
            warning.message
        );
        warnings.push(warning);
    }
    // Many British sites say no more than `en`.
    let guessed = open.find(|value| value.page.declared_lang() == "en");
    warnings.extend(guessed.map(|value| value.warning(&format!("which is read with the month first: {advice}"))));
    let time = |(value, date): (&Value, &Option<dates::Date>)| {
        date.map(|date| date.time(DateOrder::of_language(value.page.declared_lang()).unwrap_or(DateOrder::DayFirst)))
    };
    Ok(values.iter().zip(dates).map(time).collect())
}

fn ranks<T>(keys: &[Option<T>], compare: impl Fn(&T, &T) -> Ordering) -> Vec<u32> {
    let mut sorted: Vec<(&T, usize)> = keys.iter().zip(0..).filter_map(|(key, at)| Some((key.as_ref()?, at))).collect();
    sorted.sort_by(|a, b| compare(a.0, b.0));
    let mut ranks = vec![0; keys.len()];
    for (rank, equals) in (1..).zip(sorted.chunk_by(|a, b| compare(a.0, b.0).is_eq())) {
        equals.iter().for_each(|&(_, at)| ranks[at] = rank);
    }
    ranks
}

fn regex(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("the pattern is valid")
}
