//! Cuts an excerpt from a passage, as it was written, and marks the query in it.

use super::highlight::{Mark, find_marks};
use crate::bundle::head::Head;
use crate::bundle::passages::{PageSection, Passage, line_kind};
use crate::search::scoring::ClauseWeight;
use crate::text::{Class, class};

/// Lengths in columns, where a Chinese character takes two.
const LENGTH: usize = 190;
const MAX_LEAD: usize = 70;
const SHORT_LEAD: usize = 40;
/// What a match counts for in another form than the one typed.
const OTHER_FORM: f32 = 0.9;

pub(super) struct Excerpt {
    pub html: String,
    pub section: PageSection,
    /// How much of the query it shows. 0 when it has no mark.
    pub value: f32,
}

/// A passage with its matches, from which excerpts can be cut.
pub(super) struct Excerpts<'a> {
    passage: &'a Passage,
    clauses: &'a [ClauseWeight<'a>],
    marks: Vec<Mark>,
}

impl<'a> Excerpts<'a> {
    pub fn new(head: &Head, passage: &'a Passage, clauses: &'a [ClauseWeight]) -> Self {
        Self { passage, clauses, marks: find_marks(head, passage, clauses) }
    }

    /// The best excerpt outside the sections that are `shown` already.
    pub fn best(&self, shown: &[PageSection]) -> Excerpt {
        let passage = self.passage;
        let (value, first_mark) = best_start(passage, &self.marks, self.clauses, shown);
        let section = section_at(passage, first_mark).cloned().unwrap_or_default();
        // An excerpt does not run on from the content into the menus.
        let content_end = passage.content_end();
        let (text, floor) = match first_mark < content_end {
            true => (&passage.text[..content_end], after_title(passage)),
            false => (passage.text.as_str(), content_end + usize::from(content_end > 0)),
        };
        let start = start_before(text, first_mark, (section.start as usize).max(floor).min(first_mark));
        Excerpt { html: to_html(passage, &self.marks, start, end_after(text, start)), section, value }
    }
}

fn section_at(passage: &Passage, at: usize) -> Option<&PageSection> {
    passage.sections.iter().rfind(|section| section.start as usize <= at)
}

fn to_html(passage: &Passage, marks: &[Mark], start: usize, end: usize) -> String {
    let text = passage.text.as_str();

    let mut html = String::new();
    if if start == 0 { passage.starts_mid_paragraph } else { !starts_sentence(text, start) } {
        html.push('…');
    }
    let mut is_marked = vec![false; end - start];
    for mark in marks.iter().filter(|mark| mark.start < end && start < mark.end) {
        is_marked[mark.start.max(start) - start..mark.end.min(end) - start].fill(true);
    }
    let mut in_mark = false;
    for (at, c) in text.get(start..end).unwrap_or_default().char_indices() {
        if std::mem::replace(&mut in_mark, is_marked[at]) != in_mark {
            html.push_str(if in_mark { "<mark>" } else { "</mark>" });
        }
        match c {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            '\'' => html.push_str("&#39;"),
            // A block that ends without a full stop would run into the next.
            '\n' if !ends_sentence(text, start + at) => html.push_str(" · "),
            '\n' => html.push(' '),
            _ => html.push(c),
        }
    }
    if in_mark {
        html.push_str("</mark>");
    }
    if if end == text.len() {
        passage.ends_mid_paragraph
    } else {
        !starts_sentence(text, end + 1) && !starts_sentence(text, end)
    } {
        html.push('…');
    }
    html
}

/// The start of the mark from which an excerpt shows most of the query, closest together, with
/// that excerpt's value.
fn best_start(passage: &Passage, marks: &[Mark], clauses: &[ClauseWeight], shown: &[PageSection]) -> (f32, usize) {
    let mut best = (0.0, after_title(passage));
    // For each clause, the start for which it was last counted, so that it counts once for each.
    let mut counted_for = vec![None; clauses.len()];
    let title_end = after_title(passage);
    for (index, first) in marks.iter().enumerate() {
        let section = section_at(passage, first.start);
        if section.is_some_and(|section| {
            shown.iter().any(|other| other.heading == section.heading && other.anchor == section.anchor)
        }) {
            continue;
        }
        let reach = advance(&passage.text, first.start, LENGTH - SHORT_LEAD);
        let mut value = 0.0;
        for mark in marks[index..].iter().take_while(|mark| mark.end <= reach) {
            if counted_for[mark.clause].replace(index) != Some(index) {
                let nearness = 1.0 + 1.0 / (2 + mark.position.abs_diff(first.position)) as f32;
                let form = if mark.is_exact { 1.0 } else { OTHER_FORM };
                value += clauses[mark.clause].weight * nearness * form;
            }
        }
        // The title is shown anyway, and menus say little.
        value *= match passage.line_kind_at(first.start) {
            _ if first.start < title_end || first.start >= passage.content_end() => 0.4,
            line_kind::HEADING => 1.2,
            line_kind::SECONDARY => 0.7,
            _ => 1.0,
        };
        if value > best.0 {
            best = (value, first.start);
        }
    }
    best
}

