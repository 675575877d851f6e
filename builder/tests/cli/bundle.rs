//! What a build writes and prints.

use crate::support::{Site, files, generated, word};

#[test]
fn the_summary_tells_what_was_indexed_and_what_to_paste() {
    let site =
        Site::unbuilt([("a", "one"), ("b", "two"), ("c", "<meta name=robots content=noindex>x"), ("404", "Not found")]);
    let summary = site.build(&[]).stdout;
    for part in [
        "Indexed 2 pages",
        "Skipped 1 page (marked noindex): c.html",
        "Skipped 1 page (error page): 404.html",
        " kB in ",
        r#"<script type="module" src="/findling/findling-ui.js"></script>"#,
        "<findling-search></findling-search>",
    ] {
        assert!(summary.contains(part), "{summary}");
    }
}

#[test]
fn the_snippet_does_not_take_a_cdn_for_the_site() {
    let site = Site::unbuilt([("a", "one")]);
    let among_pages = site.build(&["--base-url", "https://example.org/docs/"]).stdout;
    assert!(
        among_pages.contains("src=\"https://example.org/docs/findling/findling-ui.js") && among_pages.contains("CDN")
    );
    let elsewhere = site.build(&["--base-url", "https://example.org/docs/", "--out", "cdn/search"]).stdout;
    assert!(elsewhere.contains("src=\"BUNDLE_URL/findling-ui.js") && !elsewhere.contains("example.org"), "{elsewhere}");
}

#[test]
fn the_same_input_gives_the_same_bytes_on_any_number_of_threads() {
    let site = generated(2, 150, 300);
    site.write("site/zh.html", "<html lang=zh><p>搜索引擎的核心是倒排索引。Поисковые системы");
    for (out, threads) in [("one", "1"), ("many", "5")] {
        assert!(
            site.command(&["build", "site", "--quiet", "--out", out])
                .env("RAYON_NUM_THREADS", threads)
                .status()
                .unwrap()
                .success()
        );
    }
    assert!(files(&site.path("one")) == files(&site.path("many")));
}

#[test]
fn any_number_of_files_gives_the_same_hits() {
    let site = generated(3, 200, 400);
    let queries = [
        word(0),
        format!("{} {}", word(1), word(40)),
        format!("\"{} {}\"", word(0), word(1)),
        "b".into(),
        "babbax".into(),
    ];
    let mut answers = Vec::new();
    for (flags, data_files) in [(&[][..], 30..=100), (&["--max-files", "15"], 3..=7), (&["--max-files", "1"], 1..=1)] {
        site.build(flags);
        assert!(data_files.contains(&files(&site.path("site/findling/data")).len()), "{flags:?}");
        answers.push(queries.each_ref().map(|query| site.search(query)));
    }
    assert!(answers[0].iter().all(|results| results["total"].as_u64().unwrap() > 10));
    assert!(answers[0] == answers[1] && answers[0] == answers[2]);
}

#[test]
fn urls_follow_the_base_url_and_are_encoded() {
    let site = Site::of([("新闻 #1.html", "bulletin"), ("javascript:go().html", "trick")]);
    assert_eq!(site.search("bulletin")["hits"][0]["url"], "/%E6%96%B0%E9%97%BB%20%231.html");
    assert_eq!(site.search("trick")["hits"][0]["url"], "/javascript%3Ago%28%29.html");
    site.build(&["--base-url", "https://user:secret@example.org/docs"]);
    assert_eq!(site.search("trick")["hits"][0]["url"], "https://example.org/docs/javascript%3Ago%28%29.html");
}

#[test]
fn pages_of_results_join_up() {
    let site = generated(4, 40, 50);
    site.build(&[]);
    let hits = |flags: &[&str]| site.search_with(&word(1), flags)["hits"].as_array().unwrap().clone();
    let all = hits(&["--limit", "25"]);
    assert_eq!([hits(&[]), hits(&["--offset", "10", "--limit", "15"])].concat(), all);
    assert!(all.len() == 25 && all.is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));
    assert_eq!(
        site.search("nothing"),
        serde_json::json!({ "total": 0, "hits": [], "correction": null, "missing": ["nothing"], "facets": {} })
    );
}
