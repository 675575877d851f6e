//! Chinese, Russian, English, other languages and code.

use crate::support::{FILLER, Site};

#[test]
fn any_run_of_chinese_finds_exactly_the_pages_with_it_first() {
    let mut random = fastrand::Rng::with_seed(1);
    let letters: Vec<char> = "我们的是明天发布新版本在如何了".chars().collect();
    let texts: Vec<String> =
        (0..25).map(|_| (0..300).map(|_| letters[random.usize(..letters.len())]).collect()).collect();
    let site = Site::of(texts.iter().enumerate().map(|(n, text)| (n.to_string(), text)));
    for _ in 0..40 {
        let run: String =
            texts[random.usize(..25)].chars().skip(random.usize(..290)).take(random.usize(1..7)).collect();
        let results = site.search_with(&run, &["--limit", "25"]);
        let holding = texts.iter().filter(|text| text.contains(&run)).count();
        let found = crate::support::names(&results);
        assert_eq!(
            found.split(' ').take_while(|name| texts[name.parse::<usize>().unwrap()].contains(&run)).count(),
            holding,
            "{run}"
        );
    }
}

#[test]
fn a_chinese_word_beats_the_same_characters_across_two_words() {
    let site = Site::of([("a", "他说的确实在理"), ("b", "他的态度很实在")]);
    assert_eq!(site.find("实在"), "b a");
    assert_eq!(site.excerpt("实在"), "他的态度很<mark>实在</mark>");
}

#[test]
fn only_the_whole_run_is_marked_where_it_stands() {
    let site = Site::of([("a", "索引卡片和<b>倒排</b>索引")]);
    assert_eq!(site.excerpt("倒排索引"), "索引卡片和<mark>倒排索引</mark>");
    assert_eq!(site.excerpt("卡片的倒排"), "索引<mark>卡片</mark>和<mark>倒排</mark>索引");
}

#[test]
fn traditional_simplified_and_full_width_find_each_other() {
    let site = Site::of([("a", "請先安裝軟體 ＡＰＩ２"), ("b", "网络连接错误"), ("c", "安静的房间")]);
    assert_eq!(site.excerpt("安装"), "請先<mark>安裝</mark>軟體 ＡＰＩ２");
    assert_eq!(["連接錯誤", "api2"].map(|query| site.find(query)), ["b", "a"]);
}

#[test]
fn stray_spaces_and_line_ends_in_chinese_do_no_harm() {
    let site = Site::of([("a", "图书 馆有搜索引\n  擎"), ("b", "图，书，馆，引，擎")]);
    assert_eq!([site.find("\"图书馆\""), site.first("搜索 引擎")], ["a", "a"]);
    assert_eq!(site.excerpt("引擎"), "图书 馆有搜索<mark>引擎</mark>");
}

#[test]
fn japanese_korean_and_thai_are_found_by_any_run() {
    let site = Site::of([
        ("a", "設定ファイルを編集します"),
        ("b", "데이터베이스를 백업합니다"),
        ("c", "ภาษาไทยเป็นภาษาราชการ"),
    ]);
    assert_eq!(["ァイルを", "ﾌｧｲﾙ", "베이스", "ไทยเป็น"].map(|query| site.find(query)), ["a", "a", "b", "c"]);
}

#[test]
fn one_shared_letter_is_no_match() {
    let site = Site::of([("a", "安静的房间"), ("b", "사과를 먹는다"), ("c", "かきを食べる"), ("d", "ข้าวผัด")]);
    assert_eq!(["安装", "사람", "すきやき", "ปลา"].map(|query| site.find(query)), [""; 4]);
}

#[test]
fn a_version_is_one_number() {
    let site = Site::of([("a", "Release v1.2.10"), ("b", "Release 1.2.1"), ("c", "Release 1.10.2")]);
    assert_eq!(["1.2.10", "v1.2.1 ", "1.3"].map(|query| site.find(query)), ["a", "b", ""]);
    assert_eq!(site.find_set("1.2 "), "a b");
}

#[test]
fn russian_vowels_that_come_and_go() {
    let site = Site::of([("a", "Размер рисунка"), ("b", "Выбор ячеек"), ("c", "Список систем")]);
    assert_eq!(["рисунок ", "ячейка ", "списки", "система "].map(|query| site.find(query)), ["a", "b", "c", "c"]);
}

