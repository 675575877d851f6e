//! `--semantic`, with the real default model. The readers' vocabulary is cut to the commonest words, so that a machine with no
//! vectors yet makes them in seconds.

use crate::support::{Output, Site, files, names};
use serde_json::{Value, json};
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;

const SETTINGS: &str = "[semantic]\nwords = 2100\n";

fn page(lang: &str, title: &str, text: &str) -> String {
    format!("<html lang={lang}><title>{title}</title><main><p>{text}</p></main>")
}

fn town() -> Site {
    let site = Site::unbuilt([
        ("garage", page("en", "One", "An automobile is repaired here. <i data-findling-filter=open>daily</i>")),
        (
            "clinic",
            page("en", "Two", "The physician sees patients at the hospital. <i data-findling-filter=open>weekly</i>"),
        ),
        ("kennel", page("en", "Three", "Every dog gets a walk and fresh water.")),
        ("cinema", page("en", "Four", "A movie is shown each evening, with music.")),
        ("studio", page("en", "Five", "Far more is said here of lamps, cables, chairs and tickets than of any film.")),
        ("harbour", page("en", "Six", "The ocean brings fish. Vans park near the dot on the map.")),
    ]);
    site.write("findling.toml", SETTINGS);
    site
}

fn built(site: Site) -> Site {
    assert_eq!(site.build(&["--quiet"]).stderr, "");
    site
}

#[test]
fn words_are_found_by_meaning_and_in_other_languages() {
    let site = built(town());
    for (query, page) in [
        ("car", "garage"),
        ("машины", "garage"),
        ("汽车", "garage"),
        ("где найти врача", "clinic"),
        ("医院的医生", "clinic"),
        ("собака", "kennel"),
        ("狗", "kennel"),
        ("sea", "harbour"),
    ] {
        assert_eq!(site.first(query), page, "{query}");
    }
    assert!(site.find_set("собака OR врач").contains("clinic") && site.find_set("собака OR врач").contains("kennel"));

    let car = site.search_with("car", &["--explain", "--limit=1"]);
    assert_eq!(
        [&car["related"], &car["missing"], &car["correction"]],
        [&json!({ "car": { "automobile": 1 } }), &json!([]), &Value::Null]
    );
    assert!(car["hits"][0]["excerpt"].as_str().unwrap().starts_with("An <mark>automobile</mark> is"));
    assert!(car["hits"][0]["explain"]["car → automobile"].as_f64().unwrap() > 0.7);
    assert!(site.succeed(&["search", "site", "car"]).stdout.starts_with("By meaning: car → automobile"));
    assert!(
        site.succeed(&["inspect", "site", "--word", "Врачи"])
            .stdout
            .lines()
            .next()
            .unwrap()
            .ends_with("physician (1 page)")
    );
    assert_eq!(site.search("собака фырчмяк вода")["missing"], json!(["фырчмяк"]));

    // The page that has the word comes first, though the other is shorter.
    assert!(site.find("film").starts_with("studio cinema"));
    for strict in ["\"car\"", "title:car", "\"машина\" dog", "xqzvwk", "фырчмяк", "魑魍虺蜮"] {
        assert_eq!(site.find(strict), "", "{strict}");
    }
    assert!(!site.find("car -repaired").contains("garage"));
    assert!(site.find("automobile -car").starts_with("garage"));
    assert_eq!(names(&site.search_with("врач машина", &["--filter=open:weekly"])), "clinic");

    // A typo beside a word that is found by meaning is still mended.
    let mended = site.search("car repaierd");
    assert_eq!([&mended["correction"], &mended["related"]["car"]["automobile"]], [&json!("car repaired"), &json!(1)]);
}

