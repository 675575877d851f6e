//! The same thing, written one way on the page and another in the query.

use crate::support::{FILLER, Site};

/// Each case is a page's text, and queries that must find that page and no other.
#[track_caller]
fn assert_finds(lang: &str, cases: &[(&str, &[&str])]) -> Site {
    let site = Site::of(
        cases.iter().enumerate().map(|(n, (text, _))| (n.to_string(), format!("<html lang={lang}><p>{text}"))),
    );
    for (n, (text, queries)) in cases.iter().enumerate() {
        for query in *queries {
            let results = site.search(query);
            assert_eq!(crate::support::names(&results), n.to_string(), "{query} for {text}");
            assert!(results["hits"][0]["excerpt"].as_str().unwrap().contains("<mark>"), "{query}: {results}");
            assert!(
                results["correction"].is_null() && results["missing"].as_array().unwrap().is_empty(),
                "{query}: {results}"
            );
        }
    }
    site
}

#[test]
fn words_are_joined_and_parted() {
    let site = assert_finds(
        "en",
        &[
            ("A view of the next ice shelf, with cream. The car has a pet", &[]),
            ("Built with Vue.js", &["vuejs", "vue.js"]),
            ("Hosting for dotnet sites", &["dot.net"]),
            ("We sell ice cream", &["icecream"]),
            ("See Hacker News", &["hackernews", "HackerNews "]),
            ("<code>readTextFileSync()</code>", &["textfile", "filesync"]),
            ("<code>car_pet_list</code>", &[]),
        ],
    );
    assert_eq!(site.excerpt("icecream"), "We sell <mark>ice</mark> <mark>cream</mark>");
    assert_eq!(["carpet", "viewcream"].map(|query| site.find(query)), ["", ""]);
    let both = Site::of([("a", "Try Node.js"), ("b", "Try nodejs")]);
    assert_eq!(["nodejs ", "node.js "].map(|query| both.find_set(query)), ["a b"; 2]);
}

#[test]
fn numbers_with_their_groups_units_and_names() {
    let site = assert_finds(
        "en",
        &[
            ("Only 25 rooms and 500 beds, in 2 halls", &[]),
            ("About 25,500 people", &["25500", "25,500"]),
            ("Some 1\u{202F}250\u{202F}000 trees", &["1250000", "1,250,000"]),
            ("Exactly 64000 bytes", &["64,000", "64.000"]),
            ("Rund 7.300 Meter", &["7300"]),
            ("Worth 3,40,000 rupees", &["340000"]),
            ("A tin of 330 ml", &["330ml"]),
            ("A bag of 45kg", &["45 kg", "45 "]),
            ("See ISO8601", &["8601", "ISO 8601"]),
            ("ISBN 3-16-148410-X", &["316148410x"]),
            ("Call 5550199", &["555-0199"]),
            ("Pure H₂O in a tank of 9 m³", &["h2o", "m3", "m³"]),
            ("A remark² about it", &["remark ", "\"a remark about\""]),
        ],
    );
    assert_eq!(site.excerpt("330ml"), "A tin of <mark>330 ml</mark>");
    let both = Site::of([("a", "Holds 750 ml"), ("b", "Holds 750ml"), ("c", "Chapter 12 100 ways")]);
    assert_eq!([both.find_set("750ml"), both.find_set("750 ml"), both.find("\"chapter 12\"")], ["a b", "a b", "c"]);
}

#[test]
fn symbols_operators_and_signs() {
    let site = assert_finds(
        "en",
        &[
            ("What? Really - no. A fishing net for the media, and a home to include", &[]),
            ("Well done 👍🏽 from 🇩🇪", &["👍", "🇩🇪", "👍🏿"]),
            ("I ❤️ it, from 🇪🇩", &["❤", "❤️"]),
            ("Write <code>a?.b</code> or <code>|&gt;</code>.", &["?.", "|>", "\"|>\""]),
            ("The rest is <code>7 % 2</code>, and the power 7 ** 2", &["%", "**"]),
            ("Set $HOME and #include it", &["\"$HOME\"", "\"#include\""]),
            ("Use @font-face and @media in .NET", &["\"@media\"", "@font-face"]),
        ],
    );
    assert_eq!(["@media", ".NET", "$home", "#include"].map(|query| site.first(query)), ["6", "6", "5", "5"]);
    assert_eq!([site.find_set("media"), site.find("fishing - net").split(' ').next().unwrap().into()], ["0 6", "0"]);
    assert_eq!(site.excerpt("|>"), "Write a?.b or <mark>|&gt;</mark>.");
    assert_eq!(site.find("\"done from\""), "1");
}

