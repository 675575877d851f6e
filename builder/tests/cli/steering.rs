//! `[[pages]]`, `[[pins]]`, `--include` and `--exclude`.

use crate::support::{FILLER, Site, names, titled};
use serde_json::{Value, json};

fn blog(settings: &str) -> Site {
    let page =
        |title: &str, text: &str| titled(title, &format!("<p>{text} {FILLER}</p><p class=ad>advert {title}</p>"));
    let site = Site::unbuilt([
        ("index", page("Home", "Kettles and mice.")),
        ("posts/kettle/index", page("Boiling", "A kettle boils. Ask for a refund.")),
        ("posts/茶 a", page("Leaves", "A kettle for leaves.")),
        ("tags/kettle", page("Tagged kettle", "All on the kettle.")),
        ("changelog/index", page("Kettle", "The kettle kettle was mended. Refunds too.")),
        ("support", page("Help", "Write to us. <i data-findling-filter=kind>help</i>")),
        ("secret", format!("<meta name=robots content=noindex>{}", page("Secret", "kettle"))),
    ]);
    site.write("findling.toml", settings);
    site
}

fn built(settings: &str) -> Site {
    let site = blog(settings);
    assert_eq!(site.build(&["--quiet"]).stderr, "");
    site
}

fn hit(results: &Value, title: &str) -> Value {
    results["hits"].as_array().unwrap().iter().find(|hit| hit["title"] == title).unwrap().clone()
}

#[test]
fn rules_leave_pages_out_by_any_spelling_of_their_address_and_later_rules_win() {
    let out = |pattern: &str| {
        format!("base_url = 'https://example.org/blog/'\n[[pages]]\nmatch = {pattern}\nindex = false\n")
    };
    for (pattern, gone) in [
        ("'/tags/'", "Tagged kettle"),
        ("'tags/**'", "Tagged kettle"),
        ("'/tags/kettle$'", "Tagged kettle"),
        ("'/blog/tags/'", "Tagged kettle"),
        ("'https://example.org/blog/changelog/$'", "Kettle"),
        ("['/posts/茶 a.html']", "Leaves"),
    ] {
        let results = built(&out(pattern)).search("kettle");
        let titles: Vec<_> = results["hits"].as_array().unwrap().iter().map(|hit| &hit["title"]).collect();
        assert!(titles.len() == 4 && !titles.contains(&&json!(gone)), "{pattern}: {titles:?}");
    }
    let site = built("[[pages]]\nmatch = '/posts/'\nindex = false\n[[pages]]\nmatch = '*/kettle/'\nindex = true");
    assert_eq!((site.find_set("boils").as_str(), site.find("leaves").as_str()), ("posts/kettle/index", ""));
    let why = site.succeed(&["inspect", "site", "posts/茶 a.html"]).stdout;
    assert!(why.contains("left out by \"/posts/\" in findling.toml:1"), "{why}");
}

#[test]
fn the_flags_choose_among_the_pages_of_folders_and_records_and_overrule_rules() {
    let site = blog("[[pages]]\nmatch = '/changelog/'\nindex = true\nboost = 2");
    site.write(
        "shop.jsonl",
        r#"{"url":"/shop/1","title":"kettle"}
{"url":"/tags/2","title":"kettle two"}"#,
    );
    let output = site.build(&["shop.jsonl", "--exclude", "/tags/", "--exclude", "/posts/", "--exclude", "/changelog/"]);
    assert!(output.stdout.contains("Skipped 2 pages (left out by --exclude /tags/)"), "{}", output.stdout);
    assert_eq!(site.find_set("kettle"), "index shop/1");
    site.build(&["shop.jsonl", "--include", "/tags/"]);
    assert_eq!(site.find_set("kettle"), "tags/2 tags/kettle");
}

