//! Query syntax. Nothing is an error: what is not an operator is text.

use super::flags;
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::late::Advanced;
use crate::text::{Class, class, for_each_symbol, platform};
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
    /// If it has no word: where its emoji and operators are, within it.
    pub symbols: Vec<Range<usize>>,
}

impl Item {
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Whether only pages that contain the item are results.
    pub fn is_strict(&self) -> bool {
        self.is_phrase || self.in_title
    }
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„' | '«' | '»' | '‹' | '›' | '「' | '」' | '『' | '』' | '＂' | '〝' | '〞' | '‘')
}

fn has_no_word(text: &str) -> bool {
    text.chars().all(|c| matches!(class(c), Class::Other | Class::Space | Class::Mark | Class::Underscore))
}

impl Query {
    /// Parses a query for one site, whose pages decide whether `-name` is a flag.
    pub(super) fn read(head: &Head, cache: &mut BlockCache, text: &str) -> Self {
        let mut query = Self::parse(cache, text);
        if !query.excluded.is_empty() {
            Advanced::with(cache, |cache| flags::take_as_text(head, cache, &mut query));
        }
        query
    }

    /// Whether there is anything to look for, beside exclusions and `site:`.
    pub fn has_words(&self) -> bool {
        !self.groups.is_empty()
    }

    fn parse(cache: &mut BlockCache, text: &str) -> Self {
        let mut query = Self::default();
        // The last word is a prefix anyway.
        let word = text.trim_end_matches('*');
        let text =
            platform::compose(if word.chars().next_back().is_none_or(char::is_whitespace) { text } else { word });
        let mut reader = Reader { text: &text, at: 0 };
        let mut pending_or = None;
        while reader.skip_spaces() {
            let is_excluded = reader.take_minus();
            let is_site = reader.take_operator("site");
            let in_title = !is_site && reader.take_operator("title");
            let (range, is_phrase) = reader.take_item();
            let content = text.get(range.clone()).unwrap_or_default();
            let mut item = Item { range, is_phrase, in_title, symbols: Vec::new() };
            if has_no_word(content) && !content.is_empty() {
                Advanced::with(cache, |_| for_each_symbol(content, &mut |bytes| item.symbols.push(bytes)));
            }
            if is_site {
                query.sites.push(SiteOperator { place: content.into(), is_excluded });
            } else if has_no_word(content) && item.symbols.is_empty() {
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
            let item = &mut query.groups[0][0];
            item.range.start -= usize::from(!item.is_strict());
        }
        Self { text, ..query }
    }

    pub fn text_of(&self, item: &Item) -> &str {
        self.text.get(item.range()).unwrap_or_default()
    }

    pub fn are_same(&self, a: &Item, b: &Item) -> bool {
        self.text_of(a) == self.text_of(b) && (a.in_title, a.is_phrase) == (b.in_title, b.is_phrase)
    }

    /// The items that are looked for and are not in quotes.
    pub fn words_between_spaces(&self) -> Vec<Range<usize>> {
        self.groups.iter().flatten().filter(|item| !item.is_phrase).map(Item::range).collect()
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
