//! Each signal, between two pages that differ in nothing else. The right page is always `b`, which
//! loses a tie.

use crate::support::{FILLER, Site, titled};

#[track_caller]
fn assert_b_wins(query: &str, a: &str, b: &str) {
    for ranking in ["cosine", "bm25"] {
        let site = Site::unbuilt([("a", a), ("b", b), ("other", "Something else entirely")]);
        site.build(&["--ranking", ranking]);
        assert_eq!(site.find(query), "b a", "{ranking}");
    }
}

#[test]
fn title_heading_and_emphasis() {
    assert_b_wins("timers", &titled("Changelog", "timers timers fixed timers"), &titled("Timers", &FILLER.repeat(40)));
    assert_b_wins("kiln", "<h2>Glaze</h2><p>kiln one", "<h2>Kiln</h2><p>glaze two");
    assert_b_wins("kiln", "a kiln <b>glaze</b> one", "a <b>kiln</b> glaze two");
    assert_b_wins("kiln", "a kiln <em>glaze</em> one", "a <em>kiln</em> glaze two");
}

#[test]
fn an_exact_title_beats_all_less_the_sites_name() {
    let page = |title: &str, body: &str| format!("<title>{title} | The Big Manual</title><p>{body}");
    let site = Site::of([
        ("a", page("Create index concurrently", &"create index ".repeat(3))),
        ("b", page("4.2. Create index", &FILLER.repeat(5))),
        ("c", page("Other things", "create an index")),
    ]);
    assert_eq!(site.find("create index"), "b a c");
    assert_eq!(site.search("create index")["hits"][0]["title"], "4.2. Create index");
    assert_eq!(site.find_set("manual"), "a b c");
}

#[test]
fn proximity_order_and_form() {
    assert_b_wins(
        "memory leak",
        &format!("memory {} leak", FILLER.repeat(9)),
        &format!("memory leak {}", FILLER.repeat(9)),
    );
    assert_b_wins("dog bites", "bites dog", "dog bites");
    assert_b_wins("running", "we run daily", "we running daily");
}

#[test]
fn a_page_with_all_the_words_comes_first_and_a_weak_match_is_left_out() {
    let pages = [
        ("a", titled("Kiln", &"kiln ".repeat(30))),
        ("b", format!("kiln {} glaze {} clay", FILLER.repeat(20), FILLER.repeat(20))),
        ("c", titled("Glaze", &"glaze clay ".repeat(30))),
    ];
    let site = Site::of(pages);
    assert_eq!([site.first("kiln glaze"), site.first("kiln glaze clay")], ["b", "b"]);
    assert_eq!(site.find("kiln invoices parcels holidays remarks"), "b");
}

#[test]
fn anchor_text_finds_its_target_however_the_link_is_written() {
    for href in
        ["../forms/27/", "/forms/27", "/blog/forms/27/index.html?from=x#top", "https://example.org/blog/forms/27/"]
    {
        let site = Site::of([
            ("forms/27/index.html", FILLER.into()),
            ("news/a", format!("<p>See the <a href='{href}'>parking permit</a> page.")),
        ]);
        let found = site.find_set("parking permit");
        assert!(found.starts_with("forms/27") && found.ends_with(" news/a"), "{href}: {found}");
    }
}

#[test]
fn links_break_a_tie_but_do_not_beat_relevance() {
    let linking = (0..6).map(|n| (format!("l{n}"), format!("page {n} <a href=b.html>→</a>")));
    let site = Site::of(
        linking.chain([("a".into(), titled("Glazes", "kiln notes")), ("b".into(), titled("Clays", "kiln glazes"))]),
    );
    assert_eq!([site.find("kiln"), site.find("glazes")], ["b a", "a b"]);
}

#[test]
fn explain_gives_the_factors_of_the_score() {
    // The graph whose ranks `pagerank.rs` solves by hand.
    let pages = [
        ("a", "kiln <a href=b.html>→</a><a href=c.html>→</a>"),
        ("b", "kiln glaze <a href=c.html>→</a>"),
        ("c", "kiln kiln clay <a href=a.html>→</a>"),
    ];
    let site = Site::unbuilt(pages);
    for ranking in ["cosine", "bm25", "classic"] {
        site.build(&["--ranking", ranking]);
        let results = site.search_with("kiln glaze", &["--explain"]);
        let hit = &results["hits"][0];
        let factor = |name: &str| hit["explain"][name].as_f64().unwrap();
        assert!(hit["url"] == "/b.html" && (factor("pagerank") - 380.0 / 1769.0).abs() < 1e-6);
        let expected = if ranking == "classic" {
            // The page is the query, so the two vectors point the same way.
            assert!((factor("cosine") - 1.0).abs() < 0.02);
            0.7 * factor("cosine") + 0.3 * 10.0 * factor("pagerank")
        } else {
            hit["explain"]
                .as_object()
                .unwrap()
                .keys()
                .filter(|name| *name != "pagerank")
                .map(|name| factor(name))
                .product()
        };
        assert!((hit["score"].as_f64().unwrap() / expected - 1.0).abs() < 1e-4, "{hit}");
    }
    assert!((findling_core::bundle::ranking::Ranking::classic_score(0.6777, 0.291892) - 1.3501).abs() < 1e-4);
}
