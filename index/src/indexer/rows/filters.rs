//! The pages that have each value of each filter.

use super::appendix::PageSets;
use super::topics::Topics;
use crate::corpus::Corpus;
use findling_core::bundle::keys;
use findling_core::bundle::table::Row;
use foldhash::HashSet;

pub struct FilterRows {
    /// For the lexicon, as every search counts them.
    pub facets: Vec<Row>,
    /// For the appendix.
    pub uncounted: Vec<Row>,
}

pub fn rows(corpus: &Corpus, topics: &Topics) -> FilterRows {
    let facet_names: HashSet<&String> =
        corpus.pages.iter().flat_map(|page| &page.fields().facets).map(|(name, _)| name).collect();
    let (mut facets, mut uncounted) = (PageSets::default(), PageSets::default());
    let mut other_names = HashSet::default();
    for (number, page) in corpus.pages.iter().enumerate() {
        let mut add_facet = |name, value| facets.add(keys::filter(name, value), &format!("{name}\0{value}"), number);
        topics.of_page(number).into_iter().for_each(|topic| add_facet(&topics.filter, topic));
        for (name, value) in page.fields().facets.iter().chain(&page.fields().uncounted) {
            if facet_names.contains(name) {
                add_facet(name, value);
            } else {
                uncounted.add(keys::filter(name, value), "", number);
                other_names.insert(name);
            }
        }
    }
    let names = other_names.into_iter().map(|name| Row { key: keys::filter(name, ""), ..Row::default() });
    let mut uncounted: Vec<Row> = uncounted.rows().into_iter().chain(names).collect();
    // Long names are cut, and may then give one key.
    uncounted.sort_by(|a, b| a.key.cmp(&b.key));
    uncounted.dedup_by(|a, b| a.key == b.key);
    FilterRows { facets: facets.rows(), uncounted }
}
