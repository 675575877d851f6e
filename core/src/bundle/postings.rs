//! Postings: the pages that hold a term, delta and gamma coded, each with all that ranking needs.
//! No table of all pages is ever fetched.

use crate::gamma::{BitReader, BitWriter, best_split};

/// The most telling place in which a term stands on a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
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
    pub place: Place,
    /// For a title or a heading: how many times as long as the term that line is, in halves.
    /// 2 means that the term is the whole line.
    pub line: u8,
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

/// The code of 1.0, near which weights lie.
const USUAL_WEIGHT: u32 = 127 << (23 - DROPPED_BITS);

fn write_near(bits: &mut BitWriter, value: u32, center: u32, low: u32) {
    bits.split_gamma(zigzag(value, center), low);
}

fn zigzag(value: u32, center: u32) -> u32 {
    if value >= center { (value - center) * 2 } else { (center - value) * 2 - 1 }
}

#[inline(always)]
fn near(code: u32, center: u32) -> u32 {
    center.wrapping_add(code >> 1 ^ (code & 1).wrapping_neg())
}

/// Encodes postings that are in the order of their pages.
pub fn write(postings: &[Posting]) -> Vec<u8> {
    let mut bits = BitWriter::default();
    bits.gamma(postings.len() as u32 + 1);
    let codes = || postings.iter().map(|posting| weight_code(posting.weight));
    let gaps =
        || postings.iter().scan(0, |next, posting| Some(posting.page - std::mem::replace(next, posting.page + 1)));
    let (mut center, mut low, mut gap_low) = (USUAL_WEIGHT, 5, USUAL_GAP_LOW);
    if postings.len() >= OWN_CENTER_FROM {
        center = (codes().map(u64::from).sum::<u64>() / postings.len() as u64) as u32;
        low = best_split(codes().map(|code| zigzag(code, center)));
        write_near(&mut bits, center, USUAL_WEIGHT, 5);
        gap_low = best_split(gaps());
        bits.bits(low << 4 | gap_low, 8);
    }
    let has_forms = postings.iter().any(|posting| posting.form > 0);
    bits.bits(has_forms.into(), 1);
    for (posting, gap) in postings.iter().zip(gaps()) {
        bits.split_gamma(gap, gap_low);
        write_near(&mut bits, weight_code(posting.weight), center, low);
        bits.gamma(posting.place as u32 + 1);
        if posting.place != Place::Body {
            bits.split_gamma(posting.line.into(), 3);
        }
        if has_forms {
            bits.gamma(u32::from(posting.form) + 1);
        }
        bits.gamma(posting.passage + 1);
    }
    bits.finish()
}

/// A list this long gains from coding its weights around their own mean, and from its own split of the gaps.
const OWN_CENTER_FROM: usize = 12;
const USUAL_GAP_LOW: u32 = 4;

/// How many pages a list holds, short or long.
pub fn count(bytes: &[u8]) -> usize {
    if bytes.is_empty() { 0 } else { BitReader::new(bytes).number(0) as usize }
}

pub fn read(bytes: &[u8]) -> Vec<Posting> {
    let mut bits = BitReader::new(bytes);
    let count = bits.count();
    let (mut center, mut low, mut gap_low) = (USUAL_WEIGHT, 5, USUAL_GAP_LOW);
    if count >= OWN_CENTER_FROM {
        center = near(bits.number(5), USUAL_WEIGHT);
        (low, gap_low) = (bits.field(4), bits.field(4));
    }
    let has_forms = bits.field(1) == 1;
    let mut postings = vec![Posting::default(); count];
    let mut page = u32::MAX;
    for posting in &mut postings {
        page = page.wrapping_add(bits.split_gamma(gap_low)).wrapping_add(1);
        let weight = f32::from_bits(near(bits.split_gamma(low), center) << DROPPED_BITS);
        let place = match bits.gamma() {
            1 => Place::Body,
            2 => Place::Heading,
            _ => Place::Title,
        };
        let line = if place == Place::Body { 0 } else { bits.number(3) as u8 };
        let form = if has_forms { (bits.gamma() - 1) as u16 } else { 0 };
        *posting = Posting { page, weight, place, line, form, passage: bits.gamma() - 1 };
    }
    postings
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
