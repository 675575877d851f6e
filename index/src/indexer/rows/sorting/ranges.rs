//! The row in which range filters look up their bounds.

use chrono::{DateTime, Datelike, Timelike};
use findling_core::bundle::keys;
use findling_core::bundle::table::Row;
use findling_core::bundle::values::{self, Kind};

/// One value for each place in the field's sort order. A date is given in seconds since 1970.
pub fn row(name: &str, kind: Kind, quantities: &[Option<f64>]) -> Row {
    let mut sorted: Vec<f64> = quantities.iter().flatten().copied().collect();
    sorted.sort_by(f64::total_cmp);
    sorted.dedup_by(|a, b| a.total_cmp(b).is_eq());
    let stored = sorted.into_iter().map(|value| if kind == Kind::Date { as_digits(value) } else { value });
    Row { key: keys::key(keys::VALUES, name.as_bytes()), plain: values::write(kind, stored), ..Row::default() }
}

fn as_digits(seconds: f64) -> f64 {
    let time = DateTime::from_timestamp(seconds.floor() as i64, 0).unwrap_or_default();
    let parts = [time.month(), time.day(), time.hour(), time.minute(), time.second()];
    parts.into_iter().fold(f64::from(time.year()), |digits, part| digits * 100.0 + f64::from(part))
}
