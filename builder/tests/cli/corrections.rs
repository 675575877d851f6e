//! Typos, the wrong keyboard layout and wrong Chinese characters.

use crate::support::Site;

fn assert_corrections(site: &Site, cases: &[(&str, Option<&str>, &str)]) {
    for &(query, correction, first) in cases {
        assert_eq!(
            (site.search(query)["correction"].as_str(), site.first(query).as_str()),
            (correction, first),
            "{query}"
        );
    }
}

#[test]
fn a_word_that_the_site_lacks_is_corrected_by_letters() {
    let site = Site::of([
        ("a", "Set an environment variable"),
        ("b", "Настольная лампа"),
        ("c", "<code>evictOldest(max_retry)</code>"),
    ]);
    assert_corrections(
        &site,
        &[
            ("enviroment varaible", Some("environment variable"), "a"),
            ("set enviornmnt", Some("set environment"), "a"),
            ("bariable", Some("variable"), "a"),
            ("ariable", Some("variable"), "a"),
            ("avriable", Some("variable"), "a"),
            ("xvariable", Some("variable"), "a"),
            ("лампп", Some("лампа"), "b"),
            ("evictOldset", Some("evictoldest"), "c"),
            ("max_rerty", Some("max_retry"), "c"),
            ("ломка", None, ""),
            ("qwzxkj", None, ""),
            ("\"enviroment variable\"", None, ""),
        ],
    );
}

#[test]
fn a_real_word_or_a_number_is_never_swapped() {
    let site =
        Site::of([("a", "The trail is steep"), ("b", "trial trial"), ("c", "Error 40412 in sha256sum, version 2024")]);
    assert_eq!(site.find("trail"), "a");
    assert_corrections(
        &site,
        &[("trails", None, "a"), ("40413", None, ""), ("2025", None, ""), ("sha257sum", None, "")],
    );
}

#[test]
fn an_everyday_word_is_no_typo() {
    let site = Site::of([("a", "that horse has a tart form"), ("b", "стол и мука")]);
    assert_corrections(&site, &["house", "farms", "start", "what", "стул", "руки"].map(|word| (word, None, "")));
}

#[test]
fn a_typo_finds_another_form_or_a_longer_word() {
    let site = Site::of([("a", "Работа с таблицами"), ("b", "databases and their configuration")]);
    assert_corrections(
        &site,
        &[
            ("табилца", Some("таблицами"), "a"),
            ("databse", Some("databases"), "b"),
            ("confgur", Some("configuration"), "b"),
        ],
    );
}

#[test]
fn the_more_common_of_two_corrections_wins() {
    let site = Site::of([("a", "barker"), ("b", "barber one"), ("c", "barber two")]);
    assert_eq!(site.search("barzer")["correction"], "barber");
}

#[test]
fn the_wrong_keyboard_layout_is_read_both_ways() {
    let site = Site::of([("a", "Таблица умножения"), ("b", "Install the driver")]);
    assert_corrections(&site, &[("Nf,kbwf evyj;", Some("таблица умнож"), "a"), ("вкшмук", Some("driver"), "b")]);
}

#[test]
fn a_wrong_chinese_character_is_corrected_by_sound() {
    let site = Site::of([("a", "请先安装搜索引擎"), ("b", "公民的权利"), ("c", "备份数据库")]);
    assert_corrections(
        &site,
        &[
            ("安妆", Some("安装"), "a"),
            ("搜索引晴", Some("搜索引擎"), "a"),
            ("被份数据", Some("备份数据"), "c"),
            ("魑魅魍魉", None, ""),
        ],
    );
    assert_eq!(site.search("权力")["correction"], serde_json::Value::Null);
}

#[test]
fn a_rare_real_word_is_no_typo() {
    let site =
        Site::of([("a", "The table of a function, a column and an insert"), ("b", "Таблица и строка в колонке")]);
    let words = ["sable", "junction", "junctions", "unction", "insect", "inset", "стрела", "коронка", "стройка"];
    assert_corrections(&site, &words.map(|word| (word, None, "")));
    assert_eq!(site.search("insect table")["missing"][0], "insect");
}

#[test]
fn short_words_and_signs_follow_the_wrong_layout() {
    let site = Site::of([("a", "Use order by in asp.net, as d e t f do"), ("b", "Жук уже в базе, и ин тоже")]);
    assert_corrections(
        &site,
        &[
            ("щквук ин", Some("order by"), "a"),
            ("фызютуе", Some("asp.net"), "a"),
            (";er d ,fpt", Some("жук в базе"), "b"),
            ("e;t", Some("уже"), "b"),
            ("order ,fpt", Some("order базе"), "b"),
            ("d, e", None, "a"),
        ],
    );
}

#[test]
fn pinyin_finds_chinese() {
    let site = Site::of([
        ("a", "备份数据库的方法"),
        ("b", "中国银行在西安"),
        ("c", "我们的绿色女王 change"),
        ("d", "安装软件"),
    ]);
    assert_corrections(
        &site,
        &[
            ("shujuku", Some("数据库"), "a"),
            ("beifenshujuku", Some("备份数据库"), "a"),
            ("shu ju ku", Some("数据库"), "a"),
            ("shujuk", Some("数据库"), "a"),
            ("YinHang", Some("银行"), "b"),
            ("xi'an", Some("西安"), "b"),
            ("lvse change", Some("绿色 change"), "c"),
            ("安装ruanjian", Some("安装软件"), "d"),
            ("women", None, ""),
            ("zhuozi", None, ""),
        ],
    );
}