#[test]
fn a_rule_lets_in_what_a_guess_left_out_but_nothing_that_is_private() {
    let site = blog("[[pages]]\nmatch = ['/404.html', '/files/', '/secret', '/posts/']\nindex = true");
    site.write("site/404.html", titled("Not found", "lost"));
    site.write("site/files/unlinked.txt", "A memorandum");
    site.write("site/secret.md", "The source of the secret");
    site.write("site/other.txt", "Another memorandum");
    site.write("site/robots.txt", "User-agent: *\nDisallow: /posts/");
    let warnings = site.build(&[]).stderr;
    assert_eq!([site.find("lost"), site.find("memorandum")], ["404", "files/unlinked.txt"]);
    assert_eq!([site.find("secret"), site.find("boils")], ["", ""]);
    assert!(warnings.contains("\"/secret\" matches no page") && warnings.contains("\"/posts/\" matches no page"));
}

#[test]
fn a_boost_multiplies_the_score_and_explain_shows_it() {
    for ranking in ["cosine", "bm25"] {
        let plain = built(&format!("ranking = '{ranking}'")).search_with("kettle", &["--explain"]);
        let site = built(&format!("ranking = '{ranking}'\n[[pages]]\nmatch = '/changelog/'\nboost = 0.05"));
        let boosted = site.search_with("kettle", &["--explain"]);
        assert_eq!((&plain["hits"][0]["title"], &boosted["hits"][4]["title"]), (&json!("Kettle"), &json!("Kettle")));
        let (before, after) = (hit(&plain, "Kettle"), hit(&boosted, "Kettle"));
        let ratio = |path: &str| {
            after.pointer(path).unwrap().as_f64().unwrap() / before.pointer(path).unwrap().as_f64().unwrap()
        };
        assert!(
            (ratio("/score") / 0.05 - 1.0).abs() < 0.04 && (ratio(&format!("/explain/{ranking}")) - 1.0).abs() < 0.04
        );
        assert_eq!((&after["explain"]["boost"], &before["explain"]["boost"]), (&json!(0.05), &Value::Null));
    }
}

#[test]
fn a_rule_sets_the_language_category_selectors_and_fields_of_its_pages() {
    let settings = "cache = 'cache'\n[[pages]]\nmatch = '/posts/'\nlanguage = 'de'\ncategory = 'Reading'\nexclude = '.ad'\n\
        fields.kind = { value = 'post', filter = true }\n[[pages]]\nmatch = '/tags/'\ncontent = '.ad'";
    let site = built("cache = 'cache'");
    site.write("findling.toml", settings);
    for _ in 0..2 {
        assert_eq!(site.build(&["--quiet"]).stderr, "");
    }
    for narrowing in [["--language", "de"], ["--category", "Reading"], ["--filter", "kind:post"]] {
        assert_eq!(site.search_with("kettle", &narrowing)["total"], 2, "{narrowing:?}");
    }
    assert_eq!(site.find_set("advert"), "changelog/index index support tags/kettle");
    assert!(!site.find("invoices").contains("tags"));
}

#[test]
fn rules_name_versions_in_any_folders() {
    let site = Site::unbuilt(
        ["old", "new"].map(|name| (format!("{name}/setup"), titled("Setup", &format!("Install the {name} way")))),
    );
    site.write(
        "findling.toml",
        "[[pages]]\nmatch = '/old/'\nversion = '9'\n[[pages]]\nmatch = '/new/'\nversion = '10'",
    );
    site.build(&[]);
    assert_eq!(site.find("install"), "new/setup");
    assert_eq!(site.search("install")["facets"]["version"], json!({ "10": 1, "9": 1 }));
    assert_eq!(names(&site.search_with("install", &["--filter", "version:9"])), "old/setup");
}

