//! Recognises pages that a site makes up without end: calendars, empty lists, paths that grow, and combinations of
//! facets.
//!
//! They look like real archives, so they are judged by their text. A page is *barren* if it has no phrase that is new
//! to its site, and the links by which it goes on are then *suspect*. URLs of one shape are a *family*. Once a family's
//! suspects have been barren many times in a row, its further suspects are not fetched.

use crate::urls::{origin, path_and_query, words};
use foldhash::HashSet;
use regex::Regex;
use std::sync::LazyLock;
use url::Url;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub const ENDLESS: &str = "a trap: one of a series of pages that say nothing new";
const MAX_FOLDERS: usize = 32;
const MAX_REPEATS: usize = 3;
/// An archive with a page for each day may have a gap of two months.
const MAX_BARREN_IN_A_ROW: u64 = 64;
/// Pages of daily rates differ only in their numbers, but so do empty pages with a counter. So new numbers count as new
/// content only for this many pages in a row.
const MAX_PAGES_WITHOUT_NEW_WORDS: u64 = 5000;
/// So far from a seed, any page may be one of a series.
const DEEP: u32 = 20;
/// So far from a seed, every URL is taken to hold a counter.
const VERY_DEEP: u32 = 500;

const MONTHS: &str = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?|oct(ober)?|nov(ember)?|dec(ember)?";

fn regex(pattern: &str) -> Regex {
    Regex::new(&pattern.replace(r"\d", "[0-9]")).expect("the pattern is valid")
}

static COUNTER: LazyLock<Regex> = LazyLock::new(|| {
    let date = format!(r"\b[12]\d{{3}}[-/_](\d\d?|{MONTHS})\b|\b(19|20)\d\d[01]\d([0-3]\d)?\b");
    let named =
        r"[ck]alend.*\d|\b(cal|agenda|events|year|month|week|day|date)[=/]-?\d|[?&](y|m|page|offset|start)=-?\d";
    regex(&format!("(?i-u){date}|(?u){named}"))
});

/// Numbers that are no part of a word such as `mp3`, and the names of months.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| regex(&format!(r"(?i-u)-?\b(\d+|{MONTHS})\b")));

/// What tells where in a series a page is, or when it was made: dates, `page 7`, `61-70 of 55`, clocks and request ids.
static POSITION: LazyLock<Regex> = LazyLock::new(|| {
    let months = format!("{MONTHS}|(янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)[а-я]{{0,5}}");
    let date = format!(r"(\d+(st|nd|rd|th)? )?({months})[.,]?( \d+(st|nd|rd|th)?,?)+|\d+年|\d{{4}}-\d\d-\d\d");
    let place = r"(page|страница|стр\.?|第) ?\d+|\d+ ?(-|–|to) ?\d+ (of|из)";
    regex(&format!(r"{date}|{place}|\d+:\d\d:\d\d|[0-9.]+ ?(ms|sec|seconds|s)(?-u:\b)|[0-9a-f-]{{16,}}"))
});

/// Why a URL is a trap by its path alone, if it is.
pub fn reason_to_skip(url: &Url) -> Option<&'static str> {
    let is_endless = repeats(url) > MAX_REPEATS || url.path().matches('/').count() > MAX_FOLDERS;
    is_endless.then_some("a trap: its path keeps repeating or growing")
}

/// How many of a path's names have stood in it before.
fn repeats(url: &Url) -> usize {
    let names = || url.path().trim_matches('/').split('/').take(MAX_FOLDERS + 1);
    let is_repeat = |&(at, name): &(usize, &str)| names().take(at).any(|it| it == name) && name.parse::<u32>().is_err();
    names().enumerate().filter(is_repeat).count()
}

/// Whether a URL names a date or a position in a list.
fn has_counter(url: &Url, depth: u32) -> bool {
    depth >= VERY_DEEP || COUNTER.is_match(path_and_query(url))
}

fn parameters(url: &Url) -> usize {
    url.query().map_or(0, |query| query.split('&').count())
}

/// Whether a page may be one of an endless series, so that its text is worth a look.
pub fn is_watched<'a>(url: &Url, depth: u32, links: impl Iterator<Item = &'a Url>) -> bool {
    let folder = &url.as_str()[..origin(url).len() + url.path().rfind('/').unwrap_or(0)];
    let is_below = |link: &&Url| link.as_str().strip_prefix(folder).is_some_and(|rest| rest.rfind('/') > Some(0));
    // A page that answers every path has relative links that repeat its own folder. Facets in a path have no ending.
    let grows = |link: &Url| repeats(link) > 0 || (url.path().matches('/').count() > 2 && !link.path().contains('.'));
    depth >= DEEP
        || url.query().is_some()
        || has_counter(url, depth)
        || repeats(url) > 0
        || links.filter(is_below).any(grows)
}