/// Where the text goes on after a first line that repeats the title, or 0.
fn after_title(passage: &Passage) -> usize {
    let line =
        passage.text[..passage.content_end()].bytes().position(|byte| byte == b'\n').filter(|_| passage.number == 0);
    line.filter(|&end| passage.title.as_bytes().starts_with(&passage.text.as_bytes()[..end])).map_or(0, |end| end + 1)
}

/// The columns of the character that starts with this byte, and 0 inside one. Wide scripts start at U+3000.
#[inline(always)]
fn width(byte: u8) -> usize {
    usize::from(byte & 0xC0 != 0x80) + usize::from(byte >= 0xE3)
}

/// Where the text ends that fits in `columns` after `from`.
fn advance(text: &str, mut from: usize, mut columns: usize) -> usize {
    let bytes = text.as_bytes();
    while from < bytes.len() && width(bytes[from]) <= columns {
        (columns, from) = (columns - width(bytes[from]), from + 1);
    }
    from
}

fn retreat(text: &str, mut from: usize, mut columns: usize) -> usize {
    for (at, &byte) in text.as_bytes()[..from].iter().enumerate().rev().filter(|(_, byte)| width(**byte) > 0) {
        let Some(left) = columns.checked_sub(width(byte)) else { break };
        (columns, from) = (left, at);
    }
    from
}

fn starts_sentence(text: &str, at: usize) -> bool {
    let Some(before) = text.get(..at) else { return false };
    match before.chars().next_back() {
        None | Some('\n' | '。' | '！' | '？') => true,
        Some(' ') => ends_sentence(text, at - 1),
        _ => false,
    }
}

/// Whether a sentence ends just before `at`. The dot of a number, as in the heading "10.2. Backups", ends none.
fn ends_sentence(text: &str, at: usize) -> bool {
    let mut before = text.get(..at).unwrap_or_default().chars();
    match before.next_back() {
        Some('.') => !matches!(before.next_back(), Some('0'..='9')),
        last => matches!(last, Some('!' | '?' | '。' | '！' | '？')),
    }
}

/// Whether the text can be cut here without cutting a word.
fn is_break(text: &str, at: usize) -> bool {
    let Some((before, after)) = text.split_at_checked(at) else { return false };
    let breaks = |c: Option<char>| c.is_none_or(|c| matches!(class(c), Class::Space | Class::Unspaced));
    breaks(before.chars().next_back()) || breaks(after.chars().next())
}

/// Where an excerpt for a match at `mark` starts: at its sentence if that is near, else at a word.
/// Near the passage's end it starts earlier, to keep its length, but never before `floor`.
fn start_before(text: &str, mark: usize, floor: usize) -> usize {
    let for_length = retreat(text, text.len(), LENGTH).max(floor);
    let sentence = if for_length < retreat(text, mark, MAX_LEAD) {
        (for_length..=mark).find(|&at| starts_sentence(text, at))
    } else {
        (retreat(text, mark, MAX_LEAD).max(floor)..=mark).rfind(|&at| starts_sentence(text, at))
    };
    let word = || {
        let is_word_start = |&at: &usize| is_break(text, at) && text.as_bytes()[at] != b' ';
        (retreat(text, mark, SHORT_LEAD).max(floor).min(for_length)..mark).find(is_word_start)
    };
    sentence.or_else(word).unwrap_or(mark)
}

fn end_after(text: &str, start: usize) -> usize {
    let limit = advance(text, start, LENGTH);
    let end = (retreat(text, limit, SHORT_LEAD).max(start)..=limit).rfind(|&at| is_break(text, at)).unwrap_or(limit);
    start + text.as_bytes()[start..end].trim_ascii_end().len()
}
