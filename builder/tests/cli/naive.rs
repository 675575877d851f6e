//! The engine against the reference scorer, on random sites whose lists are all short.

use crate::reference::{self, Clause, Page, RANKINGS, Reference, assert_hits};
use crate::support::zipf;

#[test]
fn the_top_ten_are_those_of_a_naive_scorer() {
    for (seed, count) in [(1, 12), (2, 80), (3, 1200)] {
        let mut random = fastrand::Rng::with_seed(seed);
        let pages: Vec<Page> = (0..count)
            .map(|number| Page::random(number, count, &mut random, 160, |random| zipf(random, 4000)))
            .collect();
        let site = reference::site(&pages);
        for (name, ranking) in RANKINGS {
            site.build(&["--ranking", name]);
            let reference = Reference::new(&pages, ranking);
            let check = |query: &str, clauses: &[Clause]| {
                let (results, expected) = (site.search(query), reference.search(clauses, |_| true));
                assert_eq!(results["total"], expected.len(), "{name}: {query}");
                assert_hits(&results, &expected, 0, &format!("{name}: {query}"));
            };
            for round in 0..18 {
                let source = &pages[random.usize(..count)];
                let start = if round % 2 == 0 { 0 } else { source.text.len() / 2 };
                let mut words: Vec<&str> =
                    source.positions().map(|(_, word)| word.as_str()).skip(start).take(1 + round % 3).collect();
                words.dedup();
                check(
                    &format!("{} ", words.join(" ")),
                    &words.iter().map(|word| Clause::Word(word)).collect::<Vec<_>>(),
                );
            }
            // On the largest site the shortest of these are wide, and come merged from the builder.
            for prefix in ["b", "ba", "dab", "gabab"] {
                check(prefix, &[Clause::Prefix(prefix)]);
            }
        }
        assert_eq!(site.succeed(&["inspect", "site"]).stdout.contains(" 0 B  merged prefixes"), count < 1000);
    }
}