/// A hash of the URL's shape, which is the same for `/2024/03/?view=day` and `/2025/11/?view=week`.
///
/// A site's URLs without numbers or a query are all one family, and so are the combinations of a page's parameters.
pub fn family(url: &Url) -> i64 {
    let mut shape = origin(url).to_owned();
    if repeats(url) == 0 && (url.query().is_some() || has_counter(url, 0)) {
        shape += &NUMBER.replace_all(url.path(), "").replace(|c: char| c.is_ascii_digit(), "");
        match url.query().filter(|_| parameters(url) == 1) {
            Some(parameter) => shape += parameter.split('=').next().unwrap_or_default(),
            None => shape += &"&".repeat(parameters(url).min(1)),
        }
    }
    // Older stores have rows whose hashes, with the seed 0, stand for other shapes. The seed 1 keeps clear of them.
    xxh3_64_with_seed(shape.as_bytes(), 1) as i64
}

/// Whether a link goes on with the series that the page at `from` may be a part of.
pub fn continues(from: &Url, to: &Url, depth: u32) -> bool {
    from.path() == to.path()
        || repeats(to) > 0
        || family(from) == family(to)
        || (has_counter(from, depth) && has_counter(to, depth))
}

/// Whether a link adds a further filter parameter to those that a page has. Such links are suspect even on a page with
/// new content, as the combinations grow exponentially.
pub fn refines(from: &Url, to: &Url) -> bool {
    let turns_the_page = has_counter(to, 0) && !has_counter(from, 0);
    from.path() == to.path() && parameters(to) > parameters(from).max(1) && !turns_the_page
}

/// Hashes of a page's phrases. One that the site has had before is no new content.
#[derive(Default)]
pub struct PhraseHashes {
    /// Of each phrase without its numbers.
    pub of_words: HashSet<i64>,
    /// Of the phrases that have numbers, with them.
    pub of_figures: HashSet<i64>,
}

/// `text` has a line for each run of text. What only echoes the URL is left out.
pub fn phrase_hashes(url: &Url, depth: u32, text: &str) -> PhraseHashes {
    let (echo, is_counted) = (words(url), has_counter(url, depth));
    let positions: Vec<u64> = echo.iter().filter_map(|word| word.parse().ok()).filter(|_| is_counted).collect();
    let is_echo = |word: &str| match word.parse::<u64>() {
        Ok(number) => positions.iter().any(|position| position.abs_diff(number) <= 1),
        Err(_) => echo.contains(word),
    };
    let text = text.replace(path_and_query(url), "").to_lowercase();
    let text = if url.query().is_some() || is_counted { POSITION.replace_all(&text, "") } else { text.as_str().into() };

    let hash = |words: &[&str]| xxh3_64(words.join(" ").as_bytes()) as i64;
    let (mut phrase_hashes, mut figures) = (PhraseHashes::default(), Vec::new());
    for phrase in text.split(['\n', ',', ';', '>', '|', '/', '·', '›', '»']) {
        let tokens = phrase.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && !is_echo(word));
        let tokens: Vec<&str> = tokens.collect();
        let (numbers, words): (Vec<&str>, Vec<&str>) = tokens.iter().partition(|word| word.contains(char::is_numeric));
        // The names of facets make new phrases without end, but no new words.
        let length = if parameters(url) > 1 { 1 } else { words.len().max(1) };
        phrase_hashes.of_words.extend(words.chunks(length).map(hash));
        phrase_hashes
            .of_figures
            .extend((!numbers.is_empty()).then(|| hash(if length == 1 { &numbers } else { &tokens })));
        figures.extend(numbers);
    }
    // On pages of measurements, single numbers soon repeat but their whole sequence does not, so that is hashed too. A
    // calendar's days and then its weeks are taken out first, as they would make every month look new.
    if is_counted && parameters(url) <= 1 {
        phrase_hashes.of_figures.insert(hash(&without_runs(without_runs(figures))));
    }
    phrase_hashes
}

/// Drops the small numbers that count up one by one.
fn without_runs(figures: Vec<&str>) -> Vec<&str> {
    let is_next =
        |a: &&str, b: &&str| a.parse().ok().zip(b.parse().ok()).is_some_and(|(a, b): (u8, u8)| b > a && b - a <= 4);
    figures.chunk_by(is_next).filter(|run| run.len() < 3).flatten().copied().collect()
}

/// What a page has added to its site.
#[derive(Clone, Copy, PartialEq)]
pub enum Novelty {
    /// New phrases, or links that lead out of its series.
    Words,
    /// Only new numbers.
    Figures,
    /// Nothing.
    Barren,
}

/// How many of a family's latest pages have brought nothing new.
#[derive(Clone, Copy, Default)]
pub struct FamilyCounts {
    pub without_new_words: u64,
    pub barren_in_a_row: u64,
}

impl FamilyCounts {
    /// See [`MAX_PAGES_WITHOUT_NEW_WORDS`].
    pub fn is_barren(&self, novelty: Novelty) -> bool {
        novelty == Novelty::Barren
            || (novelty == Novelty::Figures && self.without_new_words >= MAX_PAGES_WITHOUT_NEW_WORDS)
    }

    pub fn add(&mut self, novelty: Novelty, is_suspect: bool) {
        if is_suspect {
            self.barren_in_a_row = if self.is_barren(novelty) { self.barren_in_a_row + 1 } else { 0 };
        }
        self.without_new_words = if novelty == Novelty::Words { 0 } else { self.without_new_words + 1 };
    }

    pub fn is_endless(&self) -> bool {
        self.barren_in_a_row >= MAX_BARREN_IN_A_ROW
    }
}
