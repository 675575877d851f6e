//! Postings: the pages that hold a term, delta and gamma coded, each with all that ranking needs.
//! No table of all pages is ever fetched.

use crate::gamma::{BitReader, BitWriter, best_split, unzigzag, zigzag};
use serde::{Deserialize, Serialize};

/// The most prominent field of a page in which a term stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BestField {
    #[default]
    Body,
    Heading,
    Title,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Posting {
    pub page: u32,
    /// The term's frequency in each field, normalised and combined, times the page's prior.
    /// It is stored to within 2%: see [`round_weight`].
    pub weight: f32,
    pub best_field: BestField,
    /// For a title or a heading: its length divided by the term's, times two. So 2 means that the line is
    /// the term and nothing else, and 8 that the term is a quarter of it.
    pub line_ratio: u8,
    /// Which of the term's forms the page uses most.
    pub form: u16,
    /// The passage that shows the term best.
    pub passage: u32,
}

/// A stored weight is the top of its `f32`: the exponent and five bits of the fraction.
const DROPPED_BITS: u32 = 18;

fn weight_code(weight: f32) -> u32 {
    (weight.to_bits() + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS
}

/// The weight that is read back when `weight` is written.
pub fn round_weight(weight: f32) -> f32 {
    f32::from_bits(weight_code(weight) << DROPPED_BITS)
}

/// A coarse weight has only two bits of the fraction.
const COARSE_BITS: u32 = 3;

/// The next coarse weight down. A list of only such weights is about half as long.
pub fn coarse_weight(weight: f32) -> f32 {
    f32::from_bits(weight_code(weight) >> COARSE_BITS << (COARSE_BITS + DROPPED_BITS))
}

/// How the fields of one list are coded. A list of a few postings has [`USUAL`], and spends no bits on saying so.
struct Coding {
    /// A weight's code is shifted right by this, and then written as its distance from `center`.
    weight_shift: u32,
    center: u32,
    /// See [`BitWriter::split_gamma`].
    weight_low: u32,
    gap_low: u32,
    has_passages: bool,
}

/// The center is the code of 1.0, near which weights lie.
const USUAL: Coding =
    Coding { weight_shift: 0, center: 127 << (23 - DROPPED_BITS), weight_low: 5, gap_low: 4, has_passages: true };
const OWN_CODING_FROM: usize = 12;

fn gaps(postings: &[Posting]) -> impl Iterator<Item = u32> {
    postings.iter().scan(0, |next, posting| Some(posting.page - std::mem::replace(next, posting.page + 1)))
}

impl Coding {
    fn best_for(postings: &[Posting]) -> Self {
        let mut codes: Vec<u32> = postings.iter().map(|posting| weight_code(posting.weight)).collect();
        let weight_shift = if codes.iter().all(|code| code.trailing_zeros() >= COARSE_BITS) { COARSE_BITS } else { 0 };
        let center = *codes.select_nth_unstable(postings.len() / 2).1 >> weight_shift;
        Self {
            weight_shift,
            center,
            weight_low: best_split(codes.iter().map(|code| zigzag(code >> weight_shift, center))),
            gap_low: best_split(gaps(postings)),
            has_passages: postings.iter().any(|posting| posting.passage > 0),
        }
    }

    fn write(&self, bits: &mut BitWriter) {
        bits.bits(self.weight_shift << 9 | self.weight_low << 5 | self.gap_low << 1 | u32::from(self.has_passages), 11);
        bits.split_gamma(zigzag(self.center, USUAL.center >> self.weight_shift), USUAL.weight_low);
    }

    fn read(bits: &mut BitReader) -> Self {
        let fields = bits.field(11);
        let weight_shift = fields >> 9;
        let center = unzigzag(bits.number(USUAL.weight_low), USUAL.center >> weight_shift);
        Self {
            weight_shift,
            center,
            weight_low: fields >> 5 & 15,
            gap_low: fields >> 1 & 15,
            has_passages: fields & 1 == 1,
        }
    }
}

/// Encodes postings that are in the order of their pages.
pub fn write(postings: &[Posting]) -> Vec<u8> {
    let mut bits = BitWriter::default();
    bits.gamma(postings.len() as u32 + 1);
    let own = (postings.len() >= OWN_CODING_FROM).then(|| Coding::best_for(postings));
    let coding = own.inspect(|coding| coding.write(&mut bits)).unwrap_or(USUAL);
    let has_forms = postings.iter().any(|posting| posting.form > 0);
    bits.bits(has_forms.into(), 1);
    for (posting, gap) in postings.iter().zip(gaps(postings)) {
        bits.split_gamma(gap, coding.gap_low);
        bits.split_gamma(zigzag(weight_code(posting.weight) >> coding.weight_shift, coding.center), coding.weight_low);
        bits.gamma(posting.best_field as u32 + 1);
        if posting.best_field != BestField::Body {
            bits.split_gamma(posting.line_ratio.into(), 3);
        }
        if has_forms {
            bits.gamma(u32::from(posting.form) + 1);
        }
        if coding.has_passages {
            bits.gamma(posting.passage + 1);
        }
    }
    bits.finish()
}

/// How many pages a list holds, short or long.
pub fn count(bytes: &[u8]) -> usize {
    if bytes.is_empty() { 0 } else { BitReader::new(bytes).number(0) as usize }
}

pub fn read(bytes: &[u8]) -> Vec<Posting> {
    let mut postings = Vec::new();
    append(bytes, &mut postings);
    postings
}

pub fn append(bytes: &[u8], postings: &mut Vec<Posting>) {
    let mut start = BitReader::new(bytes);
    let count = start.count();
    let coding = if count >= OWN_CODING_FROM { Coding::read(&mut start) } else { USUAL };
    let has_forms = start.field(1) == 1;
    // A reader whose address no call has seen can stay in registers.
    let mut bits = start.clone();
    let mut page = u32::MAX;
    postings.extend((0..count).map(move |_| {
        page = page.wrapping_add(bits.split_gamma(coding.gap_low)).wrapping_add(1);
        let code = unzigzag(bits.split_gamma(coding.weight_low), coding.center);
        let weight = f32::from_bits(code << (coding.weight_shift + DROPPED_BITS));
        let best_field = match bits.split_gamma(0) {
            0 => BestField::Body,
            1 => BestField::Heading,
            _ => BestField::Title,
        };
        let line_ratio = if best_field == BestField::Body { 0 } else { bits.split_gamma(3) as u8 };
        let form = if has_forms { bits.split_gamma(0) as u16 } else { 0 };
        let passage = if coding.has_passages { bits.split_gamma(0) } else { 0 };
        Posting { page, weight, best_field, line_ratio, form, passage }
    }));
}

/// Encodes a bare set of pages, given in order.
pub fn write_pages(pages: &[u32]) -> Vec<u8> {
    let mut bits = BitWriter::default();
    bits.gamma(pages.len() as u32 + 1);
    let mut previous = u32::MAX;
    for &page in pages {
        bits.gamma(page.wrapping_sub(previous));
        previous = page;
    }
    bits.finish()
}

pub fn read_pages(bytes: &[u8]) -> Vec<u32> {
    let mut bits = BitReader::new(bytes);
    let mut pages = Vec::new();
    let mut page = u32::MAX;
    for _ in 0..bits.count() {
        page = page.wrapping_add(bits.number(0)).wrapping_add(1);
        pages.push(page);
    }
    pages
}