#[test]
fn a_query_that_ten_pages_match_is_not_widened() {
    for (pages, is_widened) in [(9, true), (10, false)] {
        let site = town();
        (1..pages).for_each(|n| {
            site.write(&format!("site/{n}.html"), page("en", &format!("Day {n}"), &format!("Film number {n}")))
        });
        let site = built(site);
        assert_eq!(site.find_set("film").contains("cinema"), is_widened);
        let total = |limit| site.search_with("film", &[limit])["total"].clone();
        assert_eq!(total("--limit=1"), total("--limit=50"));
    }
}

#[test]
fn russian_and_chinese_pages_are_found_from_the_other_languages() {
    let site = Site::unbuilt([
        ("ru-clinic", page("ru", "Раз", "Наши врачи принимают детей каждый день, без выходных.")),
        ("ru-sea", page("ru", "Два", "Летом на море тепло, и рыбаки выходят в него рано.")),
        ("zh-cinema", page("zh", "甲", "这家电影院每天晚上开门，周末也不休息。")),
        ("zh-bank", page("zh", "乙", "银行就在学校的旁边，走路只要五分钟。")),
    ]);
    site.write("findling.toml", SETTINGS);
    let site = built(site);
    for (query, page, marked) in [
        ("doctor", "ru-clinic", "врачи"),
        ("医生", "ru-clinic", "врачи"),
        ("bank", "zh-bank", "银行"),
        ("школа", "zh-bank", "学校"),
        ("movie", "zh-cinema", "电影"),
    ] {
        assert_eq!(site.first(query), page, "{query}");
        assert!(site.excerpt(query).contains(&format!("<mark>{marked}")), "{query}: {}", site.excerpt(query));
    }
}

#[test]
fn a_name_is_found_as_a_russian_reader_spells_it() {
    let site = town();
    site.write("site/lab.html", page("en", "Seven", "Newton runs Postgres here."));
    let site = built(site);
    for query in ["Ньютона", "постгрес"] {
        assert_eq!(site.first(query), "lab", "{query}");
    }
}

#[test]
fn pins_and_boosts_hold_for_hits_by_meaning() {
    let site = town();
    site.write("site/depot.html", page("en", "Seven", "Of lamps, maps and chairs, and lastly of an automobile."));
    let rules = "[[pins]]\nquery = 'машина'\nurl = '/kennel.html'\n[[pages]]\nmatch = '/depot.html'\nboost = 5\n";
    site.write("findling.toml", format!("{SETTINGS}{rules}"));
    let site = built(site);
    assert!(site.find("汽车").starts_with("depot garage"));
    assert!(site.find("машина").starts_with("kennel depot garage"));
}

#[test]
fn pages_that_list_one_another_with_hreflang_are_translations() {
    let links = "<link rel=alternate hreflang=en href=/tea.html><link rel=alternate hreflang=zh-TW href=/cha.html>";
    let site = Site::unbuilt([
        ("tea", page("en", "Tea", "Green leaves") + links),
        ("cha", page("zh-TW", "茶", "綠色的葉子") + links),
    ]);
    site.write("findling.toml", SETTINGS);
    assert_eq!(built(site).search("\"leaves\"")["hits"][0]["meta"]["translation-zh-TW"], "./cha.html");
}

#[test]
fn the_glossary_outranks_the_model_and_can_forbid_a_pair() {
    let site = town();
    site.write("glossary.csv", "doctor,dog\ncars != Automobile\n");
    site.write("findling.toml", format!("glossary = 'glossary.csv'\n{SETTINGS}"));
    let site = built(site);
    assert_eq!(site.find("doctor"), "kennel");
    assert!(!site.find("car").contains("garage"));
    assert_eq!(site.first("машина"), "garage");

    site.write("findling.toml", "glossary = 'glossary.csv'");
    assert!(site.build(&[]).stderr.contains("has no effect without --semantic"));
    site.run(&["inspect", "site", "--word", "car"]).assert_fails(1, "build it with --semantic");
    site.write("glossary.csv", "red car != automobile\n");
    site.run(&["build", "site"]).assert_fails(1, "glossary.csv:1: each side of != is one word");
}

