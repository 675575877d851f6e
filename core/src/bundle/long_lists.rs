//! Posting lists that are too long to fetch for each search.
//!
//! The lexicon holds only such a list's *champion list*: its strongest postings, and the *max impact* of all the others,
//! which are its *tail*. The whole list is stored apart, in *chunks* of neighbouring pages. A search fetches only the
//! chunks that can change its answer; `search/topk/pruner.rs` decides which.

use super::postings::{self, BestField, Posting};
use crate::gamma::BitReader;

/// A list with more postings than this is long. No chunk has more.
pub const MAX_SHORT: usize = 1 << 14;
/// Pages are counted off into *buckets* of this many. A search decides bucket by bucket what to read, and a chunk covers
/// 1, 2, 4, 8 or 16 of them.
pub const BUCKET_PAGES: u32 = 1 << 10;
/// A champion list is a header of this size, and then its postings, coded like a short list.
const HEADER_BYTES: usize = 16;

/// All that a score takes from a posting. The max impact of several postings has the best of each field.
#[derive(Clone, Copy, Default)]
pub struct Impact {
    /// 0 when the page lacks the term.
    pub weight: f32,
    /// The [`Posting::line_ratio`] of the title, and of a heading. It is 0 if the term is in none, and else 2 or more.
    pub title: u8,
    pub heading: u8,
}

impl Impact {
    /// The [`Posting::line_ratio`] of a line that is the term and nothing else.
    const WHOLE_LINE: u8 = 2;
    /// Better than any real posting's. The weight leaves room to be multiplied without overflow.
    pub const UNBOUNDED: Self = Self { weight: 1e12, title: Self::WHOLE_LINE, heading: Self::WHOLE_LINE };

    #[inline(always)]
    pub fn of(posting: &Posting) -> Self {
        let ratio = if posting.line_ratio < Self::WHOLE_LINE { Self::WHOLE_LINE } else { posting.line_ratio };
        Self {
            weight: posting.weight,
            title: if posting.best_field == BestField::Title { ratio } else { 0 },
            heading: if posting.best_field == BestField::Heading { ratio } else { 0 },
        }
    }

    /// An impact that is at least as good as each of the two. A shorter line is better, and any line is better than none.
    pub fn max(self, other: Self) -> Self {
        let shorter = |a: u8, b: u8| a.wrapping_sub(1).min(b.wrapping_sub(1)).wrapping_add(1);
        Self {
            weight: if other.weight > self.weight { other.weight } else { self.weight },
            title: shorter(self.title, other.title),
            heading: shorter(self.heading, other.heading),
        }
    }
}

/// What is known of the postings that are not champions, without reading them.
#[derive(Clone, Copy)]
pub struct Tail {
    pub pages: usize,
    pub max_impact: Impact,
}

pub struct ChampionList<'a> {
    /// The strongest postings, for [`postings::read`].
    pub champions: &'a [u8],
    pub tail: Tail,
    /// A chunk covers 2 to the power of this many buckets.
    chunk_shift: u32,
}

impl<'a> ChampionList<'a> {
    /// `None` if the list is short.
    pub fn read(list: &'a [u8]) -> Option<Self> {
        let mut bits = BitReader::new(list);
        let pages = bits.number(0) as usize;
        let champions = list.get(HEADER_BYTES..).filter(|_| pages > MAX_SHORT)?;
        let (chunk_shift, weight) = (bits.field(3), f32::from_bits(bits.field(32)));
        let max_impact = Impact { weight, title: bits.field(8) as u8, heading: bits.field(8) as u8 };
        let tail = Tail { pages: pages.saturating_sub(postings::count(champions)), max_impact };
        Some(Self { champions, tail, chunk_shift })
    }

    /// The number of the chunk that covers a bucket.
    pub fn chunk_of(&self, bucket: u32) -> u32 {
        bucket >> self.chunk_shift
    }
}

/// What a chunk holds.
#[derive(Clone, Copy, PartialEq)]
pub enum ChunkKind {
    Postings,
    Positions,
    PrefixPostings,
}

