//! Which pages merge, which are error pages, and the addresses that hits give.

use crate::support::{FILLER, Site, names, titled};

#[test]
fn only_the_same_text_and_fields_merge_pages() {
    let canonical = "<link rel=canonical href=/b.html>";
    let site = Site::unbuilt([
        ("a", "bees <a href=b.html>x</a>".into()),
        ("a2", "bees <a href=b.html>x</a>".into()),
        ("b", format!("{canonical}<title>Honey</title>bees and honey, {FILLER}")),
        ("print", format!("{canonical}<title>Honey</title>bees and honey")),
        ("ru", format!("<html lang=ru>{canonical}пчёлы")),
        ("red", "<p data-findling-filter=colour:red>teapot".into()),
        ("blue", "<p data-findling-filter=colour:blue>teapot".into()),
        ("old", "<meta http-equiv=Refresh content=\"0;URL='b.html'\">bees have moved".into()),
        ("live", "<meta http-equiv=refresh content=30>bees live <a href=old.html>apiary</a>".to_owned()),
    ]);
    assert!(site.build(&[]).stdout.contains("Merged 1 page (same text and fields as another page): a2.html"));
    assert_eq!(
        ["bees", "пчёлы", "teapot", "apiary"].map(|word| site.find_set(word)),
        ["a b live print", "ru", "blue red", "b live"]
    );
    assert_eq!(site.find("honey"), "b print");
}

#[test]
fn a_copy_is_found_in_its_own_category_and_language() {
    let teapot =
        |lang: &str, trail: &str| format!("<html lang={lang}><nav><a href=./>{trail}</a></nav><main>teapot</main>");
    let site = Site::of([
        ("tea/pot", teapot("en", "Tea")),
        ("gifts/large/pot", teapot("en", "Gifts")),
        ("gifts/small/pot", teapot("en", "Gifts")),
        ("ru/tea/pot", teapot("ru", "Чай")),
    ]);
    let find = |flags: &[&str]| names(&site.search_with("teapot", flags));
    assert_eq!([find(&[]), find(&["--language", "en"])], ["tea/pot"; 2]);
    assert_eq!(find(&["--category", "gifts"]), "gifts/large/pot");
    assert_eq!([find(&["--category", "gifts/small"]), site.find("teapot site:gifts/small")], ["gifts/small/pot"; 2]);
    assert_eq!(find(&["--language", "ru"]), "ru/tea/pot");
}

#[test]
fn an_error_page_is_told_from_an_article_of_its_name() {
    let site = Site::of([
        ("index", "<a href=404.html>a</a> <a href=status/404.html>b</a>".into()),
        ("404", titled("Room 404", "kept")),
        ("status/404", titled("404 Not Found", "kept, as a page links here")),
        ("kb/404", titled("Fixing 404 errors", "kept")),
        ("2.0/404", titled("404 - Not found", "gone <a href=/zh/404.html>中文</a>")),
        ("zh/404", titled("页面未找到", "gone")),
        ("ru/404/index.html", "<title>Страница не найдена | Чай</title>gone".into()),
        ("500", titled("Internal server error", "gone")),
    ]);
    assert_eq!([site.find_set("kept"), site.find("gone")], ["404 kb/404 status/404", ""]);
}

#[test]
fn a_hit_has_the_form_of_address_that_the_site_links_to() {
    for links in [["/a/index.html", "/b.html"], ["/a/", "/b.html"], ["/a", "/b"]] {
        let home = links.map(|href| format!("<a href={href}>→</a>")).concat();
        let site = Site::of([("index", home.as_str()), ("a/index", "heron"), ("b", "stork")]);
        assert_eq!(["heron", "stork"].map(|word| site.search(word)["hits"][0]["url"].clone()), links);
    }
}

#[test]
fn each_folder_may_have_a_path_of_its_own() {
    let site = Site::empty();
    site.write("docs/index.html", "tea manual");
    site.write("blog/index.html", "tea news <a href=notes.txt>x</a>");
    site.write("blog/notes.txt", "tea notes");
    let build = |sources: [&str; 2]| site.run(&[&["build", "--out", "site/findling"], &sources[..]].concat());
    let warning = build(["docs", "blog"]).stderr.replace(std::path::MAIN_SEPARATOR, "/");
    assert!(
        warning.contains("blog/index.html and docs/index.html are different pages with this one address"),
        "{warning}"
    );
    assert_eq!(site.find_set("tea"), "index index notes.txt");

    assert_eq!(build(["docs=/my docs", "blog=https://example.org/"]).stderr, "");
    assert_eq!(site.find_set("tea"), "https://example.org/index https://example.org/notes.txt my%20docs/index");
    build(["docs", "gone=/a/"]).assert_fails(1, "cannot read gone=/a/");
    build(["docs", "blog=javascript:a"]).assert_fails(1, "\"javascript:a\" is no path");
}
