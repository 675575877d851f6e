//! Recognises URLs that a site makes up without end.
//!
//! A URL that keeps repeating its folders is refused by its looks. A calendar looks like a
//! real archive, so it is judged by its pages: URLs that differ only in numbers are a *family*, and a
//! family is cut off once most of its pages say nothing new. Even then, a link from outside is followed.

use super::normalise::{origin, path_and_query};
use foldhash::HashSet;
use regex::Regex;
use std::sync::LazyLock;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

pub const ENDLESS: &str = "a trap: one of a series of pages that say nothing new";
const MAX_FOLDERS: usize = 32;
const MAX_REPEATS: usize = 3;
const MAX_BARREN_PAGES: u64 = 12;
/// So far from a seed, any page may be one of a series.
const DEEP: u32 = 20;
/// And so far, any number in a URL may be a counter.
const VERY_DEEP: u32 = 500;

const MONTHS: &str = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?|oct(ober)?|nov(ember)?|dec(ember)?";

static COUNTER: LazyLock<Regex> = LazyLock::new(|| {
    let date = format!(r"\b[12]\d{{3}}[-/_](\d\d?|{MONTHS})\b|\b(19|20)\d\d[01]\d([0-3]\d)?\b");
    let named =
        r"[ck]alend.*\d|\b(cal|agenda|events|year|month|week|day|date)[=/]-?\d|[?&](y|m|page|offset|start)=-?\d";
    Regex::new(&format!("(?i-u){date}|(?u){named}").replace(r"\d", "[0-9]")).expect("the pattern is valid")
});

/// Numbers that are no part of a word such as `mp3`, and the names of months.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!(r"(?i-u)-?\b(\d+|{MONTHS})\b")).expect("the pattern is valid"));

pub fn objection(url: &Url) -> Option<&'static str> {
    let is_endless = repeats(url) > MAX_REPEATS || url.path().matches('/').count() > MAX_FOLDERS;
    is_endless.then_some("a trap: its path keeps repeating or growing")
}

/// How many of a path's names have stood in it before.
fn repeats(url: &Url) -> usize {
    let mut seen = HashSet::default();
    let folders = url.path().trim_matches('/').split('/');
    folders.filter(|name| name.parse::<u32>().is_err() && !seen.insert(*name)).count()
}

/// Whether a URL names a date or a position in a list.
pub fn counts(url: &Url, depth: u32) -> bool {
    depth >= VERY_DEEP || COUNTER.is_match(path_and_query(url)) || repeats(url) > 0
}

/// Whether a page may be one of an endless series, so that its text is worth a look.
pub fn is_watched(url: &Url, depth: u32) -> bool {
    depth >= DEEP || url.query().is_some() || counts(url, depth)
}

pub fn family(url: &Url) -> i64 {
    if repeats(url) > 0 {
        return xxh3_64(origin(url).as_bytes()) as i64;
    }
    let mut shape = NUMBER.replace_all(url.path(), "").replace(|c: char| c.is_ascii_digit(), "") + origin(url);
    shape.extend(url.query_pairs().map(|(name, _)| name));
    xxh3_64(shape.as_bytes()) as i64
}

/// Equal for two pages of a family that say the same.
pub fn gist(url: &Url, depth: u32, text: &str) -> i64 {
    let text = text.replace(path_and_query(url), "");
    let text = if counts(url, depth) { NUMBER.replace_all(&text, "") } else { text.as_str().into() };
    xxh3_64(text.split_whitespace().collect::<String>().as_bytes()) as i64
}

pub fn is_endless(fresh_pages: u64, barren_pages: u64) -> bool {
    barren_pages >= MAX_BARREN_PAGES.max(fresh_pages)
}
