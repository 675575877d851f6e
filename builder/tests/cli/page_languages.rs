//! The language of a page that names none, and the two ways to write Chinese.

use crate::support::{FILLER, Site, names, titled};

const RUSSIAN: &str = "Библиотека открыта каждый день, кроме воскресенья. Читатели могут брать книги домой на две недели, а потом продлевать их.";
const UKRAINIAN: &str =
    "Бібліотека відчинена щодня, окрім неділі. Читачі можуть брати книжки додому на два тижні, а потім подовжувати їх.";
const GERMAN: &str = "Die Bibliothek ist jeden Tag geöffnet, außer am Sonntag. Die Leser können ihre Bücher für zwei Wochen mit nach Hause nehmen und sie danach verlängern.";

#[track_caller]
fn pages_in(site: &Site, language: &str) -> String {
    let found = names(&site.search_with("", &["--language", language, "--limit", "100"]));
    let mut names: Vec<_> = found.split(' ').collect();
    names.sort_unstable();
    names.join(" ")
}

#[test]
fn a_page_without_lang_gets_the_language_of_its_text() {
    let site = Site::of([
        ("en", titled("Hours", &format!("<a href=ru.txt>The rules</a> {}", FILLER.repeat(3)))),
        ("ru.txt", RUSSIAN.into()),
        ("short", titled("Чай", "Зелёный")),
        ("uk", titled("Години", UKRAINIAN)),
        ("de", titled("Zeiten", GERMAN)),
        (
            "code",
            titled(
                "Install",
                "<p>请先安装 PostgreSQL server 和 command line tools，然后运行下面的命令。<pre>sudo apt-get install postgresql postgresql-client</pre>",
            ),
        ),
        ("ja", titled("図書館", "図書館は毎日開いています。")),
        ("declared", format!("<html lang=fr>{}", titled("Heures", RUSSIAN))),
    ]);
    for (language, pages) in
        [("en", "en"), ("uk", "uk"), ("de", "de"), ("zh", "code"), ("ja", "ja"), ("fr", "declared")]
    {
        assert_eq!(pages_in(&site, language), pages, "{language}");
    }
    assert_eq!(pages_in(&site, "ru"), "ru.txt short");
    assert_eq!(site.find("buch "), "de");
}

#[test]
fn short_records_are_judged_together_and_a_guess_reads_no_date() {
    let site = Site::empty();
    let words: Vec<_> = GERMAN.split(' ').collect();
    let record = |(n, words): (usize, &[&str])| {
        format!(r#"{{"url":"/{n}","title":"{}","day":"0{}/0{}/2021"}}"#, words.join(" "), n + 1, 9 - n)
    };
    site.write("books.jsonl", words.chunks(6).enumerate().map(record).collect::<Vec<_>>().join("\n"));
    site.run(&["build", "books.jsonl", "--out", "site/findling"]).assert_fails(1, "set date_order");
    site.write("findling.toml", "date_order = 'day-first'");
    site.succeed(&["build", "books.jsonl", "--out", "site/findling"]);
    assert_eq!(pages_in(&site, "de"), "0 1 2 3 4");
}

#[test]
fn hreflang_names_the_language_of_the_page_that_it_points_to() {
    let links = "<link rel=alternate hreflang=x-default href=https://example.org/shop/tea/>\
        <link rel=alternate hreflang=it href=https://example.org/shop/tea/>\
        <link rel=alternate hreflang=pt-BR href=https://example.org/shop/pt/tea/>\
        <link rel=alternate hreflang=ru href=https://example.org/shop/ru/tea/>";
    let site = Site::of([
        ("tea/index", format!("{links}Uno")),
        ("pt/tea/index", format!("{links}Dois")),
        ("ru/tea/index", format!("<html lang=en>{links}{RUSSIAN}")),
        (
            "cup/index",
            "<html lang=en><link rel=alternate hreflang=es href=https://example.org/shop/cup/>Untranslated".into(),
        ),
        (
            "pot/index",
            "<link rel=alternate hreflang=pt href=https://example.org/shop/pt/pot/>The pot that they use for their tea"
                .into(),
        ),
    ]);
    for (language, pages) in [("it", "tea/index"), ("pt", "pt/tea/index"), ("ru", "ru/tea/index"), ("es", "")] {
        assert_eq!(pages_in(&site, language), pages, "{language}");
    }
}

#[test]
fn simplified_and_traditional_chinese_are_two_filters() {
    let page = |lang: &str, text: &str| format!("<html lang='{lang}'><p>{text}");
    let site = Site::of([
        ("cn", page("zh-CN", "数据库")),
        ("hk", page("zh-Hant-HK", "數據庫")),
        ("plain", page("zh", "图书馆的开放时间")),
        ("tw", page("zh_TW", "資料庫")),
        ("unnamed", page("", "圖書館的開放時間")),
    ]);
    for (tags, pages) in [
        (["zh-CN", "zh-hans"], "cn plain"),
        (["zh-TW", "zh-Hant"], "hk tw unnamed"),
        (["zh", "ZH"], "cn hk plain tw unnamed"),
    ] {
        tags.iter().for_each(|tag| assert_eq!(pages_in(&site, tag), pages, "{tag}"));
    }
    assert_eq!(pages_in(&Site::of([("tw", page("zh-TW", "資料庫"))]), "zh-Hant"), "tw");
}
