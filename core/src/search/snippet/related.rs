//! Tells the reader which related terms found the hits.

use crate::search::results::{Hit, Map};
use crate::search::scoring::{FromChunks, QueryWeight};

/// For each word of the query, the terms that stood in for it on the hits' `pages`, in the order of the hits. A hit that explains
/// its score also gets each such pair, with how close the two are.
pub fn used_terms(
    query: &QueryWeight,
    from_chunks: &FromChunks,
    pages: &[u32],
    hits: &mut [Hit],
) -> Option<Map<Map<u32>>> {
    let mut used: Vec<(String, Map<u32>)> = Vec::new();
    for (index, item) in query.clauses.iter().enumerate() {
        let Some(related) = item.clause.related() else { continue };
        let mut terms: Vec<(String, u32)> = Vec::new();
        for (&page, hit) in pages.iter().zip(&mut *hits) {
            let posting = query.postings_of(from_chunks, page)[index];
            let Some(term) = posting.and_then(|posting| related.terms.get(usize::from(posting.form))) else { continue };
            let form = &term.lookup.form;
            if let Some(Map(factors)) = &mut hit.explain {
                factors.push(([&related.word, " → ", form].concat(), super::rounded(term.closeness)));
            }
            match terms.iter_mut().find(|(earlier, _)| earlier == form) {
                Some((_, count)) => *count += 1,
                None => terms.push((form.clone(), 1)),
            }
        }
        if !terms.is_empty() && used.iter().all(|(word, _)| *word != related.word) {
            used.push((related.word.clone(), Map(terms)));
        }
    }
    (!used.is_empty()).then_some(Map(used))
}
