//! What is read from a page, and which pages are left out.

use crate::support::{FILLER, Site, titled, word};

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
        "<mark>left</mark> · right · <mark>Wombat</mark> hyphen one two H2O claim 7 漢字"
    );
    assert_eq!(site.excerpt("kan"), "<mark>kan</mark> ji");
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
         <a name=d></a><h3>Named</h3><dl><dt id=e>crane()<dd>tall</dl><p>egret<p>{}<h2 id=f><a href=/p.html#f>Late</a></h2><p>ibis<h3>No id</h3><p>rail",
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
    let words: Vec<String> = (0..900).map(word).collect();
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
fn the_logos_heading_is_no_title() {
    for logo in ["<header><h1><a href=/>Birds</a></h1></header>", "<div><h1>Birds</h1><h2>Since 1990</h2></div>"] {
        let page = |name: &'static str| (name, format!("<title>Birds</title>{logo}<h2>About {name}</h2><p>{FILLER}"));
        let site = Site::of(["herons", "storks", "cranes"].map(page));
        assert_eq!(site.search("storks")["hits"][0]["title"], "About storks");
    }
}

#[test]
fn a_title_loses_the_sites_name_and_nothing_of_its_own() {
    let shop = |title: &'static str, heading: &'static str| {
        let page = |n: usize| {
            let [title, heading] = [title, heading].map(|line| line.replace("NAME", &word(n)));
            (word(n), format!("<title>{title}</title><h1>{heading}</h1>"))
        };
        Site::of((0..6).map(page)).search(&word(1))["hits"][0]["title"].as_str().unwrap().replace(&word(1), "NAME")
    };
    assert_eq!(shop("NAME - loose leaf | Shop", "NAME - loose leaf"), "NAME - loose leaf");
    assert_eq!(shop("NAME - 100 g | Shop", "NAME"), "NAME - 100 g");
    assert_eq!(shop("NAME - Shop - fine teas", "Shop - fine teas"), "NAME");
}

#[test]
fn an_id_leads_to_the_first_element_that_has_it() {
    let site = Site::of([(
        "a",
        "<h1>Animals</h1><div><a id=table /><p>Figures</p></div> <div><h2><a id=zebra />Zebra</h2><p>stripes</div>
         <h2 id=okapi>Okapi</h2><h3 id=zebra>Kin</h3><p>giraffes",
    )]);
    assert_eq!(
        ["stripes", "giraffes"].map(|word| site.search(word)["hits"][0]["url"].clone()),
        ["/a.html#zebra", "/a.html#okapi"]
    );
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
