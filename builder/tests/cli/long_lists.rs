//! Searches that skip most of their long lists, against searches that read them whole.

use crate::support::{Site, names, word, zipf};
use serde_json::{Value, json};
use std::collections::HashSet;

/// Enough for the dozen commonest words to have long lists.
const PAGES: usize = 40_000;

struct Page {
    title: Vec<String>,
    text: Vec<String>,
}

type IsResult<'a> = &'a dyn Fn(&Page) -> bool;

impl Page {
    fn has(&self, words: &[&str]) -> bool {
        [&self.title, &self.text].iter().any(|line| line.windows(words.len()).any(|run| run == words))
    }
}

fn site(settings: &str) -> (Site, Vec<Page>) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut pages = Vec::new();
    let mut records = String::new();
    for number in 0..PAGES {
        let mut words = |most: usize| {
            let pick =
                |random: &mut fastrand::Rng| if random.u8(..4) > 0 { random.usize(..8) } else { zipf(random, 3000) };
            (0..random.usize(1..=most)).map(|_| word(pick(&mut random))).collect::<Vec<_>>()
        };
        let mut page = Page { title: words(6), text: words(12) };
        // Or it might be dropped as a copy of another.
        page.text.push(number.to_string());
        let (url, title, text) =
            (format!("/f{}/{}", number % 7 / 6, number - number % 7 / 6), page.title.join(" "), page.text.join(" "));
        let tag = if number % 50 == 0 { "rare" } else { "usual" };
        records += &format!("{}\n", json!({ "url": url, "title": title, "text": text, "tags": [tag], "same": 1 }));
        pages.push(page);
    }
    let site = Site::empty();
    site.write("pages.jsonl", records);
    site.write("findling.toml", settings);
    site.succeed(&["build", "pages.jsonl", "--out", "site/findling"]);
    (site, pages)
}

/// Sorting needs every result, and a field that is the same for all leaves them in the order of their scores.
fn search_all(site: &Site, query: &str, flags: &[&str]) -> Value {
    let results = site.search_with(query, &[flags, &["--sort", "same"]].concat());
    assert!(results.get("estimated").is_none(), "{query}");
    results
}

#[test]
fn pruning_gives_the_hits_of_scoring_everything() {
    let (site, pages) = site("");
    let mut random = fastrand::Rng::with_seed(2);
    let mut estimates = 0;
    for round in 0..48 {
        let [a, b, c] = [8, 200, 3000].map(|limit| word(zipf(&mut random, limit)));
        let common = word(random.usize(..8));
        let query = match round % 12 {
            0 => format!("{a} "),
            1 => a[..1].into(),
            2 => format!("{a} {common}"),
            3 => format!("{b} {common} {}", &c[..2]),
            4 => format!("{c} {a}"),
            5 => format!("{a} {b} {c} {common}"),
            6 => format!("\"{a} {common}\""),
            7 => format!("{b} -{common}"),
            8 => format!("{c} {a} OR {common}"),
            9 => format!("title:{a} {b}"),
            10 => format!("{a} {common} site:f1"),
            _ => format!("{b} \"{a} {common}\" OR {c}"),
        };
        let flags: &[&str] = [&[][..], &["--offset", "40"], &["--filter", "tags:rare"], &[]][round / 12];
        let (pruned, all) = (site.search_with(&query, flags), search_all(&site, &query, flags));
        assert_eq!(pruned["hits"], all["hits"], "{query} {flags:?}");
        let [total, true_total] = [&pruned, &all].map(|results| results["total"].as_f64().unwrap());
        if pruned.get("estimated").is_some() {
            estimates += 1;
            assert!(true_total > 1000.0 && total > 1000.0, "{query}");
            assert!((0.5..2.0).contains(&(total / true_total)), "{query}: {total} for {true_total}");
        } else {
            assert_eq!((total, &pruned["facets"]), (true_total, &all["facets"]), "{query} {flags:?}");
        }
    }
    assert!(estimates >= 5, "only {estimates} searches skipped anything");

    let [a, b, rare] = [0, 1, 500].map(word);
    let counts: [(String, IsResult); 4] = [
        (format!("{a} "), &|page| page.has(&[&a])),
        (format!("\"{a} {b}\""), &|page| page.has(&[&a, &b])),
        (format!("{rare} -{a}"), &|page| page.has(&[&rare]) && !page.has(&[&a])),
        (format!("{a} OR {b} "), &|page| page.has(&[&a]) || page.has(&[&b])),
    ];
    for (query, is_result) in counts {
        assert_eq!(
            search_all(&site, &query, &[])["total"],
            pages.iter().filter(|page| is_result(page)).count(),
            "{query}"
        );
    }
}

#[test]
fn versions_are_one_hit() {
    // Each page of `f1` has the path of one in `f0`.
    let (site, pages) = site("versions = ['f1', 'f0']");
    let groups: HashSet<_> = (0..PAGES).filter(|&n| pages[n].has(&[&word(0)])).map(|n| n - n % 7 / 6).collect();
    let results = site.search_with(&format!("{} ", word(0)), &["--limit", "500"]);
    assert_eq!(results["total"], groups.len());
    for name in names(&results).split(' ').filter_map(|name| name.strip_prefix("f0/")) {
        let number: usize = name.parse().unwrap();
        assert!(number % 7 != 5 || !pages[number + 1].has(&[&word(0)]), "{name}");
    }
}
