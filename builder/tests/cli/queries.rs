//! Query syntax, and words that are still being typed.

use crate::support::{FILLER, Site, names, titled};

fn orchard() -> Site {
    Site::of([
        ("pies/a", titled("Red apple", "<p>A pie of modern JavaScript fame")),
        ("pies/b", titled("Baking", "<p>An apple that is red, in a pie")),
        ("tarts/c", titled("Tarts", "<p>A red apple tart with 红苹果")),
        ("tarts/d", titled("Apple red", "<p>Ends in red<p>Apple starts with a pear")),
    ])
}

#[test]
fn phrases_are_strict_in_any_quotation_marks() {
    let site = orchard();
    for query in ["\"red apple\"", "“red apple”", "«Red apple»", "„red apple“", "「red apple」", "‘red apple’"]
    {
        assert_eq!(site.find_set(query), "pies/a tarts/c", "{query}");
    }
    assert_eq!(site.first("\"red apple\" tart"), "tarts/c");
    assert_eq!(
        ["\"that is red\"", "\"modern javascript fame\"", "\"with 红苹\"", "\"apple is\""]
            .map(|query| site.find(query)),
        ["pies/b", "pies/a", "tarts/c", ""]
    );
}

#[test]
fn exclusion_or_title_and_site() {
    let site = orchard();
    for (query, pages) in [
        ("apple -pies", "tarts/c tarts/d"),
        ("apple -\"red apple\"", "pies/b tarts/d"),
        ("apple -苹果 -pear", "pies/a pies/b"),
        ("tart OR pear", "tarts/c tarts/d"),
        ("\"apple tart\" OR \"a pie\"", "pies/a pies/b tarts/c"),
        ("title:apple", "pies/a tarts/d"),
        ("TITLE:\"red apple\"", "pies/a"),
        ("apple -title:apple", "pies/b tarts/c"),
        ("apple site:pies", "pies/a pies/b"),
        ("apple -site:/Pies/", "tarts/c tarts/d"),
        ("site:tarts", "tarts/c tarts/d"),
        ("apple site:nowhere", ""),
    ] {
        assert_eq!(site.find_set(query), pages, "{query}");
    }
    assert_eq!(site.first("baking tart OR pie"), "pies/b");
}

#[test]
fn a_flag_that_the_site_has_is_text() {
    let site = Site::of([("a", "Run rm -rf build"), ("b", "Run rm file")]);
    assert_eq!(
        [site.first("rm -rf"), site.first("rm -rf build"), site.find("rm -build"), site.find("bui*")],
        ["a", "a", "b", "a"]
    );
}

#[test]
fn a_flag_is_one_only_beside_its_command() {
    let site = Site::of([
        ("a", titled("Sorting", "<p>Sort files by name")),
        ("b", titled("Order", "<p>Sort rows by size")),
        ("c", titled("Recipes", "<pre>find . -type f -name x</pre>")),
        ("d", titled("tar", &format!("<p>{}<dt>-xzf<dd>Unpacks", FILLER.repeat(3)))),
    ]);
    assert_eq!(["sort -name", "find -name", "tar -xzf", "-name"].map(|query| site.first(query)), ["b", "c", "d", "c"]);
    assert_eq!(site.find("sort -name"), "b");
}

#[test]
fn the_glossary_applies_inside_or() {
    let site = Site::unbuilt([("a", "A sofa"), ("b", "A lamp"), ("c", "A rug")]);
    site.write("glossary.csv", "couch,sofa\n");
    site.write("findling.toml", "glossary = 'glossary.csv'");
    site.build(&[]);
    assert_eq!([site.find_set("couch OR lamp"), site.find_set("\"couch\" OR lamp")], ["a b", "b"]);
}

#[test]
fn a_phrase_may_repeat_its_words() {
    let site = Site::of([("a", "la ".repeat(40)), ("b", "la ".repeat(39) + "di la")]);
    let phrase = |count| format!("\"{}\"", "la ".repeat(count));
    assert_eq!([39, 40, 390].map(|count| site.find_set(&phrase(count))), ["a b", "a", ""]);
}

#[test]
fn site_knows_the_base_url() {
    let site = Site::unbuilt([("en/a", "tea")]);
    site.build(&["--base-url", "https://www.example.org/docs/"]);
    for (place, total) in [("example.org", 1), ("example.org/docs/en", 1), ("en", 1), ("example.com", 0)] {
        assert_eq!(site.search(&format!("tea site:{place}"))["total"], total, "{place}");
    }
}

#[test]
fn no_input_is_a_syntax_error() {
    let site = orchard();
    for query in [
        "\"pear",
        "pear\"",
        "(pear)",
        "pear OR",
        "OR pear",
        "pear -",
        "pear title:",
        "pear \"\"",
        "-pear",
        "pear -l",
        "*pear?",
        "pear\u{1}",
    ] {
        assert_eq!(site.first(query), "tarts/d", "{query}");
    }
    for query in ["", " ", "\"", "-", "___", "\u{301}", "🍐", "site:"] {
        assert_eq!(site.search(query)["total"], 0, "{query}");
    }
}

