//! Text that a page must hold as a whole: a phrase, an exclusion, or one side of an `OR`.

use super::lookup::Lookup;
use super::matches::{Decoder, Matches};
use crate::Extras;
use crate::bundle::Cache;
use crate::bundle::head::Head;
use crate::bundle::long_lists::Sight;
use crate::bundle::postings::Place;
use crate::text::Kind;
use std::ops::Range;

pub(super) struct Span {
    pub steps: Vec<Lookup>,
    /// `e-mail` is also held by a page that has `email`.
    joined: Option<Lookup>,
    in_title: bool,
    extras: Extras,
}

impl Span {
    pub fn look_up(
        head: &Head,
        cache: &mut Cache,
        text: &str,
        range: Range<usize>,
        in_title: bool,
        may_be_unfinished: bool,
    ) -> Option<Self> {
        let extras = cache.extras()?;
        Some(extras.run(|| {
            let mut lookups = Lookup::tokens(head, text, range);
            let joined = lookups.pop_if(|last| last.token.kind == Kind::Compound && last.token.slot == 0);
            lookups.retain(|lookup| lookup.is_step);
            let mut span = Self { steps: lookups, joined, in_title, extras };
            let positions_budget = if span.steps.len() > 1 { u32::MAX } else { 0 };
            for step in &mut span.steps {
                // Merged prefixes have no positions, so only a lone word can be left open.
                step.is_prefix = may_be_unfinished && positions_budget == 0 && step.is_at_end_of(text);
                step.fetch(head, cache, positions_budget);
            }
            span.joined.iter_mut().for_each(|joined| joined.fetch(head, cache, 0));
            span
        }))
    }

    /// The pages that have the steps in a row, each with the first step's posting and the mean weight.
    pub fn matches(&self, decoder: &mut Decoder) -> Matches {
        self.extras.run(|| self.intersect(decoder))
    }

    fn intersect(&self, decoder: &mut Decoder) -> Matches {
        let mut all = Matches::default();
        for (index, step) in self.steps.iter().enumerate() {
            let next = self.in_place(step.matches(decoder, self.steps.len() > 1));
            if index == 0 {
                all = next;
                continue;
            }
            all.rest = all.rest.or(next.rest);
            let distance = u64::from(step.token.position - self.steps[0].token.position);
            let mut later = next.spots.as_slice();
            all.spots.retain(|spot| {
                while let [first, rest @ ..] = later
                    && *first < spot + distance
                {
                    later = rest;
                }
                later.first() == Some(&(spot + distance))
            });
            all.postings.retain_mut(|posting| {
                let Some(other) = next.on(posting.page) else { return false };
                posting.weight += (other.weight - posting.weight) / (index + 1) as f32;
                true
            });
        }
        if self.steps.len() > 1 {
            let spots = Matches { spots: std::mem::take(&mut all.spots), ..Matches::default() };
            all.postings.retain_mut(|posting| {
                let Some(&first) = spots.spots_on(posting.page).first() else { return false };
                posting.passage = Matches::passage(first);
                // The title takes the first positions of a page.
                !self.in_title || first as u32 <= u32::from(posting.line) * self.steps[0].token.slots / 2
            });
            all = without_front(all);
        }
        if let Some(joined) = &self.joined {
            all.add(self.in_place(joined.matches(decoder, false)));
        }
        all
    }

    fn in_place(&self, mut matches: Matches) -> Matches {
        if !self.in_title {
            return matches;
        }
        matches.postings.retain(|posting| posting.place == Place::Title);
        without_front(matches)
    }
}

/// A front does not tell where its words stand, so any page may hold the span, at any weight.
fn without_front(mut matches: Matches) -> Matches {
    if let Some(rest) = &mut matches.rest {
        matches.postings.clear();
        rest.ceiling = Sight { weight: 1e12, title: 2, heading: 2 };
    }
    matches
}