#[test]
fn what_matches_nothing_gets_a_warning() {
    let settings = "exclude = ['tags/**', '.ad']\n[fields]\nwho = '.author'\n[[pages]]\nmatch = ['/tags/', '/tag/']\nkeep = '#faq'\n\
        [[pins]]\nquery = 'help'\nurl = '/secret.html'";
    let warnings = blog(settings).build(&["--quiet", "--exclude", "/drafts/"]).stderr;
    for expected in [
        "exclude: the CSS selector \"tags/**\" matches nothing on any page. To leave out pages by their path, write [[pages]] \
         and below it match = \"/tags/\" and index = false",
        "who: the CSS selector \".author\"",
        "findling.toml:4: \"/tag/\" matches no page",
        "findling.toml:4: keep: the CSS selector \"#faq\"",
        "--exclude: \"/drafts/\" matches no page",
        "findling.toml:7: the pin has no effect",
    ] {
        assert!(warnings.contains(expected), "{expected}\n{warnings}");
    }
    assert_eq!(warnings.lines().count(), 6, "{warnings}");
}

#[test]
fn a_mistake_in_a_rule_is_named_with_its_line() {
    for (settings, cause) in [
        ("exclude = '/tags/'", "match = \"/tags/\" and index = false"),
        ("pages = '/tags/'", "each headed [[pages]]"),
        ("[[pages]]\nindex = false", "findling.toml:1: [[pages]] needs a pattern"),
        ("[[pages]]\nmatch = '/a/'", "needs something to do"),
        ("[[pages]]\nmatch = ''\nindex = false", "findling.toml:2: the text between the quotes is empty"),
        ("[[pages]]\nmatch = '/a/'\nbost = 2", "findling.toml:3: unknown setting \"bost\": did you mean \"boost\""),
        ("[[pages]]\nmatch = '/a/'\nboost = 0", "write index = false"),
        ("[[pages]]\nmatch = '/a/'\nlanguage = 'German'", "a tag such as"),
        ("[[pages]]\nmatch = '/a/'\nindex = false\nexclude = '.private'", "Settings for all pages stand above it"),
        ("[[pages]]\nmatch = '/a/*'\nversion = '1'", "must match one folder"),
        ("[[pins]]\nquery = 'a'\nurl = '/'\nranking = 'bm25'", "must stand above the first [table]"),
        ("[[pages]]\nmatch = '/a/'\nfields.cost = false", "name it under [fields]"),
        ("[[pins]]\nquery = 'a'", "needs a query and a url"),
    ] {
        blog(settings).run(&["build", "site"]).assert_fails(1, cause);
    }
}

const PINS: &str = "[[pins]]\nquery = ['refund', 'money back', 'mouse', 'возврат денег', '退款', 'kettel']\nurl = '/support'\n\
    [[pins]]\nquery = 'refund'\nurl = '/posts/kettle/#top'";

#[test]
fn a_pin_puts_its_page_first_for_the_whole_query_in_any_word_form() {
    let site = built(PINS);
    for query in
        ["refund", "Refunds ", "refunded?", "money back", "mice", "возврата деньги", "退款", "kettel", "refnuds "]
    {
        let results = site.search_with(query, &["--explain"]);
        assert_eq!(results["hits"][0]["title"], "Help", "{query}");
        assert_eq!(
            (&results["hits"][0]["explain"]["pinned"], &results["missing"]),
            (&json!(1.0), &json!([])),
            "{query}"
        );
    }
    let results = site.search("refund");
    assert_eq!(
        (names(&results).as_str(), &results["total"]),
        ("support posts/kettle/index changelog/index", &json!(3))
    );
    assert_eq!(results["facets"]["kind"], json!({ "help": 1 }));
    assert_eq!(names(&site.search_with("refund", &["--offset", "1", "--limit", "1"])), "posts/kettle/index");
}

#[test]
fn a_pin_gives_way_to_operators_and_filters() {
    let site = built(PINS);
    for query in ["refund kettle", "money", "\"refund\"", "refund -write", "refund site:changelog"] {
        assert!(!site.find(query).contains("support"), "{query}");
    }
    let filtered = site.search_with("refund", &["--filter", "kind[not]:help"]);
    assert_eq!((names(&filtered).as_str(), &filtered["total"]), ("posts/kettle/index changelog/index", &json!(2)));
}
