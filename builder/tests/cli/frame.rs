//! A page's content and the site's frame around it. Content finds each page that has it, and the frame finds one.

use crate::support::{Site, titled, word};

/// Each page has `layout` with `OWN` replaced by words of its own. The first is the home page.
fn site(pages: usize, layout: impl Fn(usize) -> String) -> Site {
    let name = |n: usize| if n == 0 { "index".into() } else { format!("p{n}") };
    Site::of((0..pages).map(|n| (name(n), layout(n).replace("OWN", &format!("About {}", word(n))))))
}

#[test]
fn text_that_frames_the_site_finds_the_home_page() {
    for layout in [
        "<main>OWN</main><footer><p>Harbour Lane</footer>",
        "<header><p>Harbour Lane</header><h1>OWN</h1>",
        "<aside>Harbour Lane</aside><p>OWN",
        "<main>OWN</main><p>Harbour Lane",
        "<h1>Harbour Lane</h1><main><h2>OWN</h2></main>",
        "<h1>OWN</h1><p>More OWN</p><div class=bottom><p>Harbour Lane</div>",
        "<table><tr><td>Harbour Lane</td><td>OWN</td></tr></table>",
        "<p>OWN<hr><p>Harbour Lane",
        "<p>OWN<p>© Harbour Lane",
        "<a href=x>Harbour Lane</a><h1>OWN</h1>",
        "<main><nav><a href=x>Harbour Lane</a></nav><p>OWN</main>",
    ] {
        for pages in [2, 10] {
            let site = site(pages, |_| layout.into());
            assert_eq!(
                (site.find("harbour").as_str(), &site.search("about")["total"]),
                ("index", &pages.into()),
                "{layout}"
            );
        }
    }
}

#[test]
fn content_finds_each_page_that_has_it() {
    for layout in [
        "<main><h1>OWN</h1><table><tr><th>Brand<td><a href=a>Peanuts</a><tr><th>Kind<td><a href=b>Snack</a></table></main>",
        "<div><h1>OWN</h1><p>More OWN</p><table><tr><th>Allergens<td>Peanuts</table></div>",
        "<h1>OWN</h1><p class=by><a href=/by/peanuts>Peanuts</a><p>More OWN",
        "<article><p>OWN<footer><a href=/tags/peanuts>Peanuts</a></footer></article>",
        "<header><h1>OWN</h1><p>By Peanuts</p><p>Lead OWN</header><main>Text</main>",
        "<p>OWN<div class=tip>Peanuts</div><p>More OWN",
        "<main>OWN<button>Peanuts?</button></main>",
        "<main>OWN<select><option>Plain<option>Peanuts</select></main>",
        "<main>OWN<svg><title>Chart</title><text>Almonds</text><text>Peanuts</text></svg></main>",
        "<main>OWN<span aria-hidden=true>Peanuts</span></main>",
    ] {
        assert_eq!(site(8, |_| layout.into()).search("peanuts")["total"], 8, "{layout}");
    }
}

#[test]
fn text_that_some_pages_share_finds_them_wherever_it_stands() {
    for shared in ["<aside>Peanuts</aside>", "<div><p>Peanuts © Acme</div>", "<footer>Peanuts</footer>"] {
        let site = site(7, |n| format!("<h1>OWN</h1>{}", if n % 2 == 1 { shared } else { "" }));
        assert_eq!(site.find_set("peanuts"), "p1 p3 p5", "{shared}");
    }
}

#[test]
fn a_menus_entry_finds_the_page_that_it_names() {
    let menu = "<ul><li><a href=p1.html>Lichens</a><li><a href=p2.html>Mosses</a><li><a href=p3.html>Ferns</a></ul>";
    let site = site(30, |n| format!("<div>{}</div><div><p>OWN</div>", if n < 10 { menu } else { "" }));
    assert_eq!(["lichens", "mosses"].map(|word| site.find(word)), ["p1", "p2"]);
}

#[test]
fn text_beside_the_content_ranks_below_it_and_stays_out_of_its_excerpts() {
    let site = Site::of([
        ("a", "<nav><a href=b.html>Next: heron heron</a></nav><main>Storks nest on roofs.</main>".into()),
        ("b", titled("Birds", &format!("<p>{}A heron.", crate::support::FILLER.repeat(20)))),
    ]);
    assert_eq!(site.find("heron"), "b a");
    assert_eq!(site.excerpt("roofs"), "Storks nest on <mark>roofs</mark>.");
    assert_eq!(site.excerpt("next"), "<mark>Next</mark>: heron heron");
}

#[test]
fn keep_makes_content_of_what_looks_like_frame_or_is_hidden() {
    let site = site(4, |_| "<main>OWN<p id=x hidden>Almonds</main><footer><p class=k>Peanuts</footer>".into());
    site.write("findling.toml", "keep = ['.k', '#x']");
    site.build(&[]);
    assert_eq!(["peanuts", "almonds"].map(|word| site.search(word)["total"].clone()), [4, 4]);
}

/// Pages of random blocks, each with a word that is the page's own, that a few pages have, or that all have.
#[test]
fn no_layout_loses_a_word() {
    const BLOCKS: [&str; 12] = [
        "<p>W</p>",
        "<h1>W</h1>",
        "<div><a href=p1.html>W</a></div>",
        "<nav><a href=p2.html>W</a></nav>",
        "<footer>W</footer>",
        "<header>W</header>",
        "<aside><h2>W</h2></aside>",
        "<hr>© W",
        "<table><tr><td>W<td><a href=x>→</a></table>",
        "<div class=pager>W</div>",
        "<article>W</article>",
        "<main>W</main>",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..6 {
        let pages = random.usize(2..9);
        let layout: Vec<_> = (0..10).map(|_| (BLOCKS[random.usize(..12)], [1, 2, pages][random.usize(..3)])).collect();
        let number = |page: usize, slot: usize| 100 + slot * 10 + page / layout[slot].1;
        let block = |page, slot: usize| layout[slot].0.replace('W', &format!(" {} ", word(number(page, slot))));
        let site = site(pages, |page| (0..10).map(|slot| block(page, slot)).collect::<String>() + "<p>OWN");
        for (slot, &(block, sharing)) in layout.iter().enumerate() {
            let total = site.search(&word(number(0, slot)))["total"].as_u64().unwrap() as usize;
            let least = if sharing * 2 <= pages || block.starts_with("<main") { sharing } else { 1 };
            assert!(total >= least, "{block} on {sharing} of {pages} pages finds {total}: {layout:?}");
        }
    }
}
