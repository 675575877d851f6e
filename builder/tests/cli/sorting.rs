//! Sort fields of numbers, dates and text.

use crate::support::{Output, Site, names};

fn build(lang: &str, values: &[&str], settings: &str) -> (Site, Output) {
    let page =
        |(n, value)| (format!("{n}"), format!("<html lang='{lang}'><p>tea {n} <i data-findling-sort=key>{value}</i>"));
    let site = Site::unbuilt(values.iter().enumerate().map(page));
    site.write("findling.toml", settings);
    let output = site.run(&["build", "site", "--quiet"]);
    (site, output)
}

/// Asserts that `values` are in descending order, and returns the warnings.
#[track_caller]
fn descend(lang: &str, values: &[&str], settings: &str) -> String {
    let (site, output) = build(lang, values, settings);
    let order: Vec<_> = (0..values.len()).rev().map(|n| n.to_string()).collect();
    assert_eq!(names(&site.search_with("tea", &["--sort", "key"])), order.join(" "), "{values:?}");
    output.stderr
}

#[test]
fn dates_sort_by_time() {
    for latest_first in [
        ["April 1, 2022", "Thu, 4th Mar 2021", "Sept. 2020", "2019/12/1"],
        ["2021年10月1日", "2021年9月30日", "4 мая 2021 г.", "5 марта 2021"],
        ["2023", "Январь 2022", "май 2021", "1 фев. 2021"],
        ["01.02.2022", "02.01.2022", "03.04.2021", "2020-05-06"],
        ["01/02/2022", "02/01/2022", "25/03/2021", "26/03/20"],
        ["02/01/2022", "01/02/2022", "03/25/2021", "3/26/2020"],
        ["May 1, 2021 11 PM", "May 1, 2021 1:00 PM", "May 1, 2021 at 2:00 am", "May 1, 2021 12:30 AM"],
        ["2021-03-04T23:00:00-05:00", "Thu, 04 Mar 2021 19:00:00 PST", "2021-03-05T09:00+0800", "2021-03-05"],
    ] {
        assert_eq!(descend("", &latest_first, ""), "", "{latest_first:?}");
    }
}

#[test]
fn the_language_or_a_setting_tells_day_from_month() {
    let (day_first, month_first) = (["01/02/2022", "02/01/2022"], ["02/01/2022", "01/02/2022"]);
    assert_eq!(
        [descend("en-GB", &day_first, ""), descend("ru", &day_first, ""), descend("en-US", &month_first, "")],
        [""; 3]
    );
    assert!(descend("en", &month_first, "").contains("read with the month first: set date_order"));
    assert_eq!(descend("en-US", &day_first, "date_order = 'day-first'"), "");
    build("", &day_first, "")
        .1
        .assert_fails(1, "\"01/02/2022\", which may have the day or the month first: set date_order");
    // Here either reading gives the same order.
    assert_eq!(descend("", &["04/03/2021", "05/06/2020"], ""), "");
}

#[test]
fn numbers_sort_by_size() {
    for (lang, largest_first) in [
        ("en", ["$1,200.00", "$100", "US$ 25", "$9.50"]),
        ("ru", ["1,5 млн ₽", "от 1 200 руб.", "99,90 ₽", "−5"]),
        ("zh", ["1.2万元", "￥1,200", "三百元", "９９元"]),
        ("de", ["1.200 €", "950 €", "10 €", "9 €"]),
        ("", ["1.200", "950", "9,50", "9"]),
    ] {
        assert_eq!(descend(lang, &largest_first, ""), "", "{largest_first:?}");
    }
    assert_eq!(descend("en", &["1.200", "950"], "decimal_mark = ','"), "");
}

#[test]
fn other_values_come_last_with_a_warning() {
    let (site, output) = build("en", &["On request", "100", "On request", "9", "On request"], "");
    for (order, first) in [("key:asc", "3 1 "), ("key:desc", "1 3 ")] {
        assert!(names(&site.search_with("tea", &["--sort", order])).starts_with(first));
    }
    assert!(
        output.stderr.contains("\"On request\", which is no number and comes last, as do 2 more"),
        "{}",
        output.stderr
    );
    assert!(descend("", &["TBA", "2021-03-05 10:00 XYZT", "2020-01-01"], "").contains("whose time zone is unknown"));
}

#[test]
fn a_field_of_words_sorts_as_text_though_one_be_a_number() {
    assert_eq!(descend("en", &["Walden", "emma", "Dune", "1984"], ""), "");
}
