//! `findling.toml`, the glossary and the Chinese dictionary.

use crate::support::{FILLER, Site, names, titled};

#[test]
fn selectors_pick_the_content_and_the_fields() {
    let page = |name: &'static str, date: &str| {
        let post = format!("<div id=post>kiln {name} <span class=ad>advert</span></div>");
        (
            name,
            format!("<meta name=author content='Mx {name}'><time datetime={date}>then</time><main>stray</main>{post}"),
        )
    };
    let site = Site::unbuilt([page("a", "2020-05-01"), page("b", "2021-01-01")]);
    site.write(
        "site/findling.toml",
        "\u{FEFF}content = '#post'\r\nexclude = ['.ad']\r\nbase_url = '/blog'\r\n[fields]\r\n\
         author = { selector = 'meta[name=author]', filter = true }\r\ndate = { selector = 'time', sort = true }\r\n",
    );
    site.build(&[]);
    assert_eq!([site.find("stray"), site.find("advert")], ["", ""]);
    let results = site.search_with("kiln", &["--sort", "date:desc"]);
    assert_eq!(names(&results), "blog/b blog/a");
    assert_eq!(
        results["hits"][0]["meta"],
        serde_json::json!({ "author": "Mx b", "date": "2021-01-01", "title": "b.html" })
    );
    assert_eq!(results["facets"]["author"]["Mx a"], 1);
}

#[test]
fn a_bad_setting_is_named_with_its_file_and_line() {
    let site = Site::unbuilt([("a", "text")]);
    for (settings, message) in [
        ("\nexlude = ['.ad']", "findling.toml:2: unknown setting \"exlude\": did you mean \"exclude\"?"),
        ("ranking = 'bm25'\n\ncontent = 'div >> p'", "findling.toml:3: \"div >> p\" is not a CSS selector"),
        ("ranking = 'best'", "findling.toml:1: the ranking is one of"),
        ("[weights]\ntitel = 2", "findling.toml:2: unknown setting \"titel\": did you mean \"title\"?"),
        ("[weights]\ntitle = -2", "findling.toml:2: title must be from 0 to 100"),
        (
            "[fields]\ndate = { selector = 'time', srot = true }",
            "findling.toml:2: unknown setting \"srot\": did you mean \"sort\"?",
        ),
        ("\n\ncontent = main", "findling.toml:3:"),
        ("\nglossary = 'gone.csv'", "findling.toml:2: cannot read gone.csv"),
        ("[wieghts]\ntitle = 2", "findling.toml:1: unknown setting \"wieghts\": did you mean \"weights\"?"),
        ("baseURL = '/a'", "did you mean \"base_url\"?"),
        (
            "[fields.date]\nselecter = 'time'",
            "findling.toml:2: unknown setting \"selecter\": did you mean \"selector\"?",
        ),
        ("versions = 'v2'", "findling.toml:1: versions must be false, or two or more folders"),
        ("date_order = 'dmy'", "findling.toml:1: date_order is \"day-first\" or"),
        ("[fields]\ndate_order = 'day-first'", "the setting \"date_order\" must stand above"),
        ("[fields]\ndate = { attribute = 'title' }", "findling.toml:2: the field \"date\" needs a selector"),
        ("[fields]\nby = '.by'\nexclude = '.secret'", "findling.toml:3: the setting \"exclude\" must stand above"),
        ("title = 2", "findling.toml:1: \"title\" belongs under [weights]"),
        ("exclude = '.a'\nExclude = '.b'", "is given twice"),
        ("exclude = [\n'.a',\n3]", "findling.toml:3: exclude must be text in quotes"),
        ("max_files = 0", "findling.toml:1: max_files must be a whole number above 0"),
        ("weights = 2", "findling.toml:1: weights must be a table"),
        ("out = \"public\\new\"", "findling.toml:1: between double quotes a backslash is an escape"),
        ("out = \"public\\search\"", "between double quotes a backslash is an escape"),
        ("ranking = “bm25”", "use straight quotes"),
    ] {
        site.write("findling.toml", settings);
        site.run(&["build", "site"]).assert_fails(1, message);
    }
}

#[test]
fn names_may_have_capitals_and_paths_may_be_as_on_windows() {
    let site = Site::unbuilt([("a", "kiln <i class=ad>advert</i>")]);
    site.write("my files/термины.csv", "oven，kiln");
    site.write(
        "my files/f.toml",
        "EXCLUDE = '.ad'\rGlossary = '.\\термины.csv'\rOut = '..\\site\\findling'\r[Weights]\rTitle = 2",
    );
    site.build(&["--config", "my files/f.toml"]);
    assert_eq!([site.find("oven"), site.find("advert")], ["a", ""]);
}

#[test]
fn of_two_settings_files_neither_is_passed_over() {
    let site = Site::unbuilt([("a", "kiln <i class=staff>secret</i>")]);
    site.write("findling.toml", "ranking = 'bm25'");
    site.write("site/findling.toml", "exclude = '.staff'");
    site.run(&["build", "site"])
        .assert_fails(1, &format!("findling.toml and site{}findling.toml differ", std::path::MAIN_SEPARATOR));
    site.build(&["--config", "site/findling.toml"]);
    assert_eq!(site.find("secret"), "");
}

