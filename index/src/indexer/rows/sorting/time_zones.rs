//! The names of time zones. chrono knows only those of RFC 2822, and only in a date of exactly that form.

/// Each with its hours ahead of UTC.
const TIME_ZONES: [(&str, f64); 19] = [
    ("hst", -10.0),
    ("akst", -9.0),
    ("pst pt akdt", -8.0),
    ("pdt mst mt", -7.0),
    ("mdt cst ct", -6.0),
    ("cdt est et", -5.0),
    ("edt", -4.0),
    ("z ut utc gmt wet", 0.0),
    ("bst cet west", 1.0),
    ("cest eet sast", 2.0),
    ("eest msk мск", 3.0),
    ("ist", 5.5),
    ("hkt sgt awst 北京时间 北京時間", 8.0),
    ("jst kst", 9.0),
    ("acst", 9.5),
    ("aest", 10.0),
    ("aedt", 11.0),
    ("nzst", 12.0),
    ("nzdt", 13.0),
];

/// `name` is in small letters.
pub fn hours_ahead(name: &str, lang: &str) -> Option<f64> {
    // China Standard Time has the name of America's central time.
    if name == "cst" && lang.starts_with("zh") {
        return Some(8.0);
    }
    TIME_ZONES.iter().find(|(names, _)| names.split(' ').any(|known| known == name)).map(|&(_, hours)| hours)
}
