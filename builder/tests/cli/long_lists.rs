//! Searches that skip most of their long lists, against the reference scorer, which skips nothing.

use crate::reference::Clause::{Or, Prefix, Word};
use crate::reference::{self, BOOSTS, Clause, Page, RANKINGS, Reference, assert_hits};
use crate::support::{Site, names, word, zipf};
use serde_json::json;
use std::collections::HashSet;

/// Enough for the commonest words to have long lists.
const PAGES: usize = 40_000;
const COMMON_WORDS: usize = 8;

type Allows<'a> = &'a dyn Fn(&Page) -> bool;

fn pages() -> Vec<Page> {
    let mut random = fastrand::Rng::with_seed(1);
    let pick =
        |random: &mut fastrand::Rng| if random.u8(..4) > 0 { random.usize(..COMMON_WORDS) } else { zipf(random, 3000) };
    (0..PAGES).map(|number| Page::random(number, PAGES, &mut random, 12, pick)).collect()
}

#[test]
fn pruning_gives_the_hits_of_scoring_everything() {
    let pages = pages();
    let site = reference::site(&pages);
    let pinned_query = format!("{0} {0} {1} ", word(0), word(1));
    site.write("findling.toml", format!("{BOOSTS}[[pins]]\nquery = '{pinned_query}'\nurl = 'p39997.html'"));
    let mut random = fastrand::Rng::with_seed(2);
    for (name, ranking) in RANKINGS {
        site.build(&["--ranking", name]);
        let reference = Reference::new(&pages, ranking);
        // An exclusion turns pins off.
        let unpinned = site.search_with(&format!("{pinned_query}-nowhere"), &["--limit=9"]);
        assert_eq!(site.find(&pinned_query), format!("p39997 {}", names(&unpinned)), "{name}");
        let mut estimates = 0;
        for round in 0..44 {
            let [a, b, c] = &[COMMON_WORDS, 200, 3000].map(|limit| word(zipf(&mut random, limit)));
            let (common, rare) = (&word(random.usize(..COMMON_WORDS)), &word(random.usize(COMMON_WORDS..40)));
            let (query, clauses, allows): (String, &[Clause], Allows) = match round % 11 {
                0 => (format!("{a} "), &[Word(a)], &|_| true),
                1 => (a[..1].into(), &[Prefix(&a[..1])], &|_| true),
                2 => (format!("{a} {common} "), &[Word(a), Word(common)], &|_| true),
                3 => (format!("{b} {}", &common[..1]), &[Word(b), Prefix(&common[..1])], &|_| true),
                4 => (format!("{c} {a} "), &[Word(c), Word(a)], &|_| true),
                5 => (format!("{a} {b} {c} {common} "), &[Word(a), Word(b), Word(c), Word(common)], &|_| true),
                6 => (format!("{rare} {a} {b} "), &[Word(rare), Word(a), Word(b)], &|_| true),
                7 => (format!("\"{a} {common}\""), &[Word(a), Word(common)], &|page| page.has_phrase(&[a, common])),
                8 => (format!("{b} -{common}"), &[Word(b)], &|page| !page.has_phrase(&[common])),
                9 => (format!("{c} {a} OR {common} "), &[Word(c), Or(a, common)], &|_| true),
                _ => (format!("title:{a} {b} "), &[Word(a), Word(b)], &|page| page.title.contains(a)),
            };
            // The filter and the larger offset make hits of pages that no champion list has.
            let (offset, is_filtered) = [(0, false), (40, false), (0, true), (2000, false)][round / 11];
            let offset_flag = format!("--offset={offset}");
            let flags: &[&str] = if is_filtered { &["--filter=tag:rare"] } else { &[&offset_flag] };
            let context = format!("{name}: {query} {flags:?}");

            let (results, mut expected) = (site.search_with(&query, flags), reference.search(clauses, allows));
            let rare_pages = expected.iter().filter(|result| result.page % 50 == 0).count();
            let facet = [("rare", rare_pages), ("usual", expected.len() - rare_pages)];
            expected.retain(|result| !is_filtered || result.page % 50 == 0);
            assert_hits(&results, &expected, offset, &context);
            let total = results["total"].as_f64().unwrap();
            if results.get("estimated").is_some() {
                estimates += 1;
                assert!(expected.len() > 1000 && total > 1000.0, "{context}");
                assert!(
                    (0.5..2.0).contains(&(total / expected.len() as f64)),
                    "{context}: {total} for {}",
                    expected.len()
                );
            } else {
                assert_eq!(total, expected.len() as f64, "{context}");
                for (value, count) in facet {
                    assert_eq!(results["facets"]["tag"][value].as_u64().unwrap_or(0), count as u64, "{context}");
                }
            }
        }
        // No stored maximum bounds the PageRank that the classic score adds, so there all is read.
        assert!(estimates >= 3 || name == "classic", "{name}: only {estimates} searches skipped anything");
    }
}

