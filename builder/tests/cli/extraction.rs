//! What is read from a page, and which pages are left out.

use crate::support::{FILLER, Site, titled};

fn encoded(encoding: &'static encoding_rs::Encoding, html: &str) -> Vec<u8> {
    encoding.encode(html).0.into()
}

#[test]
fn the_encoding_is_the_boms_or_the_metas() {
    let utf16 = [0xFEFF].into_iter().chain("<meta charset=koi8-r>блокнот".encode_utf16()).flat_map(u16::to_le_bytes);
    let late = format!("<!--{}--><meta charset=koi8-r>самовар", " ".repeat(40_000));
    let site = Site::of([
        (
            "a",
            encoded(
                encoding_rs::GBK,
                r#"<meta http-equiv="Content-Type" content="text/html; charset=GB2312">茶叶出口"#,
            ),
        ),
        ("b", encoded(encoding_rs::BIG5, "<meta charset=big5>圖書館")),
        ("c", encoded(encoding_rs::KOI8_R, &late)),
        ("D.HTM", utf16.collect()),
        ("e", "<meta charset=utf-16>naïve".into()),
    ]);
    assert_eq!(
        ["出口", "图书", "самовар", "блокнот", "naive"].map(|query| site.find(query)),
        ["a", "b", "c", "D.HTM", "e"]
    );
}

#[test]
fn blocks_part_words_and_inline_tags_do_not() {
    let site = Site::of([(
        "a",
        "<table><tr><td>left</td><td>right</td></tr></table><p><b>W</b>om<wbr>bat hy&shy;phen one<br>two H<sub>2</sub>O
         claim<sup><a href=#n>7</a></sup> <ruby>漢<rp>(</rp><rt>kan</rt><rp>)</rp>字<rt>ji</rt></ruby>",
    )]);
    assert_eq!(
        site.excerpt("left wombat"),
        "<mark>left</mark> right <mark>Wombat</mark> hyphen one two H2O claim 7 漢字"
    );
    assert_eq!(site.find("kan"), "");
}

#[test]
fn the_main_content_is_found_without_selectors() {
    let furniture = "<header><a href=/>brand</a></header><nav>menu</nav><aside>advert</aside><footer>imprint</footer>";
    let site = Site::of([
        (
            "a",
            format!(
                "{furniture}<div>stray</div><main><p>heron</p><aside>note</aside><nav>contents</nav><button>copy</button></main>"
            ),
        ),
        (
            "b",
            format!(
                "{furniture}<article><header>byline</header><p>stork</p></article><div role=navigation>crumbs</div>"
            ),
        ),
        ("c", "<header><h2>Cranes</h2><p>slogan</p></header><div role=tabpanel hidden>panel</div>".into()),
    ]);
    assert_eq!(
        ["heron", "note", "byline", "stork", "cranes", "panel"].map(|query| site.find(query)),
        ["a", "a", "b", "b", "c", "c"]
    );
    for word in ["brand", "menu", "advert", "imprint", "stray", "contents", "copy", "crumbs", "slogan"] {
        assert_eq!(site.find(word), "", "{word}");
    }
}

#[test]
fn unmarked_blocks_that_repeat_are_dropped() {
    let page = |n: usize| {
        let side = if n < 4 {
            "<ul><li><a href=x>lichens</a><li><a href=y>mosses</a><li><a href=z>ferns</a></ul>"
        } else {
            ""
        };
        let pager = format!(
            "<table><tr><td><a href=p{n}.html>Back</a><td><a href=p0.html>Onward</a><tr><td>neighbour{n}</table>"
        );
        let body = format!("<p>Own words {n}.<div class=tip>Standard tip</div><p>More words {n}.<p>Shared closing.");
        (
            format!("p{n}"),
            format!("<div class=top><a href=p0.html>Harbour</a></div>{side}{body}{pager}<div class=end>© Acme</div>"),
        )
    };
    let site = Site::of((0..20).map(page));
    for word in ["harbour", "mosses", "onward", "neighbour3", "acme"] {
        assert_eq!(site.find(word), "", "{word}");
    }
    for words in ["standard tip", "shared closing"] {
        assert_eq!(site.search(words)["total"], 20, "{words}");
    }
}

