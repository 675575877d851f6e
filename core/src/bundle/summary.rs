//! What a lexicon-only bundle has in place of a posting list, when another engine holds the pages: the count of the pages
//! and, for a wide prefix, its commonest terms.

use super::lexicon::{Completions, Term, completion_factor};
use super::long_lists::{Impact, Tail};
use super::postings;
use crate::gamma::BitWriter;
use std::cmp::Reverse;

/// How many terms a prefix stands for. Engines limit the size of a query.
pub const MAX_COMPLETIONS: usize = 64;
/// Where a prefix's terms start, one a line. The count before them is coded as that of a posting list.
const COUNT_BYTES: usize = 8;

pub fn of_term(pages: usize) -> Vec<u8> {
    let mut bits = BitWriter::default();
    bits.gamma(pages as u32 + 1);
    bits.finish()
}

pub fn of_prefix(pages: usize, commonest: &[&str]) -> Vec<u8> {
    let mut bytes = of_term(pages);
    bytes.resize(COUNT_BYTES, 0);
    bytes.extend(commonest.join("\n").bytes());
    bytes
}

/// A summary reads as a long list that has no champions.
pub fn tail(summary: &[u8]) -> Option<Tail> {
    Some(Tail { pages: postings::count(summary), max_impact: Impact::UNBOUNDED }).filter(|tail| tail.pages > 0)
}

/// The commonest terms that complete `prefix`, each with its [`completion_factor`].
pub fn commonest(completions: &Completions, prefix: &[u8]) -> Vec<(String, f32)> {
    match completions {
        Completions::Merged(summary) => {
            let terms = String::from_utf8_lossy(summary.get(COUNT_BYTES..).unwrap_or_default());
            terms.lines().map(|term| (term.into(), completion_factor(prefix, &[term]))).collect()
        }
        Completions::Terms(terms) => {
            let mut terms: Vec<&Term> = terms.iter().collect();
            terms.sort_by_key(|term| Reverse(term.pages()));
            let weighted =
                |term: &Term| (String::from_utf8_lossy(term.key()).into(), completion_factor(prefix, &term.forms));
            terms.into_iter().take(MAX_COMPLETIONS).map(weighted).collect()
        }
    }
}