/// `name` is the term or the prefix.
pub fn chunk_key(kind: ChunkKind, name: &[u8], number: u32) -> Vec<u8> {
    [&[kind as u8], name, &[0], &number.to_be_bytes()].concat()
}

#[cfg(not(target_arch = "wasm32"))]
pub use writer::{Chunk, SplitList, split, write_chunk};

#[cfg(not(target_arch = "wasm32"))]
mod writer {
    use super::super::postings::{coarse_weight, round_weight};
    use super::{BUCKET_PAGES, BestField, HEADER_BYTES, Impact, MAX_SHORT, Posting, postings};
    use crate::gamma::BitWriter;
    use std::ops::Range;

    /// More champions lower the tail's max impact, so a search needs fewer chunks. But every search downloads them.
    const POSTINGS_PER_CHAMPION: usize = 24;
    const CHAMPIONS: Range<usize> = 2048..12_000;
    /// A title that is little but the term multiplies a score. Such postings are champions whatever their weight, since
    /// one of them in the tail would raise the upper bound of every page.
    const SHORT_TITLE: u8 = 4;

    pub struct SplitList {
        /// What the lexicon holds: the whole list if it is short, and else its champion list.
        pub inline: Vec<u8>,
        /// None for a short list.
        pub chunks: Vec<Chunk>,
    }

    pub struct Chunk {
        pub number: u32,
        /// Which of the list's postings it holds.
        pub postings: Range<usize>,
    }

    /// Chunks store coarse weights. Only the champion list has the champions' fine ones.
    pub fn write_chunk(postings: &[Posting]) -> Vec<u8> {
        let coarse = |posting: &Posting| Posting { weight: coarse_weight(posting.weight), ..*posting };
        postings::write(&postings.iter().map(coarse).collect::<Vec<_>>())
    }

    /// Splits a list of a site that has this many `pages`.
    pub fn split(list: &[Posting], pages: usize) -> SplitList {
        if list.len() <= MAX_SHORT {
            return SplitList { inline: postings::write(list), chunks: Vec::new() };
        }
        let mut weights: Vec<f32> = list.iter().map(|posting| round_weight(posting.weight)).collect();
        let count = (list.len() / POSTINGS_PER_CHAMPION).clamp(CHAMPIONS.start, CHAMPIONS.end);
        let cutoff = *weights.select_nth_unstable_by(count, |a, b| b.total_cmp(a)).1;
        let is_champion = |posting: &Posting| {
            round_weight(posting.weight) > cutoff
                || (posting.best_field == BestField::Title && posting.line_ratio <= SHORT_TITLE)
        };
        let champions: Vec<Posting> = list.iter().copied().filter(is_champion).collect();
        let tail = list.iter().filter(|posting| !is_champion(posting));
        let max_impact = tail.map(Impact::of).fold(Impact::default(), Impact::max);
        // About as many postings in a chunk as a bucket has pages.
        let chunk_shift = (pages / list.len()).max(1).ilog2().min((MAX_SHORT as u32 / BUCKET_PAGES).ilog2());

        let mut header = BitWriter::default();
        header.gamma(list.len() as u32 + 1);
        header.bits(chunk_shift, 3);
        header.bits(coarse_weight(cutoff).to_bits(), 32);
        header.bits(max_impact.title.into(), 8);
        header.bits(max_impact.heading.into(), 8);
        let mut inline = header.finish();
        inline.resize(HEADER_BYTES, 0);
        inline.extend(postings::write(&champions));

        let number = |posting: &Posting| (posting.page / BUCKET_PAGES) >> chunk_shift;
        let mut end = 0;
        let chunk = |run: &[Posting]| {
            end += run.len();
            Chunk { number: number(&run[0]), postings: end - run.len()..end }
        };
        SplitList { inline, chunks: list.chunk_by(|a, b| number(a) == number(b)).map(chunk).collect() }
    }
}
