//! `--topics`

use crate::support::{Site, names, on_subject, titled, word};
use findling::Bundle;

fn topics(site: &Site, filter: &str) -> Vec<String> {
    site.search("")["facets"][filter].as_object().unwrap().keys().cloned().collect()
}

fn four_subjects(name: impl Fn(usize) -> String, more: &str) -> Site {
    Site::unbuilt((0..48).map(|page| (name(page), on_subject(page % 4, page) + more)))
}

#[test]
fn subjects_become_a_facet_and_a_directory() {
    let site = four_subjects(|page| format!("s{}-{page}", page % 4), "");
    for flags in [&["--topics"][..], &["--topics", "4"]] {
        assert!(site.build(flags).stdout.contains("Topics, as the filter \"topic\""));
        let found = topics(&site, "topic");
        assert_eq!(found.len(), 4, "{found:?}");
        for subject in 0..4 {
            let topic = found.iter().find(|topic| topic.starts_with(&word(100 * (subject + 1)))).unwrap();
            for choice in [format!("--filter=topic:{topic}"), format!("--category={topic}")] {
                let pages = names(&site.search_with("", &[&choice, "--limit=99"]));
                assert_eq!((pages.split(' ').count(), pages.matches(&format!("s{subject}-")).count()), (12, 12));
            }
        }
    }
    assert_eq!(Bundle::open(&site.path("site")).unwrap().pages().unwrap().len(), 48);
}

#[test]
fn the_owners_folders_and_field_stay_as_they_are() {
    let site = four_subjects(|page| format!("f{}/{page}", page % 3), "<i data-findling-filter=topic>Own</i>");
    site.write("findling.toml", "topics = 4");
    site.build(&[]);
    assert_eq!((topics(&site, "topic"), topics(&site, "auto_topic").len()), (vec!["Own".into()], 4));
    assert_eq!(site.search_with("", &["--category=f1"])["total"], 16);
    site.build(&["--topics=false"]);
    assert!(site.search("")["facets"]["auto_topic"].is_null());
}

#[test]
fn names_are_phrases_as_the_pages_of_each_language_write_them() {
    let subjects = [
        ("en", "Pivot tables", "summarising rows and columns"),
        ("en", "Batteries", "charging with cables"),
        ("ru", "Сводные таблицы", "строки сводных таблиц"),
        ("ru", "Батареи", "зарядка батарей кабелем"),
        ("zh", "数据库", "查询数据库里的表格"),
        ("zh", "自行车", "修理自行车的轮胎"),
    ];
    let site = Site::unbuilt((0..24).map(|page| {
        let (lang, title, text) = subjects[page % 6];
        (
            format!("{page}"),
            format!("<html lang={lang}>{}", titled(&format!("{title}: {page}"), &format!("{text} {page}"))),
        )
    }));
    site.build(&["--topics=6"]);
    let found = topics(&site, "topic");
    for (_, title, _) in subjects {
        assert!(found.iter().any(|name| name.split([',', '、']).next() == Some(title)), "{title}: {found:?}");
    }
}

#[test]
fn a_number_that_cannot_be_met_gets_a_warning_and_a_bad_one_an_error() {
    let site = Site::unbuilt([("a", "one")]);
    assert!(site.build(&["--topics", "--similar", "--quiet"]).stderr.contains("topics: found none"));
    site.write("site/b.html", "one two");
    assert!(site.build(&["--topics=9", "--quiet"]).stderr.contains("topics: found 1 and not 9"));
    site.run(&["build", "site", "--topics=201"]).assert_fails(2, "from 2 to 200");
    for value in ["0", "1", "2.5", "'many'", "'true'"] {
        site.write("findling.toml", format!("topics = {value}"));
        site.run(&["build", "site"]).assert_fails(1, "topics is true, false or a number");
    }
}
