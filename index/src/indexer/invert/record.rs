//! How a run lists a term's pages. Every position of a site passes through here twice.

use super::PerField;
use findling_core::bundle::postings::BestField;

/// A term on one page. In a list, its positions come before it: each gap plus one, then a zero.
#[derive(Clone, Copy)]
pub struct RawPosting {
    pub page: u32,
    /// In sixteenths.
    pub(super) sixteenths: PerField<u32>,
    pub best_field: BestField,
    pub line_ratio: u8,
    pub passage: u32,
    /// An index into the run's forms of the term.
    pub form: u8,
}

/// Seven bits a byte, the lowest first. No number but zero has a zero byte.
#[inline]
pub fn push(list: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        list.push(number as u8 | 0x80);
        number >>= 7;
    }
    list.push(number as u8);
}

#[inline]
fn take(list: &mut &[u8]) -> u32 {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = list.split_off_first() {
        number |= u32::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    number
}

impl RawPosting {
    #[inline]
    pub fn frequencies(&self) -> PerField<f32> {
        std::array::from_fn(|field| self.sixteenths[field] as f32 / 16.0)
    }

    /// Most records are of a term in the body alone, and leave out the other fields.
    pub(super) fn write(&self, list: &mut Vec<u8>) {
        let fields = self.sixteenths.iter().rposition(|&sixteenths| sixteenths > 0).map_or(0, |last| last + 1);
        list.extend([0, (fields as u8) << 2 | self.best_field as u8, self.line_ratio, self.form]);
        push(list, self.page);
        push(list, self.passage);
        self.sixteenths[..fields].iter().for_each(|&sixteenths| push(list, sixteenths));
    }

    /// Reads the next record of a list, with its positions as [`read_positions`] takes them.
    #[inline]
    pub fn read<'a>(list: &mut &'a [u8]) -> Option<(Self, &'a [u8])> {
        let (positions, rest) = list.split_at(list.iter().position(|&byte| byte == 0)?);
        let (&[_, fields_and_best, line_ratio, form], rest) = rest.split_first_chunk()?;
        *list = rest;
        let (page, passage, mut sixteenths) = (take(list), take(list), [0; 5]);
        sixteenths[..usize::from(fields_and_best >> 2)].fill_with(|| take(list));
        let best_field = [BestField::Body, BestField::Heading, BestField::Title][usize::from(fields_and_best & 3)];
        Some((Self { page, sixteenths, best_field, line_ratio, passage, form }, positions))
    }
}

#[inline]
pub fn read_positions(mut encoded: &[u8], positions: &mut Vec<u32>) {
    let mut next = 0;
    while !encoded.is_empty() {
        next += take(&mut encoded);
        positions.push(next - 1);
    }
}
