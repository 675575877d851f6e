//! What phrases, `title:` and exclusions demand of a result. Unlike plain words, they are all or nothing.

use super::matches::Matches;

pub struct Restrictions {
    /// A result is in each of these.
    pub(super) required: Vec<Matches>,
    pub(super) excluded: Matches,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Allowed,
    /// The answer lies in the tail of a long list, which has not been read.
    Unknown,
    Forbidden,
}

impl Restrictions {
    /// Whether any verdict may be [`Verdict::Unknown`].
    pub fn have_tails(&self) -> bool {
        self.excluded.tail.is_some() || self.required.iter().any(|matches| matches.tail.is_some())
    }

    #[inline(always)]
    pub fn verdict(&self, page: u32) -> Verdict {
        if !self.excluded.postings.is_empty() && self.excluded.on(page).is_some() {
            return Verdict::Forbidden;
        }
        let mut verdict = if self.excluded.tail.is_some() { Verdict::Unknown } else { Verdict::Allowed };
        for matches in &self.required {
            match (matches.on(page), &matches.tail) {
                (Some(_), _) => {}
                (None, Some(_)) => verdict = Verdict::Unknown,
                (None, None) => return Verdict::Forbidden,
            }
        }
        verdict
    }
}
