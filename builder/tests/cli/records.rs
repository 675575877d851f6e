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
