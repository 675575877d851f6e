//! Wrong usage and missing things.

use crate::support::Site;

#[test]
fn a_missing_or_empty_source_fails_and_leaves_nothing() {
    let site = Site::empty();
    site.run(&["build", "nowhere"]).assert_fails(1, "cannot read nowhere");
    site.run(&["build", "site"]).assert_fails(1, "found no HTML pages or documents in site");
    assert!(!site.path("site/findling").exists());
    site.write("site/a.html", "<meta name=robots content=noindex>text");
    site.run(&["build", "site"]).assert_fails(1, "a.html (marked noindex)");
    site.write("a.xyz", "text");
    site.run(&["build", "a.xyz"]).assert_fails(1, "a.xyz is not a folder, and not in a format that is read");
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
