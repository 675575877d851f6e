//! Any bytes can be read as codes, and any numbers come back as they were written.
#![no_main]

use findling_core::gamma::{BitReader, BitWriter};

libfuzzer_sys::fuzz_target!(|input: (Vec<(u32, u8)>, &[u8])| {
    let (numbers, noise) = input;
    let numbers = || numbers.iter().map(|&(number, low)| (number.clamp(1, u32::MAX - 1), u32::from(low % 16)));

    let mut writer = BitWriter::default();
    for (number, low) in numbers() {
        writer.gamma(number);
        writer.split_gamma(number, low);
        writer.bits(number >> (31 - low), low + 1);
    }
    let bytes = writer.finish();
    let mut reader = BitReader::new(&bytes);
    for (number, low) in numbers() {
        assert_eq!(
            (reader.gamma(), reader.split_gamma(low), reader.bits(low + 1)),
            (number, number, number >> (31 - low))
        );
    }

    let mut reader = BitReader::new(noise);
    for (_, low) in numbers() {
        assert!(reader.gamma() >= 1 && reader.count() <= noise.len() * 8);
        reader.split_gamma(low);
    }
});