#[test]
fn a_header_is_told_from_an_entry() {
    let site = Site::unbuilt([("a", "английский слово"), ("b", "kiln approved")]);
    site.write("findling.toml", "glossary = 'terms.csv'");
    for (glossary, query, found) in [
        ("English,английский\noven,kiln", "english", "a"),
        ("word,слово\noven,kiln", "word", "a"),
        ("Terms, as of May\nEnglish,Английский,Russian\noven,kiln", "english", ""),
        ("No,Term (en),Synonym 1,Notes\n1,oven,kiln,approved\n2,pot,jar,approved\n3,cup,,", "oven", "b"),
        ("No,Term (en),Synonym 1,Notes\n1,oven,kiln,approved\n2,pot,jar,approved\n3,cup,,", "pot", ""),
        ("| en | de |\n|---|---|\n| kiln | Ofen |", "ofen", "b"),
        ("pot,jar\ncup,mug\noven; kiln", "oven", "b"),
        ("kiln, \"oven; furnace\"", "oven furnace", "b"),
    ] {
        site.write("terms.csv", glossary);
        site.build(&[]);
        assert_eq!(site.find(query), found, "{glossary}");
    }
}

fn with_glossary(glossary: impl AsRef<[u8]>) -> Site {
    let site = Site::unbuilt([
        ("zh", format!("{FILLER}对外贸易平台")),
        ("ru", titled("Правила торговли", "О торговле и зелёном чае")),
        ("en", "Green teas are sold here".into()),
        ("apart", "Tea in a green cup".into()),
    ]);
    site.write("findling.toml", "glossary = 'terms.csv'");
    site.write("terms.csv", glossary);
    site
}

#[test]
fn the_glossary_finds_other_languages_below_direct_matches() {
    let utf16 =
        "\u{FEFF}贸易\tторговля\ttrade\r\n绿茶\tзелёный чай\tgreen tea\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    for glossary in [
        "贸易,торговля,trade\n绿茶,зелёный чай,green tea".as_bytes(),
        "\u{FEFF}Our terms;;\r\n\r\nChinese;Russian;English\r\n\"贸易\"; Торговля ;trade\r\n;;\r\n绿茶;зелёный чай;green tea;\r\n".as_bytes(),
        &utf16.collect::<Vec<_>>(),
    ] {
        let site = with_glossary(glossary);
        site.build(&[]);
        assert_eq!([site.find("贸易"), site.find_set("trading"), site.find_set("绿茶"), site.find("english")], ["zh ru", "ru zh", "en ru", ""]);
        assert!(site.search("贸易")["hits"][1]["excerpt"].as_str().unwrap().contains("<mark>торговле</mark>"));
        assert_eq!(site.search("trade")["correction"], serde_json::Value::Null);
    }
}

#[test]
fn a_bad_glossary_row_is_named_with_its_line() {
    let gbk = encoding_rs::GBK.encode("a,b\n贸易,trade").0;
    for (glossary, message) in [
        ("tea,чай\n\nlonely\n".as_bytes(), "terms.csv:3: \"lonely\" has no equivalent"),
        (b"tea,cha\npot,\"open\nnext,row", "terms.csv:2: a quotation mark is left open"),
        (b"tea,cha\npot,\"open\nnext,\"row", "terms.csv:2: a term runs over several lines"),
        (b"tea,???", "terms.csv:1: \"???\" has no letters"),
        (b"1,tea,cha\n2,pot,jar\n3,cup,mug", "terms.csv:1: are these row numbers or terms?"),
        (b"PK\x03\x04", "terms.csv is a workbook"),
        (&gbk, "terms.csv:2: this is not UTF-8 text"),
    ] {
        with_glossary(glossary).run(&["build", "site"]).assert_fails(1, message);
    }
}

#[test]
fn the_dictionary_teaches_jieba_a_word() {
    let site = Site::of([("a", "我喜欢茶多酚"), ("b", "他喜欢茶多")]);
    let score = |site: &Site| {
        site.search("欢茶")["hits"].as_array().unwrap().iter().find(|hit| hit["url"] == "/b.html").unwrap()["score"]
            .as_f64()
    };
    let before = score(&site);
    site.write("findling.toml", "dictionary = 'words.txt'");
    site.write("words.txt", "\u{FEFF}欢茶多 5 n\r\n\r\n喜欢茶多\r\n");
    site.build(&[]);
    assert_ne!(score(&site), before);
}

#[test]
fn weights_change_the_order() {
    let site = Site::of([("a", "<title>Kiln</title>some notes"), ("b", "<title>Notes</title>kiln kiln")]);
    assert_eq!(site.find("kiln"), "a b");
    site.write("other.toml", "[weights]\ntitle = 0.1\nexact_title = 0");
    site.build(&["--config", "other.toml"]);
    assert_eq!(site.find("kiln"), "b a");
}