#[test]
fn old_layouts_lose_their_furniture_even_on_two_pages() {
    for frame in [
        "<table><tr><td>Welcome<br><a href=p0.html>Acme</a></td><td>OWN</td></tr><tr><td>Acme widgets</td></tr></table>",
        "<p>OWN<hr><p>Acme widgets",
        "<p>OWN<p>Copyright Acme, OWN",
        "<p>OWN<div class=footer>Acme, updated OWN</div>",
    ] {
        for pages in [2, 10] {
            let site = Site::of((0..pages).map(|n| (format!("p{n}"), frame.replace("OWN", &format!("own words {n}")))));
            assert_eq!((site.find("acme").as_str(), &site.search("words")["total"]), ("", &pages.into()), "{frame}");
        }
    }
}

#[test]
fn a_pages_own_text_is_kept_wherever_it_stands() {
    let site = Site::of([(
        "errors/404",
        "<main></main><header><h1>Post</h1><p>standfirst</header><aside class=note>hint</aside><p>Einstein<sup>1</sup> wrote",
    )]);
    assert_eq!(["standfirst", "hint", "einstein "].map(|query| site.find(query)), ["errors/404"; 3]);
}

#[test]
fn a_hit_links_to_its_section() {
    let body = format!(
        "<p>{FILLER}<h2 id=a>Own id<a href=#a>¶</a></h2><p>heron<section id='b c'><h2>Wrapped</h2><p>stork</section>
         <a name=d></a><h3>Named</h3><dl><dt id=e>crane()<dd>tall</dl><p>egret<p>{}<h2 id=f><a href=/p#f>Late</a></h2><p>ibis<h3>No id</h3><p>rail",
        FILLER.repeat(300)
    );
    let site = Site::of([("p", titled("Wading birds", &body))]);
    let place = |query| {
        let hit = &site.search(query)["hits"][0];
        format!("{} {}", hit["url"].as_str().unwrap(), hit["section"].as_str().unwrap_or("-"))
    };
    assert_eq!(place("heron"), "/p.html#a Own id");
    assert_eq!(place("stork"), "/p.html#b%20c Wrapped");
    assert_eq!(place("tall"), "/p.html#e crane()");
    assert_eq!(place("egret"), "/p.html#d Named");
    assert_eq!(place("ibis"), "/p.html#f Late");
    assert_eq!(place("rail"), "/p.html#f No id");
    assert_eq!(place("wading birds"), "/p.html -");
}

#[test]
fn every_word_of_a_long_paragraph_gets_an_excerpt_with_it() {
    let words: Vec<String> = (0..900).map(crate::support::word).collect();
    let site = Site::of([("a", words.join(" "))]);
    for at in (245..262).chain([0, 510, 898]) {
        let excerpt = site.excerpt(&format!("\"{} {}\"", words[at], words[at + 1]));
        assert!(
            excerpt.contains(&format!("<mark>{}</mark> <mark>{}</mark>", words[at], words[at + 1])),
            "{at}: {excerpt}"
        );
        assert!((120..300).contains(&excerpt.len()), "{at}: {excerpt}");
    }
}

#[test]
fn duplicates_aliases_and_redirects_are_collapsed() {
    let site = Site::of([
        ("a", "bees <a href=b.html>x</a>"),
        ("copy/of/a", "bees <a href=b.html>x</a>"),
        (
            "b",
            "<link rel=canonical href=https://example.org/b.html><noscript><meta http-equiv=refresh content='0; url=nojs.html'></noscript>bees and honey",
        ),
        ("print", "<link rel=canonical href=https://example.org/b.html>bees and honey for printing"),
        ("old", "<meta http-equiv=Refresh content=\"0;URL='b.html'\">bees have moved"),
        ("live", "<meta http-equiv=refresh content=30>bees live <a href=old.html>apiary</a>"),
    ]);
    assert_eq!(site.find_set("bees"), "a b live");
    assert_eq!(site.find_set("apiary"), "b live");
}

