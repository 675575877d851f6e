//! Makes the dates among a sort field's values sort by time, in the forms that people write them.

use super::appendix::sort_values;
use crate::corpus::Corpus;
use chrono::{Month, NaiveDate, NaiveDateTime, TimeDelta, Weekday};
use findling_core::bundle::keys;
use regex::Regex;
use std::sync::LazyLock;

const MAX_DATE_BYTES: usize = 60;
/// As they stand in a date. Alone they end in another letter, or lack the last.
const RUSSIAN_MONTHS: &str = "января февраля марта апреля мая июня июля августа сентября октября ноября декабря";
const FILLERS: [&str; 13] = ["st", "nd", "rd", "th", "of", "at", "г", "год", "года", "в", "年", "月", "日"];

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

static TIME: LazyLock<Regex> = LazyLock::new(|| {
    let clock = r"(?<h>[0-9]{1,2}):(?<m>[0-9]{2})(?::(?<s>[0-9]{2}(?:\.[0-9]+)?))?\s*(?:(?<half>[ap])\.?m\.?)?";
    regex(&format!(
        r"[t\s]{clock}\s*[a-z]{{0,4}}(?:(?<sign>[+-])(?<zh>[0-9]{{1,2}}):?(?<zm>[0-9]{{2}})?)?(?: [a-z]+)?$"
    ))
});
static TOKEN: LazyLock<Regex> = LazyLock::new(|| regex(r"[0-9]+|[^0-9\s,./-]+"));
/// `04/03/21`, but not the version `1.2.10`.
static SHORT_YEAR: LazyLock<Regex> = LazyLock::new(|| regex(r"^(?:\d\d?/\d\d?/|\d\d[.-]\d\d[.-])\d\d(?:$|[\s,])"));

/// The date without its time of day, and that time in UTC.
fn split_time(text: &str) -> (&str, TimeDelta) {
    let Some(time) = TIME.captures(text) else { return (text, TimeDelta::zero()) };
    let part = |name| time.name(name).map_or("", |part| part.as_str());
    let number = |name| part(name).parse::<f64>().unwrap_or(0.0);
    let hour = match part("half") {
        "a" => number("h") % 12.0,
        "p" => number("h") % 12.0 + 12.0,
        _ => number("h"),
    };
    let offset = (number("zh") * 60.0 + number("zm")) * if part("sign") == "-" { -1.0 } else { 1.0 };
    let seconds = (hour * 60.0 + number("m") - offset) * 60.0 + number("s");
    (&text[..time.get_match().start()], TimeDelta::microseconds((seconds * 1e6).round() as i64))
}

fn month(word: &str) -> Option<u32> {
    let english = if word == "sept" { Ok(Month::September) } else { word.parse() };
    let russian = word.replace(['ь', 'й'], "я");
    let is_meant = |name: &str| russian.chars().count() >= 3 && name.starts_with(&russian);
    let found = (1..).zip(RUSSIAN_MONTHS.split(' ')).find(|(_, name)| is_meant(name)).map(|(number, _)| number);
    english.ok().map(|month| month.number_from_month()).or(found)
}

/// What lower-case `text` means with the day first, and with the month first. Most forms mean one thing.
fn readings(text: &str) -> Option<[Option<NaiveDateTime>; 2]> {
    if text.len() > MAX_DATE_BYTES || text.bytes().filter(u8::is_ascii_digit).count() < 4 {
        return None;
    }
    let (text, time) = split_time(text);
    let (mut numbers, mut named) = (Vec::new(), None);
    for token in TOKEN.find_iter(text).map(|token| token.as_str()) {
        if let Ok(number) = token.parse::<u32>() {
            numbers.push(number);
        } else if !FILLERS.contains(&token) && token.parse::<Weekday>().is_err() {
            named = Some(month(token).filter(|_| named.is_none())?);
        }
    }
    let (year, orders) = match (named, &numbers[..]) {
        (Some(month), &[year @ 1000..=9999]) => (year, [(month, 1); 2]),
        (Some(month), &[day, year @ 1000..=9999] | &[year @ 1000..=9999, day]) => (year, [(month, day); 2]),
        (None, &[year @ 1000..=9999, month] | &[month, year @ 1000..=9999]) => (year, [(month, 1); 2]),
        (None, &[year @ 1000..=9999, month, day]) => (year, [(month, day); 2]),
        (None, &[day, month, year @ 1000..=9999]) if text.contains('.') && month <= 12 => (year, [(month, day); 2]),
        (None, &[first, second, year @ 1000..=9999]) => (year, [(second, first), (first, second)]),
        _ => return None,
    };
    let date = |(month, day)| NaiveDate::from_ymd_opt(year as i32, month, day);
    Some(orders.map(|order| Some(NaiveDateTime::from(date(order)?) + time))).filter(|both| *both != [None, None])
}

/// Rewrites the dates among one field's lower-case values so that they sort as text. A date such as `25/03/2021`
/// shows how to read the others. Returns the place of a value whose meaning stays open.
pub fn make_sortable(values: &mut [(String, usize)]) -> Option<usize> {
    let all: Vec<_> = values.iter().map(|(value, _)| readings(value)).collect();
    let fits = [0, 1].map(|order| all.iter().flatten().all(|both| both[order].is_some()));
    let open = all.iter().position(|both| fits[0] == fits[1] && both.is_some_and(|both| both[0] != both[1]));
    let open = open.or_else(|| values.iter().position(|(value, _)| SHORT_YEAR.is_match(value)));
    for ((value, _), both) in values.iter_mut().zip(all) {
        let date =
            both.and_then(|[day_first, month_first]| day_first.filter(|_| fits != [false, true]).or(month_first));
        if let Some(date) = date {
            *value = date.to_string();
        }
    }
    open
}

/// For each sort field with ambiguous dates, a page that has one and what to do about it.
pub fn warnings(corpus: &Corpus) -> Vec<(String, String)> {
    let warning = |(key, mut values): (Vec<u8>, Vec<(String, usize)>)| {
        let open = make_sortable(&mut values)?;
        let page = &corpus.pages[values[open].1];
        let (name, value) = page.fields().sorts.iter().find(|(own, _)| keys::key(keys::SORT, own.as_bytes()) == key)?;
        let fault =
            format!("the sort field \"{name}\" may be out of order, as the date \"{value}\" can be read in two ways");
        Some((page.name(), format!("{fault}: write its dates as YYYY-MM-DD")))
    };
    sort_values(corpus).into_iter().filter_map(warning).collect()
}
