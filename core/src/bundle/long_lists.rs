//! A *long* list has too many postings to fetch for each search. In its place stands its *front*:
//! the strongest postings, and a ceiling for the rest. The whole list lies in *chunks* by page, of
//! which a search fetches those that may change its answer. Only the front has fine weights.

use super::cache::Cache;
use super::directory::Directory;
use super::lexicon::read_list;
use super::postings::{self, Place, Posting};
use crate::gamma::BitReader;
use std::sync::Arc;

/// A list with more postings than this is long. No chunk has more.
pub const MAX_SHORT: usize = 1 << 14;
/// A *zone* is this many pages in a row, and a chunk covers a power of two of zones.
pub const ZONE_PAGES: u32 = 1 << 10;
/// A front is a header, and then the strongest postings as a short list.
const HEADER_BYTES: usize = 16;

/// What a score takes from a posting, or the most that it could take from any of several.
#[derive(Clone, Copy, Default)]
pub struct Sight {
    /// 0 when the page lacks the term.
    pub weight: f32,
    /// [`Posting::line`] for a title and for a heading. 0 when the term stands in none.
    pub title: u8,
    pub heading: u8,
}

impl Sight {
    #[inline(always)]
    pub fn of(posting: &Posting) -> Self {
        let line = if posting.line < 2 { 2 } else { posting.line };
        Self {
            weight: posting.weight,
            title: if posting.place == Place::Title { line } else { 0 },
            heading: if posting.place == Place::Heading { line } else { 0 },
        }
    }

    /// At least as good as each of the two. The shorter line is the better.
    pub fn best(self, other: Self) -> Self {
        let shorter = |a: u8, b: u8| a.wrapping_sub(1).min(b.wrapping_sub(1)).wrapping_add(1);
        Self {
            weight: if other.weight > self.weight { other.weight } else { self.weight },
            title: shorter(self.title, other.title),
            heading: shorter(self.heading, other.heading),
        }
    }
}

/// The postings that are not in a front.
#[derive(Clone, Copy)]
pub struct Rest {
    pub pages: usize,
    pub ceiling: Sight,
}

pub struct Front<'a> {
    /// The strongest postings, for [`postings::read`].
    pub leaders: &'a [u8],
    pub rest: Rest,
    /// A zone's number, shifted right by this, is its chunk's.
    pub shift: u32,
}

impl<'a> Front<'a> {
    /// `None` if the list is short.
    pub fn read(list: &'a [u8]) -> Option<Self> {
        let mut bits = BitReader::new(list);
        let pages = bits.number(0) as usize;
        let leaders = list.get(HEADER_BYTES..).filter(|_| pages > MAX_SHORT)?;
        let (shift, weight) = (bits.field(3), f32::from_bits(bits.field(32)));
        let ceiling = Sight { weight, title: bits.field(8) as u8, heading: bits.field(8) as u8 };
        Some(Self { leaders, rest: Rest { pages: pages.saturating_sub(postings::count(leaders)), ceiling }, shift })
    }
}

/// What a chunk holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Postings,
    Positions,
    PrefixPostings,
}

/// `name` is the term or the prefix.
pub fn chunk_key(content: Content, name: &[u8], number: u32) -> Vec<u8> {
    [&[content as u8], name, &[0], &number.to_be_bytes()].concat()
}

pub struct Chunks(pub(super) Directory);

impl Chunks {
    /// There is none where a list has no pages.
    pub fn get(&self, cache: &mut Cache, content: Content, name: &[u8], number: u32) -> Option<Arc<Vec<u8>>> {
        let link = self.0.exact(cache, &chunk_key(content, name, number))??;
        read_list(cache, &link)
    }
}

#[cfg(not(target_arch = "wasm32"))]
pub use writer::{Cut, cut, write_chunk};

#[cfg(not(target_arch = "wasm32"))]
mod writer {
    use super::super::postings::{coarse_weight, round_weight};
    use super::{HEADER_BYTES, MAX_SHORT, Place, Posting, Sight, ZONE_PAGES, postings};
    use crate::gamma::BitWriter;
    use std::ops::Range;

    /// More leaders make the ceiling lower, so that a search needs fewer chunks, and every search's download longer.
    const POSTINGS_PER_LEADER: usize = 24;
    const LEADERS: Range<usize> = 2048..12_000;
    /// A title that is little but the term multiplies a score. In the ceiling, it would raise every page's bound.
    const SHORT_TITLE: u8 = 4;

    pub struct Cut {
        pub front: Vec<u8>,
        /// Each chunk's number, and its range in the list.
        pub chunks: Vec<(u32, Range<usize>)>,
    }

    pub fn write_chunk(postings: &[Posting]) -> Vec<u8> {
        let coarse = |posting: &Posting| Posting { weight: coarse_weight(posting.weight), ..*posting };
        postings::write(&postings.iter().map(coarse).collect::<Vec<_>>())
    }

    /// Cuts a list of a site with this many `pages`. A short one is all front.
    pub fn cut(list: &[Posting], pages: usize) -> Cut {
        if list.len() <= MAX_SHORT {
            return Cut { front: postings::write(list), chunks: Vec::new() };
        }
        let mut weights: Vec<f32> = list.iter().map(|posting| round_weight(posting.weight)).collect();
        let count = (list.len() / POSTINGS_PER_LEADER).clamp(LEADERS.start, LEADERS.end);
        let weight = *weights.select_nth_unstable_by(count, |a, b| b.total_cmp(a)).1;
        let leads = |posting: &Posting| {
            round_weight(posting.weight) > weight || (posting.place == Place::Title && posting.line <= SHORT_TITLE)
        };
        let leaders: Vec<Posting> = list.iter().copied().filter(leads).collect();
        let ceiling = list.iter().filter(|posting| !leads(posting)).map(Sight::of).fold(Sight::default(), Sight::best);
        // About as many postings in a chunk as a zone has pages.
        let shift = (pages / list.len()).max(1).ilog2().min((MAX_SHORT as u32 / ZONE_PAGES).ilog2());

        let mut header = BitWriter::default();
        header.gamma(list.len() as u32 + 1);
        for (value, width) in
            [(shift, 3), (coarse_weight(weight).to_bits(), 32), (ceiling.title.into(), 8), (ceiling.heading.into(), 8)]
        {
            header.bits(value, width);
        }
        let mut front = header.finish();
        front.resize(HEADER_BYTES, 0);
        front.extend(postings::write(&leaders));

        let number = |posting: &Posting| (posting.page / ZONE_PAGES) >> shift;
        let mut end = 0;
        let chunk = |run: &[Posting]| {
            end += run.len();
            (number(&run[0]), end - run.len()..end)
        };
        Cut { front, chunks: list.chunk_by(|a, b| number(a) == number(b)).map(chunk).collect() }
    }
}
