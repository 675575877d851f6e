//! A word's row in the table of related terms.

use crate::search::Bundle;
use anyhow::{Result, ensure};
use findling_core::bundle::related;
use findling_core::text::platform;

pub struct Term {
    pub form: String,
    pub closeness: f32,
    pub pages: usize,
}

/// The closest first.
pub fn terms(bundle: &Bundle, word: &str) -> Result<Vec<Term>> {
    ensure!(bundle.site().related.buckets > 0, "the bundle has no related terms: build it with --semantic");
    bundle.read(|head, cache| {
        let mut form = String::new();
        head.analyzer.fold(&platform::compose(word.trim()), &mut form);
        let row = related::row(head, cache, &related::key(&form));
        let term = |(number, closeness)| {
            let term = related::leaf_of(head, cache, number).and_then(|leaf| related::term(cache, &leaf, number))?;
            Some(Term { form: related::written_form(&term).into(), closeness, pages: term.pages() })
        };
        row.into_iter().flat_map(|row| row.terms).filter_map(term).collect()
    })
}
