//! The pages that hold a part of a query, decoded.

use crate::bundle::head::Head;
use crate::bundle::long_lists::{Content, Front, MAX_SHORT, Rest};
use crate::bundle::passages::POSITIONS_PER_PASSAGE;
use crate::bundle::postings::{self, Posting, round_weight};
use crate::bundle::{Cache, lexicon, positions};

#[derive(Default)]
pub(super) struct Matches {
    pub postings: Vec<Posting>,
    /// Sorted [`positions::spot`]s. Empty when positions were not fetched.
    pub spots: Vec<u64>,
    /// What long lists may have beyond their fronts.
    pub rest: Option<Rest>,
}

impl Matches {
    pub fn on(&self, page: u32) -> Option<&Posting> {
        self.postings.get(self.postings.binary_search_by_key(&page, |posting| posting.page).ok()?)
    }

    pub fn spots_on(&self, page: u32) -> &[u64] {
        let rest = &self.spots[self.spots.partition_point(|&spot| spot < positions::spot(page, 0))..];
        &rest[..rest.iter().take_while(|&&spot| spot <= positions::spot(page, u32::MAX)).count()]
    }

    pub fn passage(spot: u64) -> u32 {
        spot as u32 / POSITIONS_PER_PASSAGE
    }

    /// Exact unless long lists overlap.
    pub fn pages(&self) -> usize {
        self.postings.len() + self.rest.map_or(0, |rest| rest.pages)
    }

    pub fn scaled(mut self, factor: f32) -> Self {
        if factor != 1.0 {
            self.postings.iter_mut().for_each(|posting| posting.weight = round_weight(posting.weight * factor));
            self.rest.iter_mut().for_each(|rest| rest.ceiling.weight = round_weight(rest.ceiling.weight * factor));
        }
        self
    }

    /// Adds the pages of `other`, but not its spots. A page in both keeps the posting that weighs more.
    pub fn add(&mut self, other: Self) {
        self.postings = merge(std::mem::take(&mut self.postings), other.postings);
        self.rest = match (self.rest, other.rest) {
            (Some(a), Some(b)) => Some(Rest { pages: a.pages.max(b.pages), ceiling: a.ceiling.best(b.ceiling) }),
            (a, b) => a.or(b),
        };
    }

    /// Merges by halves, so that a prefix's hundred terms do not each copy all the others.
    pub fn union(mut all: Vec<Self>) -> Self {
        if all.len() <= 1 {
            return all.pop().unwrap_or_default();
        }
        let mut union = Self::union(all.split_off(all.len() / 2));
        union.add(Self::union(all));
        union
    }
}

fn merge(a: Vec<Posting>, b: Vec<Posting>) -> Vec<Posting> {
    if a.is_empty() || b.is_empty() {
        return if a.is_empty() { b } else { a };
    }
    let mut merged = vec![Posting::default(); a.len() + b.len()];
    let (mut a, mut b, mut length) = (a.as_slice(), b.as_slice(), 0);
    loop {
        (merged[length], a, b) = match (a, b) {
            ([x, after_x @ ..], [y, after_y @ ..]) if x.page == y.page => (lexicon::stronger(*x, *y), after_x, after_y),
            ([x, ..], [y, after @ ..]) if y.page < x.page => (*y, a, after),
            ([x, after @ ..], _) => (*x, after, b),
            ([], [y, after @ ..]) => (*y, a, after),
            ([], []) => break,
        };
        length += 1;
    }
    merged.truncate(length);
    merged
}

/// Decodes lists. Short ones it gives whole, and of long ones the part that `zones` names.
pub(super) struct Decoder<'a> {
    pub head: &'a Head,
    pub cache: &'a mut Cache,
    /// Ascending. Without any, a long list gives its front.
    pub zones: &'a [u32],
}

impl Decoder<'_> {
    /// Decodes the list of the term or prefix `name`. With `spots` it adds the positions to those:
    /// for a short list from `short_positions`, and for a long one from its chunks.
    pub fn list(
        &mut self,
        (content, name, list): (Content, &[u8], &[u8]),
        short_positions: &[u8],
        spots: Option<&mut Vec<u64>>,
    ) -> Matches {
        if postings::count(list) <= MAX_SHORT {
            let postings = postings::read(list);
            spots.into_iter().for_each(|spots| positions::read(short_positions, &postings, spots));
            return Matches { postings, ..Matches::default() };
        }
        let extras = self.cache.extras();
        extras
            .and_then(|extras| extras.run(|| Some(self.long_list(content, name, &Front::read(list)?, spots))))
            .unwrap_or_default()
    }

    fn long_list(&mut self, content: Content, name: &[u8], front: &Front, mut spots: Option<&mut Vec<u64>>) -> Matches {
        let leaders = postings::read(front.leaders);
        if self.zones.is_empty() {
            return Matches { postings: leaders, spots: Vec::new(), rest: Some(front.rest) };
        }
        let (mut list, mut leaders) = (Vec::new(), leaders.as_slice());
        for zones in self.zones.chunk_by(|a, b| a >> front.shift == b >> front.shift) {
            let mut chunk = |content| self.head.lexicon.chunks.get(self.cache, content, name, zones[0] >> front.shift);
            let start = list.len();
            chunk(content).iter().for_each(|chunk| postings::append(chunk, &mut list));
            let added = &mut list[start..];
            if let Some(spots) = &mut spots {
                chunk(Content::Positions).iter().for_each(|chunk| positions::read(chunk, added, spots));
            }
            let last = added.last().map_or(0, |posting| posting.page);
            while let [leader, rest @ ..] = leaders
                && leader.page <= last
            {
                if let Ok(at) = added.binary_search_by_key(&leader.page, |posting| posting.page) {
                    added[at] = *leader;
                }
                leaders = rest;
            }
        }
        Matches { postings: list, ..Matches::default() }
    }
}