#[test]
fn compounds_are_found_by_their_first_and_last_parts() {
    assert_finds(
        "de",
        &[
            ("Der Sattel ist bequem", &[]),
            ("Ihre Stromrechnungen", &["Rechnung", "Rechnungen ", "Strom "]),
            ("Der Haustürschlüssel fehlt", &["Schlüssel", "schlussel "]),
        ],
    );
    let site = assert_finds("nl", &[("Een nieuwe fietsband", &["band", "banden ", "fiets "]), ("Het huis", &["huis"])]);
    assert_eq!(site.excerpt("band"), "Een nieuwe <mark>fietsband</mark>");
    assert_eq!(Site::of([("a", "A husband")]).find("band"), "");
}

#[test]
fn hebrew_and_arabic_prefixes() {
    assert_finds("he", &[("כלב קטן", &["הכלב"]), ("גרים ובירושלים", &["ירושלים", "לירושלים"])]);
    assert_finds("ar", &[("بيت صغير", &["البيت"]), ("ذهبنا وبالمدرسة", &["مدرسة", "المدرسة"])]);
    assert_finds("en", &[("It says والكتاب here", &["كتاب"]), (FILLER, &[])]);
}

#[test]
fn digits_joiners_and_letters_of_other_scripts() {
    assert_finds(
        "fa",
        &[
            ("سال ۱۳۵۷", &["1357", "١٣٥٧"]),
            ("ปี ๒๕๖๗ и २०२४", &["2567", "2024"]),
            ("کتاب\u{200C}خانه ملی", &["کتابخانه", "کتاب خانه", "\"کتاب\u{200C}خانه ملی\"", "ملي"]),
        ],
    );
    assert_finds("hi", &[("फ़िल्म सम्बन्ध", &["फिल्म", "संबंध"]), ("पाँच क्\u{200D}षेत्र", &["पांच", "क्षेत्र"])]);
    assert_finds("uk", &[("Моя сімʼя", &["сім'я", "сім’я"]), ("Свіжий хліб", &[])]);
    assert_finds(
        "ja",
        &[("ﾃﾞｰﾀﾍﾞｰｽ", &["データベース", "でーた"]), ("ねこのゴマ", &["ネコ", "ごま"]), ("コマ", &["こま"])],
    );
}

#[test]
fn korean_is_found_at_each_key() {
    let keys: &[&str] = &["ㄱ", "고", "과", "광", "광ㅎ", "광호", "광화", "광홤", "광화무", "광화문"];
    assert_finds("ko", &[("광화문", keys), ("날씨 예보", &["날ㅆ"])]);
}

#[test]
fn typed_accents_choose_between_words() {
    let site = Site::of([
        ("a", "<html lang=fr>Une tâche"),
        ("b", "<html lang=fr>Une tache"),
        ("c", "<html lang=fr>Une tâché"),
    ]);
    assert_eq!(["tâche", "tache", "tâché"].map(|query| site.first(query)), ["a", "b", "c"]);
    assert_eq!(site.find_set("tache"), "a b c");
}

#[test]
fn irregular_english_forms() {
    let site = assert_finds(
        "en",
        &[
            ("Two geese", &["goose"]),
            ("One child", &["children "]),
            ("We bought it", &["buy ", "buying "]),
            ("They teach", &["taught"]),
            ("Three women", &["woman"]),
            ("The matrices", &["matrix", "matric"]),
            ("She left", &["leave"]),
        ],
    );
    assert_eq!(site.excerpt("goose"), "Two <mark>geese</mark>");
    // A form that is a word of its own keeps to its meaning.
    let site = Site::of([("a", "A left join"), ("b", "On leave"), ("c", "A red rose"), ("d", "Prices rise")]);
    assert_eq!(["left ", "leave ", "roses ", "rise "].map(|query| site.find(query)), ["a", "b", "c", "d"]);
}

#[test]
fn irregular_russian_forms() {
    assert_finds(
        "ru",
        &[
            ("Много писем", &["письмо ", "письмами "]),
            ("Старшая сестра", &["сестер ", "сестёр "]),
            ("Не видел сна", &["сон "]),
            ("Каждый день", &["дня ", "дней "]),
            ("Игры для детей", &["ребёнок "]),
            ("Мой друг", &["друзья ", "друзей "]),
            ("Она пришла", &["прийти ", "придут "]),
            ("Они пишут", &["писать "]),
            ("Нет времени", &["время "]),
            ("Я возьму", &["взять "]),
            ("Два отца", &["отец "]),
        ],
    );
}
