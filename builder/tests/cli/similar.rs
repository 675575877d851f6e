//! `--similar` and `findling similar`

use crate::support::{Site, files, names, on_subject, titled};
use serde_json::{Value, json};
use std::fs;

fn hits(site: &Site, url: &str) -> Value {
    serde_json::from_str(&site.succeed(&["similar", "site", url, "--json", "--limit", "50"]).stdout).unwrap()
}

fn similar(site: &Site, url: &str) -> String {
    names(&json!({ "hits": hits(site, url) }))
}

fn built<N: AsRef<str>, P: AsRef<[u8]>>(pages: impl IntoIterator<Item = (N, P)>, flags: &[&str]) -> Site {
    let site = Site::unbuilt(pages);
    site.build(&[&["--similar"], flags].concat());
    site
}

#[test]
fn a_page_gets_ten_others_on_its_subject_on_any_number_of_threads() {
    // Enough for the tree to have nodes below its root.
    let site =
        built((0..150).map(|page| (format!("s{}-{page}", page % 10), on_subject(page % 10, page))), &["--topics"]);
    for page in (0..150).step_by(7) {
        let own = format!("s{}-{page}", page % 10);
        let found = similar(&site, &own);
        assert_eq!(found.split(' ').filter(|name| name[..3] == own[..3] && *name != own).count(), 10, "{own}: {found}");
    }
    assert_eq!(site.succeed(&["similar", "site", "s0-0"]).stdout.lines().count(), 2 * 5);
    for threads in ["1", "5"] {
        let mut build = site.command(&["build", "site", "--similar", "--topics", "--quiet", "--out", threads]);
        assert!(build.env("RAYON_NUM_THREADS", threads).status().unwrap().success());
        assert!(files(&site.path(threads)) == files(&site.path("site/findling")));
    }
}

#[test]
fn an_address_may_be_written_in_any_usual_way() {
    let pages = [("index", "home wheel"), ("чай/index", "green tea"), ("b", "black tea"), ("b/index", "spoke wheel")];
    let site = built(pages, &["--base-url", "https://example.org/docs/"]);
    let first = |url| hits(&site, url)[0]["url"].as_str().unwrap().to_owned();
    for url in [
        "чай/",
        "/docs/чай",
        "/docs/%D1%87%D0%B0%D0%B9/index.html?utm=1&x=%FF#top",
        "https://example.org/docs/чай/",
        "http://localhost:8000/чай/",
    ] {
        assert_eq!(first(url), "https://example.org/docs/b.html", "{url}");
    }
    assert!(first("/docs").contains("/docs/b/") && first("b").contains("%D1%87") && !first("b/").contains("%D1%87"));
    for url in ["/docs/c.html", "http://[", "/docs/ча"] {
        site.run(&["similar", "site", url]).assert_fails(1, "no page has the address");
    }
}

#[test]
fn records_are_told_apart_by_host_and_parameters() {
    let site = Site::empty();
    let records = [
        ("https://a.example/p?id=1", "green tea"),
        ("https://a.example/p?id=2", "spoke wheel"),
        ("https://www.b.example/p?id=1", "rim wheel"),
        ("https://a.example/q", "<b>black</b> & tea"),
    ];
    let line = |(url, text)| json!({ "url": url, "title": text, "text": text, "shelf": "A" }).to_string();
    site.write("shop.jsonl", records.map(line).join("\n"));
    site.succeed(&["build", "shop.jsonl", "--similar", "--out", "site/findling"]);
    let hit = &hits(&site, "https://a.example/p?id=1&from=menu")[0];
    assert_eq!((&hit["url"], &hit["meta"]["shelf"]), (&json!("https://a.example/q"), &json!("A")));
    assert!(!hit["excerpt"].as_str().unwrap().contains('<') && hit["excerpt"].as_str().unwrap().contains("&amp;"));
    assert_eq!(similar(&site, "http://b.example/p?id=1"), "https://a.example/p?id=2");
    site.run(&["similar", "site", "https://c.example/q"]).assert_fails(1, "no page has the address");
}

