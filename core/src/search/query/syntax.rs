//! Query syntax. Nothing is an error: what is not an operator is text.

use crate::bundle::head::Head;
use crate::bundle::late::Advanced;
use crate::bundle::{BlockCache, keys};
use crate::text::{Class, class, platform};
use std::ops::Range;

#[derive(Default)]
pub struct Query {
    pub text: String,
    /// What to look for. A group has several items when `OR` joins them.
    pub groups: Vec<Vec<Item>>,
    pub excluded: Vec<Item>,
    pub sites: Vec<SiteOperator>,
}

/// `site:example.org/docs`, or the same with a minus.
pub struct SiteOperator {
    pub place: String,
    pub is_excluded: bool,
}

/// A phrase, or text without a space in it.
pub struct Item {
    pub range: Range<usize>,
    pub is_phrase: bool,
    pub in_title: bool,
}

impl Item {
    /// Whether only pages that contain the item are results.
    pub fn is_strict(&self) -> bool {
        self.is_phrase || self.in_title
    }
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„' | '«' | '»' | '‹' | '›' | '「' | '」' | '『' | '』' | '＂' | '〝' | '〞' | '‘')
}

impl Query {
    /// Parses a query for one site, whose pages decide whether `-name` is a flag.
    pub fn read(head: &Head, cache: &mut BlockCache, text: &str) -> Self {
        let mut query = Self::parse(text);
        if !query.excluded.is_empty() {
            Advanced::with(cache, |cache| query.take_flags_as_text(head, cache));
        }
        query
    }

    /// Whether there is anything to look for, beside exclusions and `site:`.
    pub fn has_words(&self) -> bool {
        !self.groups.is_empty()
    }

    fn parse(text: &str) -> Self {
        let mut query = Self::default();
        // The last word is a prefix anyway.
        let text = platform::compose(text.trim_end_matches('*'));
        let mut reader = Reader { text: &text, at: 0 };
        let mut pending_or = None;
        while reader.skip_spaces() {
            let is_excluded = reader.take_minus();
            let is_site = reader.take_operator("site");
            let in_title = !is_site && reader.take_operator("title");
            let (range, is_phrase) = reader.take_item();
            let content = text.get(range.clone()).unwrap_or_default();
            let item = Item { range, is_phrase, in_title };
            if is_site {
                query.sites.push(SiteOperator { place: content.into(), is_excluded });
            } else if content
                .chars()
                .all(|c| matches!(class(c), Class::Other | Class::Space | Class::Mark | Class::Underscore))
            {
                // Punctuation alone matches nothing and forbids nothing.
            } else if is_excluded {
                query.excluded.push(item);
            } else if content == "OR" && !item.is_strict() && !query.groups.is_empty() && pending_or.is_none() {
                pending_or = Some(item);
            } else if let (Some(_), Some(group)) = (pending_or.take(), query.groups.last_mut()) {
                group.push(item);
            } else {
                query.groups.push(vec![item]);
            }
        }
        // An `OR` with nothing after it is a word, and a lone `-name` is more likely a flag than a wish for all else.
        query.groups.extend(pending_or.map(|item| vec![item]));
        if query.groups.is_empty() && query.sites.is_empty() && query.excluded.len() == 1 {
            query.groups.push(std::mem::take(&mut query.excluded));
        }
        Self { text, ..query }
    }

    /// `rm -rf` looks for the flag, on a site that has it. Elsewhere it excludes.
    fn take_flags_as_text(&mut self, head: &Head, cache: &mut BlockCache) {
        let mut form = String::new();
        for item in std::mem::take(&mut self.excluded) {
            head.analyzer.fold(self.text.get(item.range.clone()).unwrap_or_default(), &mut form);
            form.insert(0, keys::FLAG);
            let is_flag = !item.is_strict() && head.lexicon().term(cache, form.as_bytes()).is_some();
            if is_flag { self.groups.push(vec![item]) } else { self.excluded.push(item) }
        }
        // The plan takes words in the order in which they stand.
        for index in 1..self.groups.len() {
            let start = self.groups[index][0].range.start;
            let place = self.groups[..index].partition_point(|group| group[0].range.start < start);
            let group = self.groups.remove(index);
            self.groups.insert(place, group);
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Moves on to the first character that `stops`, or to the end.
    fn skip_until(&mut self, stops: fn(char) -> bool) {
        self.at += self.rest().chars().take_while(|&c| !stops(c)).map(char::len_utf8).sum::<usize>();
    }

    /// Returns whether any text is left.
    fn skip_spaces(&mut self) -> bool {
        self.skip_until(|c| !c.is_whitespace());
        self.at < self.text.len()
    }

    /// `-word` excludes. `--flag`, `-l`, `-1` and the hyphen in `"a"-b` do not.
    fn take_minus(&mut self) -> bool {
        let follows_space =
            self.text.get(..self.at).and_then(|before| before.chars().next_back()).is_none_or(char::is_whitespace);
        let mut chars = self.rest().chars();
        let excludes = follows_space
            && chars.next() == Some('-')
            && chars.next().is_some_and(|first| match class(first) {
                Class::Lower | Class::Upper => chars.next().is_some_and(|second| !second.is_whitespace()),
                other => other == Class::Unspaced || is_quote(first),
            });
        self.at += usize::from(excludes);
        excludes
    }

    /// Takes `name:` if a value follows it at once.
    fn take_operator(&mut self, name: &str) -> bool {
        let Some((start, rest)) = self.rest().split_at_checked(name.len()) else { return false };
        let mut chars = rest.chars();
        let is_operator = start.eq_ignore_ascii_case(name) && matches!(chars.next(), Some(':' | '：'));
        let value = chars.as_str();
        let takes = is_operator && chars.next().is_some_and(|c| !c.is_whitespace() && c != ':');
        if takes {
            self.at = self.text.len() - value.len();
        }
        takes
    }

    /// Returns the item's text and whether it was in quotes. A quote that is not closed, as while
    /// the phrase is being typed, is passed over.
    fn take_item(&mut self) -> (Range<usize>, bool) {
        if let Some(open) = self.rest().chars().next().filter(|&c| is_quote(c)) {
            self.at += open.len_utf8();
            let start = self.at;
            // ’ closes only what ‘ opened: elsewhere it is an apostrophe.
            self.skip_until(if open == '‘' { |c| c == '’' } else { is_quote });
            if let Some(close) = self.rest().chars().next() {
                let range = start..self.at;
                self.at += close.len_utf8();
                return (range, true);
            }
            self.at = start;
        }
        let start = self.at;
        self.skip_until(|c| c.is_whitespace() || is_quote(c));
        (start..self.at, false)
    }
}
