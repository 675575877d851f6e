//! Meta fields, filters, facets, sorting, languages and categories.

use crate::support::{Site, names};
use serde_json::json;

fn shop() -> Site {
    let page = |lang: &str, kind: &str, origin: &str, price: &str| {
        format!(
            r#"<html lang={lang}><p>tea {price} <b data-findling-filter="kind">{kind}</b><i data-pagefind-filter="origin:{origin}"></i>
               <img src={kind}.png data-findling-meta="image[src], note:fresh, dry"><data value="{price}" data-findling-sort="price[value]"></data>"#
        )
    };
    Site::of([
        ("leaf/a", page("en", "green", "China", "9")),
        ("leaf/b", page("en-GB", "black", "China", "10")),
        ("leaf/rare/c", page("ru", "green", "Japan", "8.5")),
        ("d", page("en", "white", "China", "")),
    ])
}

#[test]
fn filters_narrow_and_facets_count() {
    let site = shop();
    assert_eq!(
        site.search("tea")["facets"],
        json!({ "kind": { "black": 1, "green": 2, "white": 1 }, "origin": { "China": 3, "Japan": 1 } })
    );
    let results = site.search_with(
        "tea",
        &["--filter", "kind:green", "--filter", "kind:black", "--filter", "origin:China", "--sort", "price"],
    );
    assert_eq!((names(&results).as_str(), &results["total"]), ("leaf/a leaf/b", &json!(2)));
    assert_eq!(
        results["facets"],
        json!({ "kind": { "black": 1, "green": 1, "white": 1 }, "origin": { "China": 2, "Japan": 1 } })
    );
    assert_eq!(results["hits"][0]["meta"], json!({ "image": "green.png", "note": "fresh, dry" }));
    assert_eq!(site.search_with("tea", &["--filter", "kind:red"])["total"], 0);
    site.run(&["search", "site", "tea", "--filter", "colour:red"])
        .assert_fails(1, "no page has a filter named \"colour\"");
}

#[test]
fn numbers_sort_by_size_and_pages_without_the_field_come_last() {
    let site = shop();
    assert_eq!(names(&site.search_with("tea", &["--sort", "price:asc"])), "leaf/rare/c leaf/a leaf/b d");
    assert_eq!(names(&site.search_with("", &["--sort", "price:desc"])), "leaf/b leaf/a leaf/rare/c d");
    site.run(&["search", "site", "tea", "--sort", "weight"])
        .assert_fails(1, "no page has a sort field named \"weight\"");
}

#[test]
fn a_search_keeps_to_a_category_or_a_language() {
    let site = shop();
    assert_eq!(names(&site.search_with("", &["--category", "leaf"])), "leaf/a leaf/b leaf/rare/c");
    assert_eq!(names(&site.search_with("", &["--category", "leaf", "--language", "en"])), "leaf/a leaf/b");
    assert_eq!(names(&site.search_with("tea", &["--category", "leaf/rare"])), "leaf/rare/c");
}
