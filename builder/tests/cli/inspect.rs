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
        "6, with 6 postings and 7 positions",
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
    let shown = site.succeed(&["inspect", "site", "/a.html"]).stdout;
    assert_eq!(shown, "URL:   a.html\nTitle: Kiln\n\n[top of the page]\nclay clay\n\n[#g]\nGlaze\nash→\n");
    site.run(&["inspect", "site", "c.html"]).assert_fails(1, "no page \"c.html\"");
}