#[test]
fn results_never_vanish_in_the_middle_of_a_word() {
    let words = [
        "configurations",
        "dying",
        "happily",
        "переключателями",
        "max_retry_delay",
        "evictOldest",
        "os.path.join",
        "well-known",
    ];
    let site = Site::of(words.iter().enumerate().map(|(n, word)| (n.to_string(), format!("Read {word} here"))));
    for (n, word) in words.iter().enumerate() {
        for (at, c) in word.char_indices() {
            let typed = &word[..at + c.len_utf8()];
            assert!(site.find(typed).split(' ').any(|name| name == n.to_string()), "{typed}");
        }
    }
    assert_eq!(site.excerpt("read configurati"), "<mark>Read</mark> <mark>configurations</mark> here");
}

#[test]
fn only_the_last_word_is_a_prefix_and_a_finished_word_comes_first() {
    let site = Site::of([("a", "a catalogue of catalogues"), ("b", "the cat sleeps all day long"), ("c", FILLER)]);
    assert_eq!([site.find("cat"), site.find("cat ")], ["b a", "b"]);
}

#[test]
fn questions_and_stop_words() {
    let site = Site::of([
        ("reset", "Resetting a password takes one minute.".into()),
        ("chatter", "How do I do what I do? My, my.".into()),
        ("let", titled("The if let form", FILLER)),
        ("song", "Let it be, if you can.".into()),
        ("hamlet", "To be or not to be".into()),
        ("zh", "重置密码只需一分钟".into()),
    ]);
    assert_eq!([site.find("how do I reset my password?"), site.find("what is my kiln")], ["reset", ""]);
    assert_eq!(
        ["if let", "to be or not to be", "如何重置我的密码？"].map(|query| site.first(query)),
        ["let", "hamlet", "zh"]
    );
}

#[test]
fn a_folder_is_named_as_it_is_read_pasted_or_typed_on_windows() {
    let site = Site::of([("Old notes/cafe\u{301}/a", "heron one"), ("b", "heron two")]);
    for place in ["\"old notes\"", "Old%20notes", "\"Old notes\\café\\\""] {
        assert_eq!(site.search(&format!("heron site:{place}"))["total"], 1, "{place}");
    }
}

#[test]
fn words_that_no_page_has_are_named() {
    let site = Site::of([
        ("a", "Send an e-mail about the copper kettle"),
        ("b", "安装问题，鸡肉和蛋糕"),
        ("c", "<code>evictOldest</code>"),
    ]);
    for (query, missing) in [
        ("copper Zeppelin kettle zeppelin Zeppelin ", &["Zeppelin", "zeppelin"][..]),
        ("how is the coper kett", &[]),
        ("email OR zeppelin ", &["zeppelin"]),
        ("kettle -zeppelin", &[]),
        ("evictNewest ", &["evictNewest"]),
        ("安装魑魅", &["魑魅"]),
        ("安装鸡蛋", &["鸡蛋"]),
        ("安装的题", &[]),
    ] {
        assert_eq!(site.search(query)["missing"], serde_json::json!(missing), "{query}");
    }
    assert!(site.succeed(&["search", "site", "copper zeppelin"]).stdout.starts_with("No page has: zeppelin\n1. "));
}

#[test]
fn a_sorted_search_and_its_facets_keep_to_pages_with_all_the_words() {
    let products = ["red hat", "red sock", "blue jacket", "red jacket", "jacket, red", "long red jacket"];
    let site = Site::of(products.iter().enumerate().map(|(price, name)| {
        let kind = if name.contains("jacket") { "coats" } else { "small" };
        (
            price.to_string(),
            format!("<p>A {name}<i data-findling-sort=price:{price} data-findling-filter=kind:{kind}></i>"),
        )
    }));
    let sorted = |query| site.search_with(query, &["--sort", "price"]);
    assert_eq!(names(&sorted("red jacket")), "3 4 5");
    assert_eq!(sorted("red jacket")["facets"]["kind"], serde_json::json!({ "coats": 3 }));
    assert_eq!(names(&sorted("hat sock")), "0 1");
}

#[test]
fn a_scope_only_takes_results_away() {
    let site = Site::of([
        ("en/a", "<html lang=en>green oolong tea"),
        ("en/b", "<html lang=en>green oolong"),
        ("de/c", "<html lang=de>tea"),
        ("de/d", "<html lang=de>oolong tea"),
    ]);
    let total = |query: &str, flags: &[&str]| site.search_with(query, flags)["total"].as_u64().unwrap();
    let query = "green oolong tea";
    assert_eq!(total(query, &[]), 3);
    assert_eq!([total(query, &["--language=en"]), total(query, &["--language=de"])], [2, 1]);
    assert_eq!([total(query, &["--category=de"]), total(&format!("{query} site:de"), &[])], [1, 1]);
}
