//! `findling inspect`

use crate::support::Site;

fn site() -> Site {
    Site::of([
        (
            "a",
            "<html lang=en><title>Kiln</title><nav>menu</nav><p>clay clay<h2 id=g>Glaze</h2><p>ash<a href=b.html>→</a>",
        ),
        ("b", "<html lang=ru><title>Печь</title>глина"),
    ])
}

#[test]
fn the_overview_counts_what_the_bundle_holds() {
    let overview = site().succeed(&["inspect", "site/findling"]).stdout;
    let top = "Top pages by PageRank:\n  0.649123  b.html  Печь\n  0.350877  a.html  Kiln\n";
    for part in [
        "Pages:     2\n",
        "en (1), ru (1)",
        "8, with 8 postings and 8 positions",
        "Gamma compression ratio: ",
        "passages\n",
        top,
    ] {
        assert!(overview.contains(part), "{overview}");
    }
}

#[test]
fn a_page_is_shown_as_it_was_extracted() {
    let site = site();
    for (source, language) in [("site", "Lang:  en\n"), ("site/findling", "")] {
        assert_eq!(
            site.succeed(&["inspect", source, "/a.html"]).stdout,
            format!(
                "URL:   a.html\nTitle: Kiln\n{language}\n[top of the page]\nclay clay\n\n[#g]\nGlaze\nash→\n\n[counts for less]\nmenu\n"
            )
        );
        site.run(&["inspect", source, "c.html"]).assert_fails(1, "no page \"c.html\"");
    }
}

#[test]
fn it_tells_what_became_of_any_file() {
    let framed = |body: &str| format!("<main>{body}</main><footer>Harbour Lane</footer>");
    let site = Site::of([
        ("index", framed("home")),
        ("a", framed("clay <p hidden>code 1234")),
        ("b/copy", framed("home")),
        ("c", "<meta name=robots content=noindex>c".into()),
        ("robots.txt", "User-agent: *\nDisallow: /staff/".into()),
        ("staff/pay", "pay".into()),
        ("notes.txt", "notes".into()),
        ("plan.xyz", "plan".into()),
        (".old/d.html", "old".into()),
    ]);
    site.write("shop.jsonl", r#"{"url": "/new", "text": "tea", "draft": true}"#);
    for (page, said) in [
        ("a", "[frames the site, and finds one page]\nHarbour Lane → index.html"),
        ("a.html", "[left out: hidden, and nothing on the page opens it]\ncode 1234"),
        ("site/b/copy.html", "b/copy.html is merged with index.html"),
        ("c.html", "c.html is left out: marked noindex"),
        ("staff/pay.html", "left out: shut out by the folder's robots.txt"),
        ("notes.txt", "left out: no indexed page links to it"),
        ("plan.xyz", "left out: it is not HTML, PDF, DOCX, ODT, EPUB, Markdown or plain text"),
        (".old/d.html", "left out: dot-files and dot-folders are never read"),
        ("/new", "shop.jsonl:1 /new is left out: draft"),
        ("shop.jsonl:1", "left out: draft"),
    ] {
        let shown = site.succeed(&["inspect", "site", "shop.jsonl", page]).stdout;
        assert!(shown.contains(said), "{page}: {shown}");
    }
    assert!(site.succeed(&["inspect", "site/findling", "c.html"]).stdout.contains("marked noindex"));
}