#[test]
fn russian_forms_yo_and_stress_marks() {
    let site =
        Site::of([("a", "Работа с электро\u{301}нными таблицами"), ("b", "Зелёная ЁЛКА"), ("c", "Новыи\u{306} год")]);
    assert_eq!(["электронная таблица", "зеленые елки", "новый"].map(|query| site.find(query)), ["a", "b", "c"]);
    assert_eq!(site.excerpt("таблица"), "Работа с электро\u{301}нными <mark>таблицами</mark>");
}

#[test]
fn each_page_is_stemmed_in_its_language() {
    let site = Site::of([
        ("de", "<html lang=de-DE>Die Kinder spielen vor den Häusern"),
        ("fr", "<html lang=fr>Les chevaux ont mangé l’avoine"),
        ("es", "<html lang=es>Las canciones populares"),
        ("mixed", "<html lang=ru>Настройка running containers 数据备份"),
    ]);
    let queries = ["Haus Kindern", "cheval manger", "avoine", "canción", "cancion", "настройки container 备份"];
    assert_eq!(queries.map(|query| site.find(query)), ["de", "fr", "fr", "es", "es", "mixed"]);
    assert_eq!(site.search("Haus Kindern")["correction"], serde_json::Value::Null);
    assert_eq!(site.excerpt("Haus"), "Die Kinder spielen vor den <mark>Häusern</mark>");
}

#[test]
fn a_bundle_carries_only_the_stemmers_of_its_languages() {
    let stemmers = |lang: &str| {
        let script = std::fs::read_to_string(
            Site::of([("a", format!("<html lang={lang}>text"))]).path("site/findling/findling.js"),
        )
        .unwrap();
        script.split_once("stemmers:{").unwrap().1[..2].to_owned()
    };
    assert_eq!(["en-GB", "ru", "zh", "pt-BR", "nb"].map(stemmers), ["}}", "}}", "}}", "pt", "no"]);
    let russian = Site::of([("a", "Текст")]);
    let script = russian.path("site/findling/findling.js");
    assert!(std::fs::read_to_string(script).unwrap().contains("stemmers:{ru:"));
}

#[test]
fn every_language_that_the_builder_stems_has_a_stemmer_for_the_browser() {
    use findling_core::text::Language;
    for code in ('a'..='z').flat_map(|a| ('a'..='z').map(move |b| format!("{a}{b}"))) {
        let language = Language::of_page(&code);
        assert!(
            language == Language::DEFAULT || findling_dist::STEMMERS.iter().any(|(code, _)| *code == language.code()),
            "{code}"
        );
    }
}

#[test]
fn accents_ligatures_and_hyphens() {
    let site = Site::of([
        ("a", "Zoë’s café oﬃce, an œuvre"),
        ("b", "Send an e-mail"),
        ("c", "Check your email"),
        ("d", FILLER),
    ]);
    assert_eq!(["ZOE cafe", "office", "oeuvre"].map(|query| site.find(query)), ["a"; 3]);
    assert_eq!([site.find_set("email"), site.find_set("e-mail"), site.first("e mail")], ["b c", "b c", "b"]);
}

#[test]
fn code_is_found_whole_and_by_its_parts() {
    let site = Site::of([
        ("c", "Notes on C"),
        ("cpp", "Notes on C++"),
        ("sharp", "Notes on C#"),
        ("snake", "<code>MAX_RETRY_DELAY</code>"),
        ("prose", "<h1>Max retry delay</h1> The max delay before a retry"),
        ("camel", "<code>std::cache::Store.evictOldest()</code>"),
        ("new", "Version 1.2.10 adds <code>--dry-run</code>"),
        ("old", "Version 1.10.2 can run when dry"),
    ]);
    let firsts = [
        "C",
        "c++",
        "C#",
        "max_retry_delay",
        "evictoldest",
        "evict oldest",
        "cache::Store",
        "1.2.10",
        "1.10.2",
        "--dry-run",
    ];
    assert_eq!(
        firsts.map(|query| site.first(query)),
        ["c", "cpp", "sharp", "snake", "camel", "camel", "camel", "new", "old", "new"]
    );
    assert_eq!(site.find_set("retry"), "prose snake");
    assert_eq!(site.excerpt("oldest"), "std::cache::Store.evict<mark>Oldest</mark>()");
}

#[test]
fn single_characters_of_a_word_make_no_result_beside_the_word() {
    let pages = [("a", "去图书馆"), ("b", "一本图书"), ("c", "看图，买书，进馆")];
    assert_eq!(Site::of(pages).find("图书馆"), "a b");
    assert_eq!(Site::of([pages[2]]).find("图书馆"), "c");
}
