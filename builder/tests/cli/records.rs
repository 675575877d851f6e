//! JSON Lines as a source.

use crate::support::{Site, names};
use serde_json::json;

const RECORDS: &str = r#"{"url": "/tea#green", "title": "Green <b>tea</b>", "text": "Steep briefly.\n\nPour & drink.", "tags": ["leaf", "hot"], "price": 9, "author": "Mx Heron"}

{"URL": "https://example.org/häuser", "Title": "Häuser", "text": "Tea in den Häusern", "lang": "de", "tags": ["hot"], "price": 10}
{"url": "javascript:go()", "text": "tea"}
{"url": "/broken", "text": "tea
{"title": "tea"}
["tea"]
"#;

#[test]
fn records_are_indexed_and_bad_rows_are_named_by_line() {
    let utf16: Vec<u8> = format!("\u{FEFF}{RECORDS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [RECORDS.into(), format!("\u{FEFF}{}", RECORDS.replace('\n', "\r\n")).into_bytes(), utf16] {
        let site = Site::empty();
        site.write("shop.jsonl", file);
        let warnings = site.succeed(&["build", "shop.jsonl", "--out", "site/findling"]).stderr;
        for warning in [
            "shop.jsonl:4: its \"url\" is neither",
            "shop.jsonl:5: not JSON",
            "shop.jsonl:6: it has no \"url\"",
            "shop.jsonl:7: a line must be",
        ] {
            assert!(warnings.contains(warning), "{warnings}");
        }
        let results = site.search_with("tea", &["--sort", "price:desc"]);
        assert_eq!(results["hits"][0]["url"], "https://example.org/h%C3%A4user");
        let hit = &results["hits"][1];
        assert_eq!((&hit["url"], &hit["title"]), (&json!("/tea#green"), &json!("Green <b>tea</b>")));
        assert_eq!(hit["meta"], json!({ "author": "Mx Heron", "price": "9", "tags": "leaf, hot" }));
        assert_eq!(results["facets"]["tags"], json!({ "hot": 2, "leaf": 1 }));
        assert_eq!([site.find("heron"), names(&site.search_with("", &["--filter", "tags:leaf"]))], ["tea", "tea"]);
        assert_eq!(site.search("Haus")["total"], 1);
    }
}

#[test]
fn a_list_is_read_if_each_record_has_its_line() {
    let site = Site::empty();
    let build = || site.run(&["build", "shop.jsonl", "--out", "site/findling"]);
    let (a, b) = (r#"{"url": "my docs\\ü", "text": "tea", "via": "TCP/IP"}"#, r#"{"url": "b", "text": "tea pot"}"#);
    for file in [format!("[\n  {a},\n  {b}\n]"), format!("\u{FEFF}{a}\r\n\u{FEFF}{b}\r\n")] {
        site.write("shop.jsonl", file);
        assert_eq!(build().stderr, "");
        assert_eq!([site.find("tcp"), site.find("pot")], ["my%20docs/%C3%BC", "b"]);
    }
    for (file, cause) in
        [(format!("[{a},{b}]"), "one JSON list"), ("{\n\"url\": 1\n}".into(), "must stand on one line")]
    {
        site.write("shop.jsonl", file);
        build().assert_fails(1, cause);
    }
}

#[test]
fn a_record_marked_noindex_stays_out() {
    let site = Site::empty();
    let marks = [r#""noindex": true"#, r#""robots": "NOINDEX, follow""#, r#""noindex": false"#];
    let record = |(n, mark)| format!("{{\"url\": \"p{n}\", \"text\": \"tea {n}\", {mark}}}\n");
    site.write("shop.jsonl", marks.iter().enumerate().map(record).collect::<String>());
    site.succeed(&["build", "shop.jsonl", "--out", "site/findling"]);
    assert_eq!(site.find("tea"), "p2");
}
