//! Cuts a file with one JSON array into records.

use anyhow::{Context, Result, bail};
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// Each item's line, from 1, and its JSON. The array may also be the only one in an object, as in `{"items": […]}`.
pub fn items(text: &str) -> Result<Vec<(usize, &str)>> {
    let mut array = text;
    if text.trim_start().starts_with('{') {
        let object: BTreeMap<String, &RawValue> = serde_json::from_str(text)
            .context("it is not one JSON value (if it has a record on each line, name it .jsonl)")?;
        let holds_objects = |json: &&str| json.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
        array = match Vec::from_iter(object.values().map(|value| value.get()).filter(holds_objects))[..] {
            [only] => only,
            _ => bail!("it must be an array of records, or an object with exactly one such array"),
        };
    }
    let items: Vec<&RawValue> = serde_json::from_str(array).context("it is not a JSON array")?;
    let (mut line, mut counted) = (1, 0);
    let locate = |json: &str| {
        let start = json.as_ptr().addr() - text.as_ptr().addr();
        line += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();
        line
    };
    let items = || items.iter().map(|&item| item.get());
    Ok(items().map(locate).zip(items()).collect())
}