/// The pages as records, with a sort field that is the same for all. Every seventh is in `f1`, with the path that the one
/// before it has in `f0`.
fn records_site(pages: &[Page], settings: &str) -> Site {
    let record = |(number, page): (usize, &Page)| {
        let url = format!("/f{}/{}", number % 7 / 6, number - number % 7 / 6);
        format!("{}\n", json!({ "url": url, "title": page.title.join(" "), "text": page.text.join(" "), "same": 1 }))
    };
    let site = Site::empty();
    site.write("pages.jsonl", pages.iter().enumerate().map(record).collect::<String>());
    site.write("findling.toml", settings);
    site.succeed(&["build", "pages.jsonl", "--out", "site/findling"]);
    site
}

/// A sort needs every result, and one by a field that is the same for all leaves them in the order of their scores.
#[test]
fn a_sorted_search_counts_and_ranks_all_results() {
    let pages = pages();
    let site = records_site(&pages, "");
    let [a, b, rare] = &[0, 1, 500].map(word);
    let has = |page: &Page, words: &[&str]| {
        [&page.title, &page.text].iter().any(|line| line.windows(words.len()).any(|run| run == words))
    };
    let cases: [(String, Option<Allows>); 8] = [
        (format!("{a} "), Some(&|page| has(page, &[a]))),
        (format!("\"{a} {b}\""), Some(&|page| has(page, &[a, b]))),
        (format!("{rare} -{a}"), Some(&|page| has(page, &[rare]) && !has(page, &[a]))),
        (format!("{a} {b} "), Some(&|page| has(page, &[a]) && has(page, &[b]))),
        (format!("{a} OR {b} "), Some(&|page| has(page, &[a]) || has(page, &[b]))),
        (format!("{a} site:f1"), None),
        (a[..2].into(), None),
        (format!("\"{a} {b}\" OR {rare}"), None),
    ];
    for (query, is_result) in cases {
        let sorted = site.search_with(&query, &["--sort", "same"]);
        assert!(sorted.get("estimated").is_none(), "{query}");
        // Unsorted, a page with one of two words may be among the first.
        assert!(query == format!("{a} {b} ") || site.search(&query)["hits"] == sorted["hits"], "{query}");
        if let Some(is_result) = is_result {
            assert_eq!(sorted["total"], pages.iter().filter(|page| is_result(page)).count(), "{query}");
        }
    }
}

#[test]
fn versions_are_one_hit() {
    let pages = pages();
    let site = records_site(&pages, "versions = ['f1', 'f0']");
    let has_word =
        |number: usize| [&pages[number].title, &pages[number].text].iter().any(|line| line.contains(&word(0)));
    let groups: HashSet<_> = (0..PAGES).filter(|&n| has_word(n)).map(|n| n - n % 7 / 6).collect();
    let results = site.search_with(&format!("{} ", word(0)), &["--limit", "500"]);
    assert_eq!(results["total"], groups.len());
    for name in names(&results).split(' ').filter_map(|name| name.strip_prefix("f0/")) {
        let number: usize = name.parse().unwrap();
        assert!(number % 7 != 5 || !has_word(number + 1), "{name}");
    }
}
