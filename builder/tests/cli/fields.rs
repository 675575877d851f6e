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
    assert_eq!(site.search_with("tea", &["--filter", "colour:red"])["total"], 0);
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

/// Builds a page for each date, and returns the pages' numbers by date, and the warnings.
fn by_date(dates: &[&str]) -> (String, String) {
    let page = |(number, date)| (format!("{number}"), format!("<p>tea {number} <i data-findling-sort=day>{date}</i>"));
    let site = Site::unbuilt(dates.iter().enumerate().map(page));
    let warnings = site.build(&["--quiet"]).stderr;
    (names(&site.search_with("tea", &["--sort", "day:asc"])), warnings)
}

#[test]
fn dates_sort_by_time() {
    for latest_first in [
        ["April 1, 2022", "Thu, 4th Mar 2021", "Sept. 2020", "2019/12/1"],
        ["2021年10月1日", "2021年9月30日", "4 мая 2021 г.", "5 марта 2021"],
        ["марка 2000", "Январь 2022", "май 2021", "1 фев. 2021"],
        ["01.02.2022", "02.01.2022", "03.04.2021", "2020-05-06"],
        ["01/02/2022", "02/01/2022", "25/03/2021", "26/03/2020"],
        ["02/01/2022", "01/02/2022", "03/25/2021", "3/26/2020"],
        ["unknown", "May 1, 2021 1:00 PM", "May 1, 2021 at 2:00 am", "May 1, 2021 12:30 AM"],
        ["2021-03-04T23:00:00-05:00", "Fri, 05 Mar 2021 03:00:00 GMT", "2021-03-05T09:00+0800", "2021-03-05"],
    ] {
        assert_eq!(by_date(&latest_first), ("3 2 1 0".into(), "".into()), "{latest_first:?}");
    }
}

#[test]
fn ambiguous_dates_are_named() {
    for dates in [["04/03/2021", "05/06/2020"], ["13/03/2021", "03/13/2021"], ["04/03/21", "25/03/21"]] {
        let (_, said) = by_date(&dates);
        assert!(
            said.lines().count() == 1 && ["\"day\"", dates[0], "YYYY-MM-DD"].iter().all(|part| said.contains(part)),
            "{said}"
        );
    }
}
