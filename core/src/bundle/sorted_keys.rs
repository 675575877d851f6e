//! A front-coded list of sorted keys, as block indexes and tables both hold.

#[derive(Default)]
pub(super) struct SortedKeys {
    bytes: Vec<u8>,
    /// Where each key lies in `bytes`.
    spans: Vec<(u32, u32)>,
}

/// The longest key. Lengths are stored in one byte.
pub(super) const MAX_KEY_BYTES: usize = 255;

#[cfg(not(target_arch = "wasm32"))]
pub(super) fn shared_length(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// Each key is the count of bytes that it shares with the one before, the count of the others, and
/// those bytes. The first of them is stored as a difference, which is small and so deflates well.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn write<'a>(keys: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut out = Vec::new();
    let mut previous: &[u8] = &[];
    for key in keys {
        assert!(key.len() <= MAX_KEY_BYTES && previous <= key, "keys are short and sorted");
        let shared = shared_length(previous, key);
        out.extend([shared as u8, (key.len() - shared) as u8]);
        if let [first, rest @ ..] = &key[shared..] {
            out.push(first - previous.get(shared).unwrap_or(&0));
            out.extend(rest);
        }
        previous = key;
    }
    out
}

impl SortedKeys {
    pub fn read(mut input: &[u8]) -> Option<Self> {
        let mut keys = Self::default();
        let mut key: Vec<u8> = Vec::new();
        while let [shared, added, rest @ ..] = input {
            let shared = usize::from(*shared);
            let added = rest.get(..usize::from(*added))?;
            let base = key.get(shared).copied().unwrap_or(0);
            key.truncate(shared);
            key.extend_from_slice(added);
            if let Some(first) = key.get_mut(shared) {
                *first = first.wrapping_add(base);
            }
            keys.spans.push((keys.bytes.len() as u32, (keys.bytes.len() + key.len()) as u32));
            keys.bytes.extend_from_slice(&key);
            input = &rest[added.len()..];
        }
        Some(keys)
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn get(&self, index: usize) -> &[u8] {
        self.at(self.spans[index])
    }

    fn at(&self, (start, end): (u32, u32)) -> &[u8] {
        &self.bytes[start as usize..end as usize]
    }

    /// How many keys are less than or equal to `key`.
    pub fn count_up_to(&self, key: &[u8]) -> usize {
        self.spans.partition_point(|&span| self.at(span) <= key)
    }
}
