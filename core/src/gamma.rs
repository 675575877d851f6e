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

/// A number that is the smaller, the nearer `value` is to `center`.
pub fn zigzag(value: u32, center: u32) -> u32 {
    if value >= center { (value - center) * 2 } else { (center - value) * 2 - 1 }
}

#[inline(always)]
pub fn unzigzag(code: u32, center: u32) -> u32 {
    center.wrapping_add(code >> 1 ^ (code & 1).wrapping_neg())
}

/// Reads what a [`BitWriter`] wrote. Past the end it reads zeros, so bad input cannot make it panic.
#[derive(Clone)]
pub struct BitReader<'a> {
    bytes: &'a [u8],
    /// The next byte to go into `word`, whose top `valid` bits are the next to be read.
    at: usize,
    word: u64,
    valid: u32,
}

/// Out of line, as wasm has no instruction that turns bytes round.
#[cfg_attr(target_arch = "wasm32", inline(never))]
fn four_bytes(bytes: &[u8], at: usize) -> u32 {
    if at + 4 <= bytes.len() {
        return u32::from_be_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]);
    }
    (at..at + 4).fold(0, |word, at| word << 8 | u32::from(bytes.get(at).copied().unwrap_or(0)))
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let word = u64::from(four_bytes(bytes, 0)) << 32 | u64::from(four_bytes(bytes, 4));
        Self { bytes, at: 8, word, valid: 64 }
    }

    /// Takes `width ≤ 33` bits, and leaves at least 33 valid ones.
    #[inline(always)]
    fn take(&mut self, width: u32) -> u64 {
        let value = self.word >> 1 >> (63 - width);
        self.word <<= width;
        self.valid -= width;
        while self.valid <= 32 {
            self.word |= u64::from(four_bytes(self.bytes, self.at)) << (32 - self.valid);
            (self.at, self.valid) = (self.at + 4, self.valid + 32);
        }
        value
    }

    #[inline(always)]
    pub fn bits(&mut self, width: u32) -> u32 {
        self.take(width) as u32
    }

    #[inline(always)]
    pub fn gamma(&mut self) -> u32 {
        self.split_gamma(0).saturating_add(1)
    }

    /// The zeros, the rest of the gamma code and the low bits are one number.
    #[inline(always)]
    pub fn split_gamma(&mut self, low: u32) -> u32 {
        let zeros = (self.word | 1 << 32).leading_zeros();
        let mut width = 2 * zeros + 1 + low;
        if width > 33 {
            self.take(zeros);
            width = if width - zeros > 33 { 33 } else { width - zeros };
        }
        (self.take(width) as u32).wrapping_sub(1 << low)
    }

    /// The same for code that runs seldom, and should be short.
    #[inline(never)]
    pub fn number(&mut self, low: u32) -> u32 {
        self.split_gamma(low)
    }

    #[inline(never)]
    pub fn field(&mut self, width: u32) -> u32 {
        self.bits(width)
    }

    /// Reads how many items follow, written as `gamma(count + 1)`.
    pub fn count(&mut self) -> usize {
        let count = self.number(0);
        self.bounded(count)
    }

    /// Each item takes a bit or more, which bounds a count whatever the input says.
    #[inline(always)]
    pub fn bounded(&self, count: u32) -> usize {
        (count as usize).min((self.bytes.len() * 8 + self.valid as usize).saturating_sub(self.at * 8))
    }
}
