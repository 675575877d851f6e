//! Range filters, such as `price: { gte: 10 }`. They work on the sort fields that hold numbers or dates.
//!
//! A bound is looked up among the field's values in ascending order. That gives the places in the field's sort order that
//! lie within the bound, and the sort column gives each page's place.

use super::conditions::Path;
use crate::bundle::head::Head;
use crate::bundle::table::Entry;
use crate::bundle::values::{self, Kind};
use crate::bundle::{BlockCache, keys};
use crate::error::Error;
use std::ops::RangeInclusive;

/// Each `0` stands for a digit. A bound may end after any of the numbers.
const DATE_PATTERN: &[u8] = b"0000-00-00T00:00:00";

/// The field's sort column, and the places in it that lie within all the `bounds` of one `operator`, such as `gte`.
pub(super) fn places(
    head: &Head,
    cache: &mut BlockCache,
    name: &str,
    operator: &str,
    bounds: &[Path],
) -> Result<(Entry, RangeInclusive<u32>), Error> {
    let mut entry = |kind: u8| head.appendix().get(cache, &keys::key(kind, name.as_bytes()));
    let (column, values) = (entry(keys::SORT), entry(keys::VALUES));
    let bad = |expected, actual: &str| Error::BadOption { name: "filters", expected, actual: actual.into() };
    let (is_lower, counts_equal_as_below) = match operator {
        "gte" => (true, false),
        "gt" => (true, true),
        "lte" => (false, true),
        "lt" => (false, false),
        other => return Err(bad("values, any, all, not, gte, gt, lte or lt", other)),
    };
    let (column, values) = column.zip(values).ok_or_else(|| Error::UnknownFilter(name.into()))?;
    let (kind, values) = values::read(values.plain());
    let (mut first, mut last) = (1, u32::MAX);
    for bound in bounds {
        let [text] = bound else { return Err(bad("a bound with one value", &bound[0])) };
        let bound = match kind {
            Kind::Number => number(text).ok_or_else(|| bad("a range of numbers", text))?,
            Kind::Date => {
                date(text, counts_equal_as_below).ok_or_else(|| bad("a range of dates like 2024-05-01", text))?
            }
        };
        let is_below = |value: f64| value < bound || (counts_equal_as_below && value == bound);
        let below = values.partition_point(|&bytes| is_below(f64::from_le_bytes(bytes))) as u32;
        if is_lower { first = first.max(below + 1) } else { last = last.min(below) }
    }
    Ok((column, first..=last))
}

/// A number as JavaScript writes it. The standard library's parser would add ten kilobytes to the engine. This one gives
/// the same result for up to 15 digits.
fn number(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    if text == "Infinity" {
        return Some(sign * f64::INFINITY);
    }
    let mut parts = text.as_bytes().splitn(2, |&byte| byte == b'e');
    let (mut digits, mut decimals) = (None, None);
    for &byte in parts.next()? {
        if byte == b'.' && decimals.is_none() {
            decimals = Some(0);
        } else {
            digits = Some(digits.unwrap_or(0.0) * 10.0 + f64::from(char::from(byte).to_digit(10)?));
            decimals = decimals.map(|count: i32| count + 1);
        }
    }
    let exponent = match parts.next() {
        Some(exponent) if exponent.contains(&b'e') => return None,
        Some(exponent) => number(str::from_utf8(exponent.strip_prefix(b"+").unwrap_or(exponent)).ok()?)? as i32,
        None => 0,
    };
    let exponent = exponent.saturating_sub(decimals.unwrap_or(0));
    let scale = (0..exponent.unsigned_abs().min(308)).fold(1.0, |scale, _| scale * 10.0);
    Some(sign * if exponent < 0 { digits? / scale } else { digits? * scale })
}

/// The start or the end of the period that an ISO 8601 date names, in the form of [`Kind::Date`].
/// So `lte: "2024-05"` takes in all of May.
fn date(text: &str, is_end: bool) -> Option<f64> {
    let text = text.strip_suffix('Z').unwrap_or(text).as_bytes();
    let (text, fraction) = text.split_at(text.len().min(DATE_PATTERN.len()));
    let ends_well = DATE_PATTERN.get(text.len()) != Some(&b'0')
        && fraction.iter().enumerate().all(|(at, &byte)| if at == 0 { byte == b'.' } else { byte.is_ascii_digit() });
    let mut value = 0.0;
    for (at, &expected) in DATE_PATTERN.iter().enumerate() {
        match (expected, text.get(at)) {
            (b'0', Some(&byte)) => value = value * 10.0 + f64::from(char::from(byte).to_digit(10)?),
            (b'0', None) => value = value * 10.0 + if is_end { 9.0 } else { 0.0 },
            (_, Some(&byte)) if byte != expected => return None,
            _ => {}
        }
    }
    ends_well.then_some(value)
}
