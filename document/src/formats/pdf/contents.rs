//! Finds the table of contents and the headings in a PDF's text, which has no markup. A hit should open the page that
//! treats a subject, and not the one that lists it.

use crate::formats::text::paragraphs;
use foldhash::{HashMap, HashSet};
use htmlize::escape_text;

/// A page with this many entries is a part of the contents, or of an index.
const MIN_ENTRIES: usize = 3;
const MIN_LEADER_DOTS: usize = 4;
const MAX_HEADING_BYTES: usize = 160;
/// Contents that have no leaders are looked for on this many pages at the start.
const FRONT_PAGES: usize = 12;

pub struct Contents<'a> {
    /// The indexes of its pages.
    pages: HashSet<usize>,
    /// Without their numbers.
    entries: HashSet<&'a str>,
}

impl<'a> Contents<'a> {
    pub fn find(pages: &[&'a str]) -> Self {
        let names = |page: &'a str| page.lines().map(name).filter(|name| name.contains(char::is_alphabetic));
        let last_page_of: HashMap<&str, usize> =
            pages.iter().enumerate().flat_map(|(index, page)| names(page).map(move |name| (name, index))).collect();
        // Most lines of such a page come again as headings, on several later pages.
        let foretells = |index: usize| {
            let later = names(pages[index]).map(|name| last_page_of[name]).filter(|&other| other > index);
            let later: Vec<usize> = later.collect();
            later.len() * 3 >= names(pages[index]).count() * 2 && HashSet::from_iter(later).len() >= MIN_ENTRIES
        };
        // A price list has leaders too, but its numbers are no pages.
        let leads_to_page = |line: &&str| {
            before_leader(line).is_some()
                && after_leader(line).parse().map_or(true, |number: usize| number <= pages.len())
        };
        let has_leaders = |index: usize| pages[index].lines().filter(leads_to_page).count() >= MIN_ENTRIES;
        let found: HashSet<usize> =
            (0..pages.len()).filter(|&index| has_leaders(index) || (index < FRONT_PAGES && foretells(index))).collect();
        Self { entries: found.iter().flat_map(|&index| names(pages[index])).collect(), pages: found }
    }

    /// The HTML for a page. An entry becomes a link. A heading becomes a term, as that starts no section of its own.
    pub fn page_to_html(&self, index: usize, page: &str) -> String {
        let (mut html, mut prose) = (String::new(), String::new());
        let mut is_after_sentence = true;
        for line in page.lines().map(str::trim) {
            let entry = self.pages.contains(&index).then(|| before_leader(line).unwrap_or(line));
            let block = match entry.filter(|entry| !entry.is_empty() && entry.len() <= MAX_HEADING_BYTES) {
                Some(entry) if entry.len() < line.len() || !line.ends_with(['.', ',']) => {
                    let number = if entry.len() < line.len() { after_leader(line) } else { "" };
                    Some(format!("<p><a href=#contents>{} {number}</a></p>", escape_text(entry)))
                }
                _ if is_after_sentence && self.is_heading(line) => {
                    Some(format!("<dl><dt>{}</dt></dl>", escape_text(line)))
                }
                _ => None,
            };
            is_after_sentence = block.is_some() || !line.ends_with(|c: char| c.is_alphabetic() || c == ',');
            match block {
                Some(block) => html.extend([paragraphs(&std::mem::take(&mut prose)), block]),
                None => prose.extend([line, "\n"]),
            }
        }
        html + &paragraphs(&prose)
    }

    /// A heading is in the contents, or has a number such as `5.11`.
    fn is_heading(&self, line: &str) -> bool {
        let is_numbered = line.split_once(' ').is_some_and(|(number, words)| {
            number.trim_end_matches('.').contains('.')
                && number.chars().all(is_in_number)
                && words.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase())
        });
        line.len() <= MAX_HEADING_BYTES
            && !line.ends_with(['.', ',', '。'])
            && (self.entries.contains(name(line)) || (is_numbered && self.entries.is_empty()))
    }
}

fn is_in_number(c: char) -> bool {
    c.is_ascii_digit() || c == '.'
}

/// A line without its section's number, its leader and its page's number.
fn name(line: &str) -> &str {
    before_leader(line).unwrap_or(line).trim_matches(|c: char| is_in_number(c) || c.is_whitespace())
}

/// The number at the end of a line, in figures or in small Roman numerals.
fn after_leader(line: &str) -> &str {
    line[line.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, 'i' | 'v' | 'x' | ' ')).len()..].trim()
}

/// The text before a *leader*: the row of dots that leads the eye to a page's number.
fn before_leader(line: &str) -> Option<&str> {
    let is_dot = |c: char| matches!(c, '.' | '·' | '…' | '․' | '．');
    let line = line.trim_end().strip_suffix(after_leader(line))?;
    let before = line.trim_end_matches(|c| is_dot(c) || c == ' ');
    (line[before.len()..].matches(is_dot).count() >= MIN_LEADER_DOTS).then_some(before)
}
