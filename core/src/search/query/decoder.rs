//! Decodes posting lists. It gives a short list whole, and of a long one either its champions or some of its chunks.

use super::matches::Matches;
use crate::bundle::head::Head;
use crate::bundle::late::Advanced;
use crate::bundle::long_lists::{ChampionList, ChunkKind, MAX_SHORT};
use crate::bundle::positions::{self, Occurrence};
use crate::bundle::{BlockCache, postings};

pub struct Decoder<'a> {
    pub head: &'a Head,
    pub cache: &'a mut BlockCache,
    /// Which buckets of pages to read long lists for, in ascending order. Without any, a long list gives its champions.
    pub buckets: &'a [u32],
}

/// A posting list as the lexicon has it.
pub(super) struct StoredList<'a> {
    /// What its chunks are filed under, if it is long: their kind, and the term or prefix.
    pub kind: ChunkKind,
    pub name: &'a [u8],
    pub postings: &'a [u8],
    /// Of a short list. Empty if they were not fetched.
    pub positions: &'a [u8],
}

impl Decoder<'_> {
    /// If `occurrences` are wanted, the list's own are added to them.
    pub(super) fn decode(&mut self, list: &StoredList, occurrences: Option<&mut Vec<Occurrence>>) -> Matches {
        #[cfg(not(target_arch = "wasm32"))]
        if self.head.is_lexicon_only() {
            return Matches { tail: crate::bundle::summary::tail(list.postings), ..Matches::default() };
        }
        if postings::count(list.postings) <= MAX_SHORT {
            let postings = postings::read(list.postings);
            occurrences.into_iter().for_each(|occurrences| positions::read(list.positions, &postings, occurrences));
            return Matches { postings, ..Matches::default() };
        }
        let advanced = Advanced::load(self.cache);
        advanced.and_then(|advanced| advanced.run(|| self.decode_long(list, occurrences))).unwrap_or_default()
    }

    fn decode_long(&mut self, stored: &StoredList, mut occurrences: Option<&mut Vec<Occurrence>>) -> Option<Matches> {
        let long = ChampionList::read(stored.postings)?;
        let champions = postings::read(long.champions);
        if self.buckets.is_empty() {
            return Some(Matches { postings: champions, occurrences: Vec::new(), tail: Some(long.tail) });
        }
        let (mut list, mut champions) = (Vec::new(), champions.as_slice());
        for buckets in self.buckets.chunk_by(|&a, &b| long.chunk_of(a) == long.chunk_of(b)) {
            let mut chunk = |kind| self.head.lexicon().chunk(self.cache, kind, stored.name, long.chunk_of(buckets[0]));
            let start = list.len();
            chunk(stored.kind).iter().for_each(|chunk| postings::append(chunk, &mut list));
            let added = &mut list[start..];
            if let Some(occurrences) = &mut occurrences {
                chunk(ChunkKind::Positions).iter().for_each(|chunk| positions::read(chunk, added, occurrences));
            }
            // A chunk has only coarse weights, so a champion's posting replaces the chunk's.
            let last = added.last().map_or(0, |posting| posting.page);
            while let [champion, rest @ ..] = champions
                && champion.page <= last
            {
                if let Ok(at) = added.binary_search_by_key(&champion.page, |posting| posting.page) {
                    added[at] = *champion;
                }
                champions = rest;
            }
        }
        Some(Matches { postings: list, ..Matches::default() })
    }
}
