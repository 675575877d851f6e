//! Wording that several messages share.

/// The first `count` of `names`, for a message.
pub fn some_of(names: &[impl AsRef<str>], count: usize) -> String {
    let shown = names.iter().take(count).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > count { format!("{shown}, …") } else { shown }
}

/// Whether a Chinese character is among the 6,763 of GB 2312, whose two bytes are both above 0xA0.
pub fn is_common_hanzi(c: char) -> bool {
    matches!(*encoding_rs::GBK.encode(c.encode_utf8(&mut [0; 4])).0, [0xB0..=0xF7, 0xA1..=0xFE])
}