#[test]
fn copies_views_and_versions_of_a_page_are_not_suggested() {
    let mut pages = Vec::new();
    for (version, page) in ["1.0", "2.0"].into_iter().flat_map(|version| (0..6).map(move |page| (version, page))) {
        pages.push((format!("{version}/p{page}.html"), on_subject(page / 3, page) + version));
    }
    pages.push(("2.0/p0-again.html".into(), on_subject(0, 0) + "2.0"));
    pages.push(("2.0/p1-print.html".into(), format!("<link rel=canonical href=p1.html>{}Print", on_subject(0, 1))));
    let site = Site::unbuilt(pages);
    site.write("findling.toml", "similar = true\nversions = ['2.0', '1.0']");
    site.build(&[]);
    for (url, expected) in [
        ("2.0/p0", ["2.0/p1", "2.0/p2"]),
        ("2.0/p0-again", ["2.0/p1", "2.0/p2"]),
        ("2.0/p1-print", ["2.0/p0", "2.0/p2"]),
        ("1.0/p1", ["1.0/p0", "1.0/p2"]),
    ] {
        let found = similar(&site, url);
        let mut on_subject: Vec<_> = found.split(' ').filter(|name| !name.ends_with(['3', '4', '5'])).collect();
        on_subject.sort_unstable();
        assert_eq!(on_subject, expected, "{url}");
    }
}

#[test]
fn posts_come_before_lists_and_pages_keep_to_their_language() {
    let post = |title, text| titled(title, &format!("<main><p>{text}</p></main>"));
    let site = built(
        [
            ("oolong", post("Oolong", "Oolong leaves are bruised, rolled and roasted by the maker of the tea.")),
            ("sencha", post("Sencha", "Sencha leaves are steamed and then rolled into needles for green tea.")),
            ("bike", post("Bicycles", "Spokes hold the rim of a wheel, and a chain drives it along the road.")),
            ("tags/oolong", titled("Tag: Oolong", "<ul><li><a href=../oolong.html>Oolong</a></ul>")),
            ("zh/a", format!("<html lang=zh>{}", post("乌龙茶 Oolong", "乌龙茶的叶片要经过摇青和烘焙。"))),
            ("zh/b", format!("<html lang=zh>{}", post("绿茶", "绿茶的叶片不经过烘焙。"))),
            ("de", format!("<html lang=de>{}", post("Der Sencha", "Sencha kommt aus Japan."))),
        ],
        &[],
    );
    assert!(similar(&site, "oolong").starts_with("sencha") && !similar(&site, "oolong").contains("zh/"));
    assert_eq!([similar(&site, "zh/a"), similar(&site, "bike")], ["zh/b", ""]);
    // It is alone in its language.
    assert_eq!(similar(&site, "de"), "sencha");
}

#[test]
fn the_setting_adds_files_that_go_with_it() {
    let site = Site::of([("a", "green tea"), ("b", "black tea")]);
    let without = files(&site.path("site/findling"));
    site.run(&["similar", "site", "a"]).assert_fails(1, "similar = true");
    site.build(&["--similar", "--max-files", "1"]);
    assert_eq!(similar(&site, "a"), "b");

    let data = fs::read_dir(site.path("site/findling/data")).unwrap().next().unwrap().unwrap().path();
    let script = fs::read_to_string(site.path("site/findling/findling-related.js")).unwrap();
    let offset: usize = script.split("[\"a\",null,").nth(1).unwrap().split(',').next().unwrap().parse().unwrap();
    let mut bytes = fs::read(&data).unwrap();
    bytes[offset + 30] ^= 1;
    fs::write(&data, &bytes).unwrap();
    site.run(&["similar", "site", "a"]).assert_fails(1, "is damaged");
    fs::remove_file(data).unwrap();

    site.build(&[]);
    assert!(files(&site.path("site/findling")) == without);
    site.write("site/findling/findling-related.js", "mine");
    site.build(&[]);
    site.run(&["build", "site", "--similar"]).assert_fails(1, "was not written by Findling");
}
