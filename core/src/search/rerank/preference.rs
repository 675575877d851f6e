//! Puts the results in the reader's language first.

use crate::bundle::head::Head;
use crate::bundle::postings;
use crate::bundle::table::Entry;
use crate::search::filters::language_key;
use crate::search::topk::{Rank, smallest};

/// The entry of the language that `tag` names.
pub(super) fn pages_in(head: &Head, languages: Vec<Entry>, tag: &str) -> Option<Entry> {
    let key = language_key(head, tag);
    languages.into_iter().find(|entry| entry.key() == key)
}

/// The first `count` results, those among the `preferred` pages before the others. A demoted result still comes after all
/// that are not, as a good match in another language is worth more than a poor one in the reader's.
pub(super) fn first(preferred: &Entry, results: &[Rank], count: usize) -> Vec<u32> {
    let preferred = postings::read_pages(preferred.bits());
    let key = |&rank: &Rank| {
        let is_other = preferred.binary_search(&rank.page()).is_err();
        (u32::from(rank.is_demoted()) << 1 | u32::from(is_other), rank)
    };
    smallest(&results.iter().map(key).collect::<Vec<_>>(), count).iter().map(|(_, rank)| rank.page()).collect()
}