#[test]
fn a_page_that_only_redirects_by_script_is_left_out() {
    let article = crate::support::FILLER.repeat(10);
    let site = Site::of([
        ("new", "bees <a href=plain.html>apiary</a>".into()),
        ("plain", "<script>window.location.href = 'new.html' + location.hash</script>old bees".into()),
        (
            "told",
            "<script>if (1) { location.replace(to) }</script>Redirecting bees to <a href=new.html>here</a>".into(),
        ),
        ("framed", "<script>if (top != self) top.location = self.location</script>framed bees".into()),
        ("button", "<script>go.onclick = () => { location.href = 'new.html' }</script>button bees".into()),
        ("variable", "<script>var location = 'hive'; map.location = 'field'</script>Redirected bees".into()),
        ("long", format!("<script>if (old) location.replace('new.html')</script>Redirecting bees. {article}")),
    ]);
    assert_eq!(site.find_set("bees"), "button framed long new variable");
}

#[test]
fn a_template_that_names_the_home_page_as_canonical_loses_no_page() {
    let page = |name: &'static str| (name, format!("<link rel=canonical href=/>{}", titled(name, "bees")));
    assert_eq!(Site::of(["index", "a", "b"].map(page)).find_set("bees"), "a b index");
}

#[test]
fn owners_attributes_overrule() {
    for vendor in ["findling", "pagefind"] {
        let site = Site::of([
            (
                "a",
                format!(
                    "<main>stray<div data-{vendor}-body>kiln one <span data-{vendor}-ignore>aside</span></div></main>"
                ),
            ),
            ("b", format!("<div data-{vendor}-body><span data-{vendor}-weight=5>kiln</span> two and some more</div>")),
            ("c", "<main>kiln three</main>".into()),
        ]);
        assert_eq!([site.find("kiln"), site.find("stray"), site.find("aside")], ["b a", "", ""]);
    }
}

#[test]
fn a_missing_or_shared_title_gives_way_to_the_heading() {
    let page = |name: &'static str| (name, format!("<title>My site</title><h1>About {name}</h1>"));
    let site = Site::of(["herons", "storks", "cranes"].map(page).into_iter().chain([("bare", "egret".into())]));
    assert_eq!(site.search("storks")["hits"][0]["title"], "About storks");
    assert_eq!(site.search("egret")["hits"][0]["title"], "bare.html");
}

#[test]
fn xhtml_is_read_as_xml() {
    let page = |encoding: &str| {
        format!(
            r#"<?xml version="1.0" encoding='{encoding}'?><html xmlns="http://www.w3.org/1999/xhtml"><head><title/>
            <script src="a.js"/><style /><script><![CDATA[ "</script>secret" ]]></script></head><body><!-- <![CDATA[ secret -->
            <textarea/><iframe title="a > b"
            /><template/><div data-findling-ignore=""/><p>чай<br/><![CDATA[<b/> &amp; milk]]></p></body></html>"#
        )
    };
    let koi8 = |text: &str| encoding_rs::KOI8_R.encode(text).0.into_owned();
    let utf16 = format!("\u{FEFF}{}", page("UTF-16")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [page("UTF-8").into_bytes(), koi8(&page("KOI8-R")), utf16] {
        let site = Site::of([("a.xhtml", bytes)]);
        assert_eq!(site.excerpt("чай"), "<mark>чай</mark> &lt;b/&gt; &amp;amp; milk");
        assert_eq!(site.find("secret"), "");
    }
    let declaration = "<?xml version='1.0' encoding='koi8-r'?>";
    let site = Site::of([
        ("a", koi8(&format!("{declaration}<p>чай один<script/>secret"))),
        ("b", format!("{declaration}<meta charset=utf-8><p>чай два").into()),
    ]);
    assert_eq!((site.find_set("чай"), site.find("secret")), ("a b".into(), "".into()));
}

#[test]
fn a_link_finds_its_file_in_either_normal_form() {
    for (in_link, in_name) in [("\u{E9}", "e\u{301}"), ("e\u{301}", "\u{E9}")] {
        let site = Site::of([
            (
                "index".into(),
                format!("<p>See the <a href=caf{in_link}.html>bistro</a> and <a href=th{in_link}.txt>more</a>"),
            ),
            (format!("caf{in_name}"), format!("<p>Coffee, and this page's <a href=raw/caf{in_link}.txt>source</a>")),
            (format!("th{in_name}.txt"), "samovar".into()),
            (format!("raw/caf{in_name}.txt"), "secret".into()),
        ]);
        assert_eq!(["bistro", "samovar", "secret"].map(|word| site.search(word)["total"].clone()), [2, 1, 0]);
    }
}
