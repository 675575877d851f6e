//! The marks that pages carry for Pagefind and for their generator's own search. Pagefind 1.6 gives the same values.

use crate::support::{Site, names, titled};
use serde_json::json;

#[test]
fn a_page_has_its_title_and_first_picture_in_meta() {
    let pictures = "<nav><img src=menu.png></nav><img src=icons/pin.png><img src=dot.png width=16><p hidden><img src=secret.png></p>\
        <img src=pics/a.png alt='A pot'><img src=b.png>";
    let site = Site::of([
        ("blog/a", format!("<img src=before.png>{}", titled("Pots", &format!("<p>alpha</p>{pictures}")))),
        ("b", format!("<meta property=og:image content=/og.png>{}", titled("Cups", "bravo <img src=b.png>"))),
    ]);
    let meta = json!({ "title": "Pots", "image": "pics/a.png", "image_alt": "A pot", "image_from": "content" });
    assert_eq!(site.search("alpha")["hits"][0]["meta"], meta);
    assert_eq!(site.meta("bravo"), json!({ "image": "/og.png" }));
    site.write("findling.toml", "[fields]\nimage = false");
    site.build(&[]);
    assert_eq!(site.meta("alpha"), json!({}));
}

#[test]
fn the_last_value_of_a_field_counts_and_a_default_only_if_there_is_none() {
    let value = |text: &str| format!("<i data-pagefind-meta=a data-pagefind-sort=s>{text}</i>");
    let defaults = ["a:unused", "b:one", "b:two", "title:Unused", "image:/default.png"];
    let defaults = String::from_iter(defaults.map(|it| format!("<meta data-pagefind-default-meta='{it}'>")));
    let site = Site::of([
        ("a", titled("Pots", &format!("alpha {} {} {} {defaults}", value("one"), value("two"), value("")))),
        ("b", titled("Cups", &format!("alpha {}", value("pp")))),
    ]);
    let meta = json!({ "a": "two", "b": "two", "image": "/default.png", "s": "two", "title": "Pots" });
    assert_eq!(site.search("pots")["hits"][0]["meta"], meta);
    assert_eq!(names(&site.search_with("alpha", &["--sort", "s"])), "b a");
}

#[test]
fn index_attrs_makes_attributes_searchable() {
    let image = "<img src=x.png title=tangerine data-note=nutmeg data-other=oregano data-pagefind-index-attrs='title, data-note'>";
    let ignored = "<div data-pagefind-ignore><a title=saffron data-pagefind-index-attrs=title>x</a></div>";
    let site = Site::of([("a", titled("Spices", &format!("<p>Some {image} here</p>{ignored}")))]);
    assert_eq!(["tangerine", "nutmeg", "oregano", "saffron"].map(|query| site.find(query)), ["a", "a", "", ""]);
    assert!(site.excerpt("nutmeg").contains("<mark>nutmeg</mark>"));
}

#[test]
fn the_field_url_sets_where_a_hit_leads() {
    let page = |word: &str, url: &str| {
        titled("Page", &format!("<h2 id=s>More</h2>{word}<i data-pagefind-meta='url:{url}'></i>"))
    };
    let site = Site::unbuilt([
        ("docs/a", page("alpha", "/else/where?x=1#y")),
        ("docs/b", page("bravo", "https://user:secret@example.com/p")),
        ("docs/c", page("charlie", "near/")),
        ("docs/d", page("delta", "javascript:alert(1)")),
    ]);
    assert!(
        site.build(&["--base-url", "https://example.org/sub/"]).stderr.contains("docs/d.html: its field url is no web")
    );
    for (query, url) in [
        ("alpha", "https://example.org/else/where?x=1#y"),
        ("bravo", "https://example.com/p#s"),
        ("charlie", "https://example.org/sub/docs/near/#s"),
        ("delta", "https://example.org/sub/docs/d.html#s"),
    ] {
        assert_eq!(site.search(query)["hits"][0]["url"], url);
    }
    assert!(!site.meta("bravo").to_string().contains("secret"));
    site.build(&[]);
    assert_eq!(site.search("alpha")["hits"][0]["url"], "/else/where?x=1#y");
}

#[test]
fn what_a_generator_keeps_out_of_its_own_search_stays_out() {
    let body = "<p data-search-exclude>alpha</p><h2 id=a data-search-exclude=data-search-exclude>bravo</h2>charlie<p>delta</p>\
        <h2 id=b>echo</h2><p class='note no-search'>foxtrot</p><p data-swiftype-index=false>golf</p><p>hotel</p>";
    let site = Site::of([("a", format!("<body class=no-search><main>{}</main>", titled("Page", body)))]);
    let words = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel"];
    assert_eq!(Vec::from_iter(words.into_iter().filter(|word| site.find(word) == "a")), ["echo", "hotel"]);
}
