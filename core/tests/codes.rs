//! The bit codes, against published values, an independent library and round trips.

use dsi_bitstream::prelude::{BE, BufBitWriter, GammaWrite, MemWordWriterVec};
use findling_core::bundle::positions;
use findling_core::bundle::postings::{self, BestField, Posting, round_weight};
use findling_core::gamma::{BitReader, BitWriter};
use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;

fn gamma(numbers: &[u32]) -> Vec<u8> {
    let mut bits = BitWriter::default();
    numbers.iter().for_each(|&n| bits.gamma(n));
    bits.finish()
}

#[test]
fn gamma_codes_are_the_textbook_ones() {
    for (n, code) in [(1, "1"), (3, "011"), (5, "00101"), (10, "0001010"), (100, "0000001100100")] {
        let written: String = gamma(&[n]).iter().map(|byte| format!("{byte:08b}")).collect();
        assert_eq!(written, format!("{code:0<width$}", width = code.len().next_multiple_of(8)));
    }
}

/// Numbers of every length in bits, and not mostly long ones.
fn positive() -> impl Strategy<Value = u32> {
    (any::<u32>(), 0..32u32).prop_map(|(n, shift)| (n >> shift).max(1))
}

fn posting_list() -> impl Strategy<Value = Vec<(Posting, Vec<u32>)>> {
    let details = (1e-4f32..1e3, 0..3usize, 2..=255u8, 0..4u16, 0..5000u32).prop_map(
        |(weight, best_field, line_ratio, form, passage)| {
            let (best_field, line_ratio) =
                [(BestField::Body, 0), (BestField::Heading, line_ratio), (BestField::Title, line_ratio)][best_field];
            Posting { page: 0, weight, best_field, line_ratio, form, passage }
        },
    );
    btree_map(0..3_000_000u32, (details, btree_set(0..1_000_000u32, 0..6)), 0..40).prop_map(|pages| {
        pages
            .into_iter()
            .map(|(page, (posting, positions))| (Posting { page, ..posting }, Vec::from_iter(positions)))
            .collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn gamma_agrees_with_dsi_bitstream(numbers in vec(positive(), 0..50)) {
        let mut theirs = BufBitWriter::<BE, _>::new(MemWordWriterVec::new(Vec::<u8>::new()));
        for &n in &numbers {
            // That library codes n + 1.
            theirs.write_gamma(u64::from(n) - 1).unwrap();
        }
        let theirs = theirs.into_inner().unwrap().into_inner();
        prop_assert_eq!(&gamma(&numbers), &theirs);
        let mut reader = BitReader::new(&theirs);
        prop_assert_eq!(numbers.iter().map(|_| reader.gamma()).collect::<Vec<_>>(), numbers);
    }

    #[test]
    fn split_gamma_comes_back(numbers in vec((positive(), 0..16u32), 0..50)) {
        let mut bits = BitWriter::default();
        numbers.iter().for_each(|&(n, low)| bits.split_gamma(n - 1, low));
        let bytes = bits.finish();
        let mut reader = BitReader::new(&bytes);
        prop_assert!(numbers.iter().all(|&(n, low)| reader.split_gamma(low) == n - 1));
    }

    #[test]
    fn postings_and_positions_come_back(list in posting_list()) {
        let written: Vec<Posting> = list.iter().map(|(posting, _)| *posting).collect();
        let read = postings::read(&postings::write(&written));
        let expected: Vec<_> = written.iter().map(|posting| Posting { weight: round_weight(posting.weight), ..*posting }).collect();
        prop_assert_eq!(&read, &expected);
        prop_assert!(read.iter().zip(&written).all(|(a, b)| (a.weight / b.weight - 1.0).abs() < 0.02));

        let mut occurrences = Vec::new();
        positions::read(&positions::write(list.iter().map(|(_, positions)| positions.as_slice())), &read, &mut occurrences);
        let expected = list.iter().flat_map(|(posting, positions)| positions.iter().map(|&at| positions::Occurrence::new(posting.page, at)));
        prop_assert_eq!(occurrences, expected.collect::<Vec<_>>());
    }

    #[test]
    fn any_bytes_decode_without_panic_into_bounded_lists(bytes in vec(any::<u8>(), 0..64)) {
        let list = postings::read(&bytes);
        let mut occurrences = Vec::new();
        positions::read(&bytes, &list, &mut occurrences);
        prop_assert!(list.len().max(postings::read_pages(&bytes).len()) <= bytes.len() * 8);
        prop_assert!(occurrences.len() <= bytes.len() * 8 + list.len());
    }
}
