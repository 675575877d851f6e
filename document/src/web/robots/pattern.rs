//! The patterns of robots.txt, which `--include` and `--exclude` use too.

use crate::web::links::normalise_escapes;

/// Matches from the start. `*` is any text, and a last `$` is the end.
#[derive(Clone)]
pub struct Pattern(String);

impl Pattern {
    pub fn new(text: &str) -> Self {
        Self(normalise_escapes(text).into())
    }

    /// Of two rules that match, the longer one counts.
    pub(super) fn length(&self) -> usize {
        self.0.len()
    }

    pub fn matches(&self, text: &str) -> bool {
        let (pattern, is_anchored) = self.0.strip_suffix('$').map_or((self.0.as_str(), false), |open| (open, true));
        // Escaped, the two signs stand for themselves.
        let mut parts = pattern.split('*').map(literal);
        let text = literal(text);
        let Some(mut rest) = parts.next().and_then(|first| text.strip_prefix(&*first)) else { return false };
        let Some(last) = parts.next_back() else { return !is_anchored || rest.is_empty() };
        for part in parts {
            let Some((_, after)) = rest.split_once(&*part) else { return false };
            rest = after;
        }
        if is_anchored { rest.ends_with(&*last) } else { rest.contains(&*last) }
    }
}

fn literal(text: &str) -> std::borrow::Cow<'_, str> {
    if text.contains("%2") { text.replace("%2A", "*").replace("%24", "$").into() } else { text.into() }
}
