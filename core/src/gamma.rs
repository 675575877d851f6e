//! Elias gamma codes over a stream of bits, most significant bit first.
//!
//! The code of `n ≥ 1` is `n` in binary, after one zero for each digit but the first: 5 is `00101`.

#[derive(Default)]
pub struct BitWriter {
    bytes: Vec<u8>,
    /// The low `pending` bits are not yet in `bytes`.
    buffer: u64,
    pending: u32,
}

impl BitWriter {
    /// Writes `value`, which must fit in `width ≤ 32` bits.
    pub fn bits(&mut self, value: u32, width: u32) {
        self.buffer = self.buffer << width | u64::from(value);
        self.pending += width;
        if self.pending >= 32 {
            self.pending -= 32;
            self.bytes.extend(((self.buffer >> self.pending) as u32).to_be_bytes());
        }
    }

    /// Writes `n ≥ 1`.
    pub fn gamma(&mut self, n: u32) {
        let zeros = n.ilog2();
        self.bits(0, zeros);
        self.bits(n, zeros + 1);
    }

    /// Writes `n ≥ 0` with its `low` lowest bits as they are and the rest gamma coded. Wide gaps
    /// are shorter this way, since gamma spends two bits on each digit.
    pub fn split_gamma(&mut self, n: u32, low: u32) {
        self.gamma((n >> low) + 1);
        self.bits(n & ((1 << low) - 1), low);
    }

    /// Pads the last byte with zeros.
    pub fn finish(mut self) -> Vec<u8> {
        let rest = ((self.buffer << (32 - self.pending)) as u32).to_be_bytes();
        self.bytes.extend(&rest[..self.pending.div_ceil(8) as usize]);
        self.bytes
    }
}

/// The `low` with which [`BitWriter::split_gamma`] writes `values` in about the fewest bits.
pub fn best_split(values: impl Iterator<Item = u32>) -> u32 {
    let mut by_digits = [0u64; 33];
    values.for_each(|n| by_digits[(32 - n.leading_zeros()) as usize] += 1);
    let cost = |low: &u32| -> u64 {
        // A value with `extra` digits above the low ones takes 2·extra − 1 or 2·extra + 1 bits.
        let high = |extra: u32| if extra < 2 { 2 * extra + 1 } else { 2 * extra - u32::from(extra > 2) };
        (0u32..).zip(by_digits).map(|(digits, count)| count * u64::from(low + high(digits.saturating_sub(*low)))).sum()
    };
    (0..16).min_by_key(cost).unwrap_or(0)
}

/// Reads what a [`BitWriter`] wrote. Past the end it reads zeros, so bad input cannot make it panic.
pub struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    /// At least 57 bits from the current position on, at the top of the word.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or_default();
        let word = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 8];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        u64::from_be_bytes(word) << (self.at % 8)
    }

    #[inline(always)]
    pub fn bits(&mut self, width: u32) -> u32 {
        let value = (self.peek() >> 32 >> (32 - width)) as u32;
        self.at += width as usize;
        value
    }

    #[inline(always)]
    pub fn gamma(&mut self) -> u32 {
        let word = self.peek();
        let zeros = word.leading_zeros().min(31);
        if zeros > 28 {
            self.at += zeros as usize;
            return self.bits(zeros + 1).max(1);
        }
        self.at += 2 * zeros as usize + 1;
        (word >> (63 - 2 * zeros)) as u32
    }

    #[inline(always)]
    pub fn split_gamma(&mut self, low: u32) -> u32 {
        (self.gamma() - 1) << low | self.bits(low)
    }

    /// Reads how many items follow, written as `gamma(count + 1)`.
    pub fn count(&mut self) -> usize {
        let count = self.gamma() - 1;
        self.bounded(count)
    }

    /// Each item takes a bit or more, which bounds a count whatever the input says.
    pub fn bounded(&self, count: u32) -> usize {
        (count as usize).min((self.bytes.len() * 8).saturating_sub(self.at))
    }
}
