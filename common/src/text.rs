//! Wording that several messages share.

/// The first `count` of `names`, for a message.
pub fn some_of(names: &[impl AsRef<str>], count: usize) -> String {
    let shown = names.iter().take(count).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > count { format!("{shown}, …") } else { shown }
}