#[test]
fn a_site_teaches_its_own_terms_through_its_translations() {
    let pairs = [("water", "вода"), ("money", "деньги"), ("music", "музыка"), ("school", "школа")];
    let site = Site::unbuilt(pairs.iter().flat_map(|(english, russian)| {
        [
            (english.to_string(), page("en", english, &format!("The quorvex needs {english}."))),
            (format!("ru/{english}"), page("ru", russian, &format!("Жмыхалка и {russian}."))),
        ]
    }));
    site.write("site/untranslated.html", page("en", "News", "A quorvex is for sale."));
    site.write("findling.toml", SETTINGS);
    let site = built(site);
    let found = site.search("жмыхалки");
    assert!(found["related"]["жмыхалки"]["quorvex"].is_u64(), "{found}");
    assert!(names(&found).starts_with("ru/") && names(&found).contains("untranslated"), "{found}");
    assert_eq!(site.search("\"needs money\"")["hits"][0]["meta"]["translation-ru"], "./ru/money.html");
    assert_eq!(site.search("\"деньги\"")["hits"][0]["meta"]["translation-en"], "../money.html");
}

#[test]
fn a_word_of_another_readers_language_is_no_typo() {
    let site = Site::unbuilt([
        ("kennel", page("en", "One", "Fresh water is here.")),
        ("pipe", page("en", "Two", "A washer seals it. Simmer it.")),
    ]);
    site.write("findling.toml", "[semantic]\nwords = 6000\nlanguages = 'de-AT'");
    let site = built(site);
    let found = site.search("Wasser");
    assert_eq!([&found["correction"], &found["related"]["Wasser"]["water"]], [&Value::Null, &json!(1)]);
    // "Always" has no related term, and is still not taken for "simmer".
    assert_eq!(site.search("immer")["correction"], Value::Null);
    assert_eq!(site.search("simmmer")["correction"], "simmer");
    assert_eq!(site.find("вода"), "");
}

#[test]
fn a_build_with_a_cache_relates_what_a_fresh_one_does() {
    let site = town();
    site.build(&["--cache=cache"]);
    site.write("site/garage.html", page("en", "One", "A vehicle and a truck are repaired here."));
    fs::remove_file(site.path("site/kennel.html")).unwrap();
    let rows = |flags| {
        site.build(flags);
        ["car", "машина", "собака", "doctor", "电影"]
            .map(|word| site.succeed(&["inspect", "site", "--word", word]).stdout)
    };
    let cached = rows(&["--cache=cache"]);
    assert!(cached[0].contains("vehicle") && !cached[0].contains("automobile"), "{cached:?}");
    assert_eq!(cached, rows(&[]));
}

#[test]
fn long_lists_of_related_terms_are_pruned_exactly() {
    let site = Site::empty();
    let random = &mut fastrand::Rng::with_seed(1);
    let record = |n| {
        let mut some = |word: &str, least| word.repeat(random.usize(least..4));
        let text = [
            some("automobile ", 1),
            some("vehicle ", 0),
            some("lamp ", 0),
            some("physician ", 0).repeat(usize::from(n % 40 == 0)),
        ];
        format!("{}\n", json!({ "url": format!("/{n}.html"), "title": format!("{n}"), "text": text.concat() }))
    };
    site.write("pages.jsonl", (0..17_000).map(record).collect::<String>());
    site.write("findling.toml", format!("{SETTINGS}[[pages]]\nmatch = '/*77.html'\nboost = 1.3\n"));
    site.succeed(&["build", "pages.jsonl", "--out=site/findling"]);
    assert_eq!(site.search_with("машина", &["--offset=16990"])["total"], 17_000);
    for query in ["машина", "car doctor", "lamp car"] {
        // With this limit, no page can be skipped.
        let (first, all) = (site.find(query), names(&site.search_with(query, &["--limit=17000"])));
        assert!(first.split(' ').count() == 10 && all.starts_with(&first), "{query}: {first}");
    }
}

