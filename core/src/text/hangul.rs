//! A Korean syllable is typed letter by letter, and changes its character with each: ㄱ, 고, 과, 관. Unicode numbers the syllables by
//! their initial consonant, then their vowel, then their final consonant. So those that one can still become are a range.

use std::ops::RangeInclusive;

const FIRST_SYLLABLE: u32 = 0xAC00;
const FIRST_INITIAL: u32 = 0x1100;
const INITIALS: u32 = 19;
const VOWELS: u32 = 21;
/// With "none" as the first.
const FINALS: u32 = 28;

pub fn is_hangul(c: char) -> bool {
    matches!(c, '\u{1100}'..='\u{1112}' | '\u{AC00}'..='\u{D7A3}')
}

/// The syllables that the reader may be on the way to, when `c` is the last that they have typed.
pub fn completions(c: char) -> Option<RangeInclusive<char>> {
    let (first, count) = match (c as u32).checked_sub(FIRST_SYLLABLE) {
        None => (
            Some((c as u32).checked_sub(FIRST_INITIAL)?).filter(|&initial| initial < INITIALS)? * VOWELS * FINALS,
            VOWELS * FINALS,
        ),
        // The vowels ㅗ, ㅜ and ㅡ start the compound vowels that follow them.
        Some(syllable) if syllable % FINALS == 0 => (
            syllable,
            FINALS
                * match syllable / FINALS % VOWELS {
                    8 | 13 => 4,
                    18 => 2,
                    _ => 1,
                },
        ),
        // The finals ㄱ, ㄴ, ㄹ and ㅂ start clusters in the same way.
        Some(syllable) => (
            syllable,
            match syllable % FINALS {
                1 | 4 => 3,
                8 => 8,
                17 => 2,
                _ => 1,
            },
        ),
    };
    Some(char::from_u32(FIRST_SYLLABLE + first)?..=char::from_u32(FIRST_SYLLABLE + first + count - 1)?)
}

/// The syllable without its final consonant, which may turn out to start the next syllable: 돗 on the way to 도서.
pub fn without_final(c: char) -> Option<char> {
    let last = (c as u32).checked_sub(FIRST_SYLLABLE)? % FINALS;
    char::from_u32(c as u32 - last).filter(|_| last > 0)
}
