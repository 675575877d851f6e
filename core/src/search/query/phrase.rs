//! Text that a page must contain as a whole: a quoted phrase, an exclusion, one side of an `OR`, or one of the
//! glossary's equivalents. It may be a single word.

use super::decoder::Decoder;
use super::lookup::Lookup;
use super::matches::Matches;
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::late::Advanced;
use crate::bundle::long_lists::Impact;
use crate::bundle::postings::BestField;
use crate::text::{Kind, for_each_symbol};
use std::ops::Range;

pub struct Phrase {
    /// The positional ones, in order.
    pub tokens: Vec<Lookup>,
    /// `e-mail` is also matched by a page that has `email`.
    pub joined: Option<Lookup>,
    pub in_title: bool,
    /// Whether its two words may be parts of one identifier. Those have no positions, so such a page need only have both.
    pub may_be_in_identifier: bool,
    advanced: Advanced,
}

impl Phrase {
    pub fn look_up(
        head: &Head,
        cache: &mut BlockCache,
        text: &str,
        range: Range<usize>,
        in_title: bool,
        may_be_unfinished: bool,
    ) -> Option<Self> {
        let advanced = Advanced::load(cache)?;
        Some(advanced.run(|| {
            let mut lookups = Lookup::tokens(head, text, range.clone());
            if lookups.is_empty() {
                let mut symbols = Vec::new();
                for_each_symbol(text.get(range.clone()).unwrap_or_default(), &mut |bytes| symbols.push(bytes));
                // Symbols have no positions, so the first stands for all.
                lookups = Lookup::with_symbols(head, text, range, &symbols[..symbols.len().min(1)]);
            }
            // `"@media"` asks for the sign too.
            if let Some(signed) = lookups.pop_if(|last| last.token.kind == Kind::Signed && last.token.slot == 0) {
                lookups = vec![signed];
                lookups[0].is_positional = true;
            }
            let joined = lookups.pop_if(|last| last.token.kind == Kind::Compound && last.token.slot == 0);
            lookups.retain(|lookup| lookup.is_positional);
            let mut phrase = Self { tokens: lookups, joined, in_title, may_be_in_identifier: false, advanced };
            let positions_budget = if phrase.tokens.len() > 1 { u32::MAX } else { 0 };
            for lookup in &mut phrase.tokens {
                // Merged prefixes have no positions, so only a lone word can be left open.
                lookup.is_prefix = may_be_unfinished && positions_budget == 0 && lookup.is_at_end_of(text);
                lookup.fetch(head, cache, positions_budget);
            }
            phrase.joined.iter_mut().for_each(|joined| joined.fetch(head, cache, 0));
            phrase
        }))
    }

    /// The pages that have the tokens in a row, each with the first one's posting and the mean weight.
    pub fn matches(&self, decoder: &mut Decoder) -> Matches {
        self.advanced.run(|| self.intersect(decoder))
    }

    fn intersect(&self, decoder: &mut Decoder) -> Matches {
        // Each word is decoded once, however often the phrase repeats it.
        let mut decoded: Vec<(&str, Matches)> = Vec::new();
        let mut all = Matches::default();
        for (index, lookup) in self.tokens.iter().enumerate() {
            let at = decoded.iter().position(|(form, _)| *form == lookup.form).unwrap_or(decoded.len());
            if at == decoded.len() {
                decoded.push((&lookup.form, self.in_field(lookup.matches(decoder, self.tokens.len() > 1))));
            }
            let next = &decoded[at].1;
            if index == 0 {
                all = next.clone();
                continue;
            }
            all.tail = all.tail.or(next.tail);
            let distance = lookup.token.position - self.tokens[0].token.position;
            let mut later = next.occurrences.as_slice();
            all.occurrences.retain(|start| {
                while let [first, rest @ ..] = later
                    && *first < start.after(distance)
                {
                    later = rest;
                }
                later.first() == Some(&start.after(distance))
            });
            let starts = Matches { occurrences: std::mem::take(&mut all.occurrences), ..Matches::default() };
            all.postings.retain_mut(|posting| {
                let Some(other) = next.on(posting.page) else { return false };
                posting.weight += (other.weight - posting.weight) / (index + 1) as f32;
                let Some(&first) = starts.occurrences_on(posting.page).first() else {
                    let is_only_part = |(_, word): &(_, Matches)| word.occurrences_on(posting.page).is_empty();
                    return self.may_be_in_identifier
                        && posting.passage == other.passage
                        && decoded.iter().all(is_only_part);
                };
                posting.passage = first.passage();
                // The title takes the first positions of a page.
                !self.in_title || first.position() <= u32::from(posting.line_ratio) * self.tokens[0].token.slots / 2
            });
            all.occurrences = starts.occurrences;
            if all.postings.is_empty() && all.tail.is_none() {
                break;
            }
        }
        if self.tokens.len() > 1 {
            all = without_champions(Matches { occurrences: Vec::new(), ..all });
        }
        if let Some(joined) = &self.joined {
            all.add(self.in_field(joined.matches(decoder, false)));
        }
        all
    }

    fn in_field(&self, mut matches: Matches) -> Matches {
        if !self.in_title {
            return matches;
        }
        matches.postings.retain(|posting| posting.best_field == BestField::Title);
        without_champions(matches)
    }
}

/// A champion list has no positions. So until chunks are read, any page may contain the phrase, with any impact.
fn without_champions(mut matches: Matches) -> Matches {
    if let Some(tail) = &mut matches.tail {
        matches.postings.clear();
        tail.max_impact = Impact::UNBOUNDED;
    }
    matches
}
