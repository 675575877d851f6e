//! Wrong usage, missing things and broken pages.

use crate::support::{Site, files};

#[test]
fn a_missing_or_empty_source_fails_and_leaves_nothing() {
    let site = Site::empty();
    site.run(&["build", "nowhere"]).assert_fails(1, "cannot read nowhere");
    site.run(&["build", "site"]).assert_fails(1, "found no HTML pages in site");
    assert!(!site.path("site/findling").exists());
    site.write("site/a.html", "<meta name=robots content=noindex>text");
    site.run(&["build", "site"]).assert_fails(1, "a.html (marked noindex)");
    site.run(&["build", "site/a.html"]).assert_fails(1, "site/a.html is not a folder");
    site.run(&["search", "site", "text"]).assert_fails(1, "site holds no bundle");
}

#[test]
fn an_unwritable_output_fails() {
    let site = Site::unbuilt([("a", "text")]);
    site.run(&["build", "site", "--out", "site/a.html/bundle"]).assert_fails(1, "cannot write to site/a.html/bundle");
}

#[test]
fn wrong_usage_exits_with_2() {
    let site = Site::unbuilt([("a", "text")]);
    site.run(&["build", "site", "--outt", "x"]).assert_fails(2, "'--out'");
    site.run(&["build"]).assert_fails(2, "<SOURCE>");
    site.run(&["build", "site", "--max-files", "0"]).assert_fails(2, "--max-files");
    site.run(&["build", "site", "--ranking", "best"]).assert_fails(2, "cosine, bm25 and classic");
    site.run(&["build", "site", "--base-url", "javascript:go()"]).assert_fails(2, "https://example.org/docs/");
    site.run(&["build", "site", "--base-url", "example.org"]).assert_fails(2, "https://example.org/docs/");
}

#[test]
fn a_page_that_cannot_be_read_is_named_and_the_rest_is_indexed() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..5000).map(|_| random.u8(..)).collect();
    let site = Site::unbuilt([("good", b"heron".to_vec()), ("noise", noise), ("deep", "<div>".repeat(300_000).into())]);
    std::fs::File::create(site.path("site/huge.html")).unwrap().set_len(60_000_000).unwrap();
    let output = site.build(&["--quiet"]);
    assert_eq!(output.stdout, "");
    for warning in [
        "noise.html: not valid UTF-8",
        "deep.html: elements are nested deeper",
        "huge.html: larger than the limit of 50 MB",
    ] {
        assert!(output.stderr.contains(warning), "{}", output.stderr);
    }
    assert_eq!(site.find("heron"), "good");
}

#[test]
fn an_endless_word_costs_nothing_else() {
    let site = Site::of([("a", format!("before {} after", "x".repeat(300_000)))]);
    assert_eq!(site.find("before after"), "a");
    assert!(site.excerpt("after").contains("<mark>after</mark>"));
}

#[test]
fn a_query_past_the_limit_is_refused() {
    Site::of([("a", "text")])
        .run(&["search", "site", &"word ".repeat(500)])
        .assert_fails(1, "limit of 2,000 characters");
}

#[test]
fn a_damaged_bundle_is_named_and_never_gives_a_wrong_result() {
    let site = crate::support::generated(1, 30, 200);
    site.build(&[]);
    let query = crate::support::word(0);
    let right = site.succeed(&["search", "site", &query, "--limit", "30"]).stdout;
    let data = files(&site.path("site/findling/data"));
    let mut noticed = 0;
    for (name, bytes) in &data {
        let path = format!("site/findling/data/{}", name.display());
        let flipped: Vec<u8> = bytes.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at % 50 == 7)).collect();
        let swapped = data.values().find(|other| *other != bytes).unwrap();
        for damaged in [&flipped[..], &bytes[..bytes.len() / 2], swapped, b"<html>Not found</html>"] {
            site.write(&path, damaged);
            let output = site.run(&["search", "site", &query, "--limit", "30"]);
            if output.stdout != right {
                output.assert_fails(1, &name.display().to_string());
                noticed += 1;
            }
        }
        site.write(&path, bytes);
    }
    assert!(noticed >= 8, "{noticed}");
}

#[test]
fn a_bundle_of_another_format_is_to_be_rebuilt() {
    let site = Site::empty();
    site.write("site/findling.js", "// Findling bundle 999 anything\n");
    site.run(&["search", "site", "text"]).assert_fails(1, "rebuild the bundle");
}
