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
    assert_eq!(
        results["hits"][0]["meta"],
        json!({ "image": "green.png", "note": "fresh, dry", "price": "9", "title": "leaf/a.html" })
    );
    assert_eq!(site.search_with("tea", &["--filter", "kind:red"])["total"], 0);
    site.run(&["search", "site", "tea", "--filter", "colour:red"])
        .assert_fails(1, "no page has a filter named \"colour\"");
}

#[test]
fn a_filter_can_need_all_of_its_values_or_none() {
    let tagged = |tags: &[&str]| {
        String::from_iter(tags.iter().map(|tag| format!("<p>tea <i data-findling-filter=tag>{tag}</i>")))
    };
    let site =
        Site::of([("a", tagged(&["x"])), ("b", tagged(&["x", "y"])), ("c", tagged(&["y", "z"])), ("d", "tea".into())]);
    let search =
        |filters: &[&str]| site.search_with("", &Vec::from_iter(filters.iter().flat_map(|it| ["--filter", it])));
    assert_eq!(names(&search(&["tag[any]:x", "tag[any]:z"])), "a b c");
    assert_eq!(names(&search(&["tag[all]:x", "tag[all]:y"])), "b");
    assert_eq!(names(&search(&["tag[not]:x", "tag[not]:w"])), "c d");
    let results = search(&["tag:y", "tag[not]:z"]);
    assert_eq!((names(&results).as_str(), &results["facets"]["tag"]), ("b", &json!({ "x": 2, "y": 1 })));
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

#[test]
fn a_language_tag_is_looked_up_and_a_preferred_language_comes_first() {
    let site = shop();
    for tag in ["ru-RU", "RU", "ru_Cyrl_RU"] {
        assert_eq!(names(&site.search_with("tea", &["--language", tag])), "leaf/rare/c");
        let results = site.search_with("tea", &["--prefer", tag]);
        assert!(names(&results).starts_with("leaf/rare/c ") && results["total"] == 4);
    }
    assert!(names(&site.search_with("tea", &["--prefer", "en-US"])).ends_with(" leaf/rare/c"));
    assert_eq!(site.search_with("tea", &["--language", "rue"])["total"], 0);
    assert_eq!(site.search_with("tea", &["--prefer", "de"]), site.search("tea"));
}

#[test]
fn ranges_narrow_numbers_and_dates() {
    let page = |price: &str, date: &str, kind: &str| {
        format!(
            "<html lang=en-GB><p>tea <i data-findling-sort=price>{price}</i> <i data-findling-sort=date>{date}</i> \
             <i data-findling-filter=kind data-findling-sort=kind>{kind}</i>"
        )
    };
    let site = Site::of([
        ("a", page("$0.30", "31 December 2023", "green")),
        ("b", page("$19.99", "2024-05-01", "green")),
        ("c", page("$1,200", "2024-05-31T23:59:30Z", "black")),
        ("d", page("On request", "2024-06-01", "white")),
    ]);
    let within = |bounds: &str| {
        let flags = bounds.split(' ').flat_map(|bound| ["--filter", bound]).chain(["--sort", "date"]);
        site.search_with("", &Vec::from_iter(flags))
    };
    for (bounds, expected) in [
        ("price>=19.99", "b c"),
        ("price>19.99", "c"),
        ("price<=0.3", "a"),
        ("price<0.3", ""),
        ("price>-1 price<1.2e3", "a b"),
        ("date<=2024-05", "a b c"),
        ("date>2023 date<2024-05-31", "b"),
        ("date>=2024-05-31T23:59:30.000Z", "c d"),
        ("date>=2024-01-01 kind:green", "b"),
    ] {
        assert_eq!(names(&within(bounds)), expected, "{bounds}");
    }
    assert_eq!(within("price>1 kind:green")["facets"], json!({ "kind": { "black": 1, "green": 1 } }));
    for (bound, cause) in
        [("price>cheap", "range of numbers"), ("date>2024-5", "range of dates"), ("kind>1", "no page has")]
    {
        site.run(&["search", "site", "tea", "--filter", bound]).assert_fails(1, cause);
    }
}
