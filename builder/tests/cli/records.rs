//! JSON Lines as a source.

use crate::shared::everything;
use crate::support::{Site, files, names, word};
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
            "shop.jsonl:7: a record must be",
        ] {
            assert!(warnings.contains(warning), "{warnings}");
        }
        let results = site.search_with("tea", &["--sort", "price:desc"]);
        assert_eq!(results["hits"][0]["url"], "https://example.org/h%C3%A4user");
        let hit = &results["hits"][1];
        assert_eq!((&hit["url"], &hit["title"]), (&json!("/tea#green"), &json!("Green <b>tea</b>")));
        assert_eq!(
            hit["meta"],
            json!({ "author": "Mx Heron", "price": "9", "tags": "leaf, hot", "title": "Green <b>tea</b>" })
        );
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

fn build(records: impl IntoIterator<Item = serde_json::Value>, settings: &str) -> (Site, String) {
    let site = Site::empty();
    site.write("shop.jsonl", records.into_iter().map(|record| format!("{record}\n")).collect::<String>());
    site.write("findling.toml", settings);
    let output = site.succeed(&["build", "shop.jsonl", "--out", "site/findling"]);
    (site, output.stderr + &output.stdout)
}

#[test]
fn nested_values_and_records_that_share_an_address_are_found() {
    let records = [
        json!({ "url": "/a", "title": { "rendered": "Sencha" }, "specs": { "origin": "Uji" }, "variants": [{ "sku": "tx1" }, { "sku": "tx2" }] }),
        json!({ "url": "/a", "title": "Refunds" }),
    ];
    let (site, said) = build(records, "");
    assert_eq!(["sencha", "uji", "tx2", "refunds"].map(|word| site.find(word)), ["a"; 4]);
    assert_eq!(site.meta("sencha"), json!({ "specs.origin": "Uji", "variants.sku": "tx1, tx2" }));
    assert!(said.contains("Published fields: variants.sku, specs.origin\n") && !said.contains("warning"), "{said}");
}

#[test]
fn drafts_and_private_fields_stay_out_unless_the_settings_name_the_field() {
    let drafts = [
        json!({ "draft": true }),
        json!({ "Private": "Yes" }),
        json!({ "published": false }),
        json!({ "is_published": 0 }),
        json!({ "status": "Draft" }),
        json!({ "frontmatter": { "draft": true } }),
    ];
    let drafts = drafts.into_iter().map(|mut record| {
        (record["url"], record["text"]) = (json!("/zqhidden"), json!("zqhidden"));
        record
    });
    let boat = json!({
        "url": "/boat", "text": { "rendered": "boat", "_raw": "zqhidden" }, "draft": "1.8 m", "secretary": "Mx Heron",
        "_id": "zqhidden", "internalNotes": "zqhidden", "api_key": "zqhidden", "cost": "zqhidden", "private_deck": "teak",
        "owner": { "name": "Acme", "password": "zqhidden" }, "secret": { "a": ["zqhidden"] },
        "variants": [{ "name": "zqhidden", "published": false }, { "key": "_cost", "value": "zqhidden" }],
        "myaccesstoken": "zqhidden",
    });
    let (site, said) = build(drafts.chain([boat]), "[fields]\nprivate_deck = true\ncost = false\ncolour = true");
    assert!(!everything(&site.path("site/findling")).contains("qhidden"));
    assert_eq!(["heron", "teak", "acme"].map(|word| site.find(word)), ["boat"; 3]);
    for part in [
        "held back the fields _id, a part of variants, api_key, internalNotes, myaccesstoken, owner.password, secret, text._raw: name",
        "Skipped 6 pages (draft or private)",
        "\"colour\" has no selector, and no record has a field of that name",
    ] {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn every_short_field_is_a_filter_and_those_whose_values_repeat_are_facets() {
    let record = |n: usize| json!({ "url": format!("/{n}"), "text": "tea", "brand": word(n % 150), "sku": word(n), "year": n / 100 });
    let (site, _) = build((0..450).map(record), "");
    let total = |filter: &str| site.search_with("tea", &["--filter", filter])["total"].clone();
    assert_eq!(
        [&format!("brand:{}", word(7)), &format!("sku:{}", word(7)), "year:4", "sku:none"].map(total),
        [3, 1, 50, 0]
    );
    let facets = site.search("tea")["facets"].as_object().unwrap().clone();
    assert_eq!((facets.len(), facets["brand"].as_object().unwrap().len()), (1, 150));

    let (site, _) = build((0..450).map(record), "[fields]\nyear = { filter = true }\nbrand = { filter = false }");
    assert_eq!(site.search("tea")["facets"], json!({ "year": { "0": 100, "1": 100, "2": 100, "3": 100, "4": 50 } }));
    site.run(&["search", "site", "tea", "--filter", "brand:x"]).assert_fails(1, "no page has a filter named");
}

#[test]
fn a_field_of_few_records_takes_little_room() {
    let record = |n: usize| json!({ "url": format!("/{n}"), "text": "tea", word(n % 1000): 5000 - n });
    let (site, _) = build((0..4000).map(record), "");
    let bytes: usize = files(&site.path("site/findling/data")).values().map(Vec::len).sum();
    assert!(bytes < 200 * 4000, "{bytes}");
    assert_eq!(names(&site.search_with("", &["--sort", &word(7), "--limit", "5"])), "3007 2007 1007 7 0");
}