/// The default model's folder in the user's cache.
fn model_folder() -> PathBuf {
    findling_meaning::Model::open(findling_meaning::DEFAULT_MODEL, findling_common::Progress { is_shown: false })
        .unwrap()
        .folder()
        .into()
}

#[test]
fn a_model_that_cannot_be_had_or_used_is_named_and_the_old_bundle_stays() {
    let site = Site::of([("a", "tea")]);
    let before = files(&site.path("site/findling"));
    let build = |model: &str, hub: &str| {
        let mut command = site.command(&["build", "site", "--model", model]);
        Output::of(command.env("FINDLING_CACHE_DIR", site.path("kept")).env("HF_ENDPOINT", hub))
    };
    // A stand-in for Hugging Face that gives these answers, and then is gone.
    let answers = [
        "401 Unauthorized\r\n\r\n",
        "200 OK\r\nContent-Length: 612\r\n\r\n{ \"model_",
        "302 Found\r\nLocation: /moved\r\nConnection: close\r\nContent-Length: 0\r\n\r\n",
        "200 OK\r\n\r\n{ \"model_type\": \"gpt2\" }",
    ];
    let hub = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", hub.local_addr().unwrap());
    let answering = std::thread::spawn(move || {
        answers.map(|answer| {
            let (mut stream, _) = hub.accept().unwrap();
            let request: Vec<String> =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            write!(stream, "HTTP/1.1 {answer}").unwrap();
            request[0].clone()
        })
    });
    build("some/model", &address).assert_fails(1, "Hugging Face has no config.json for `some/model`");
    // A download that broke off is not kept, and a whole one is.
    build("some/model", &address).assert_fails(1, "cannot download config.json");
    build("some/model", &address).assert_fails(1, "its model_type is `gpt2`");
    assert!(answering.join().unwrap()[0].starts_with("GET /some/model/resolve/main/config.json"));
    build("some/model", &address).assert_fails(1, "its model_type is `gpt2`");
    build("all-MiniLM-L6-v2", &address).assert_fails(1, "Without a network, give --model a folder");
    build("./models/mine", &address).assert_fails(1, "cannot use the model `./models/mine`: there is no such folder");

    site.write("mine/config.json", r#"{ "model_type": "t5" }"#);
    build("mine", &address).assert_fails(1, "its model_type is `t5`, and only `bert` is supported");
    for file in ["config.json", "modules.json", "1_Pooling/config.json"] {
        site.write(&format!("mine/{file}"), fs::read(model_folder().join(file)).unwrap());
    }
    build("mine", &address).assert_fails(1, "it has no tokenizer.json");
    site.write("mine/tokenizer.json", "{");
    site.write("mine/model.safetensors", "cut short");
    let mut command = site.command(&["build", "site", "--model=mine"]);
    Output::of(command.env("FINDLING_CACHE_DIR", site.path("vectors")))
        .assert_fails(1, "its tokenizer.json cannot be read");
    assert!(files(&site.path("site/findling")) == before);

    site.write("findling.toml", "[semantic]\nlanguages = ['en', 'tlh']");
    site.run(&["build", "site"]).assert_fails(1, "findling.toml:2: there are no words for the language \"tlh\"");
}

#[test]
fn a_model_is_read_from_a_folder_and_its_vectors_are_made_once() {
    let site = town();
    site.write(
        "findling.toml",
        format!("[semantic]\nwords = 300\nlanguages = 'en'\nmodel = '{}'", model_folder().display()),
    );
    let build = || {
        let mut command = site.command(&["build", "site"]);
        let built = Output::of(command.env("FINDLING_CACHE_DIR", site.path("kept")).env("HF_HUB_OFFLINE", "1"));
        assert_eq!(built.code, 0, "{}", built.stderr);
        (files(&site.path("kept")), files(&site.path("site/findling")))
    };
    let first = build();
    assert!(first.0.len() == 1 && build() == first);
    assert_eq!(site.first("car"), "garage");
}
