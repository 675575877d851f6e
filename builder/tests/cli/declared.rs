//! The fields that pages declare in Open Graph and schema.org, and those of records that menus leave out.

use crate::support::{Site, names};
use serde_json::{Value, json};

fn json_ld(data: Value) -> String {
    format!("<script type=application/ld+json>{data}</script>")
}

fn pages() -> Site {
    let graph = json!({ "@graph": [
        { "@type": "Organization", "name": "Shop", "image": "/shop.png" },
        { "@type": "BlogPosting", "datePublished": "2024-05-01", "author": { "@id": "#me" }, "image": [{ "@id": "#cover" }],
          "description": "unseen" },
        { "@type": "Person", "@id": "#me", "name": "Heron", "email": "heron@example.org" },
        { "@type": "ImageObject", "@id": "#cover", "url": "cover.jpg" },
    ] });
    let product = |name: &str| json!({ "@type": "Product", "name": name, "offers": [{ "price": 5 }] });
    Site::unbuilt([
        ("blog/post", format!("{}<p>alpha", json_ld(graph))),
        ("open-graph", "<meta property=og:url content=https://example.org/x><meta property=og:image content=https://example.org/a.png>
            <meta property=product:price:amount content=1,50><meta property=product:price:currency content=EUR>
            <meta property=article:author content=https://example.org/me><meta property=article:published_time content=04/03/2021><p>bravo".into()),
        ("microdata", "<div itemscope itemtype=https://schema.org/Product><img itemprop=image src=/cup.png><p>charlie
            <p itemprop=offers itemscope><span itemprop=price content=1.234>cheap</span></div>".into()),
        ("list", format!("<meta property=og:image content=/site-logo.png>{}<p>delta", json_ld(json!([product("A"), product("B")])))),
        ("own", format!("{}<p>echo <i data-findling-meta=price>free</i><script type=application/ld+json>{{</script>", json_ld(product("A")))),
    ])
}

#[test]
fn a_page_gets_the_fields_that_it_declares_about_itself() {
    let site = pages();
    site.build(&[]);
    for (query, meta) in [
        ("alpha", json!({ "author": "Heron", "date": "2024-05-01", "image": "cover.jpg" })),
        ("bravo", json!({ "currency": "EUR", "image": "/a.png", "price": "1.50" })),
        ("charlie", json!({ "image": "/cup.png", "price": "1.234" })),
        ("delta", json!({})),
        ("echo", json!({ "price": "free" })),
    ] {
        assert_eq!(site.meta(query), meta, "{query}");
    }
    assert_eq!(names(&site.search_with("", &["--sort", "price", "--limit", "2"])), "microdata open-graph");
    assert_eq!(site.find("unseen"), "");
}

#[test]
fn declared_fields_publish_nothing_that_is_hidden_ignored_or_beside_the_content() {
    let post = |word: &str, author: &str| {
        let style = "<style>.staff { display: none }</style>";
        format!("{style}<main itemscope itemtype=https://schema.org/BlogPosting><p>{word}</p>{author}</main>")
    };
    let site = Site::unbuilt([
        ("a", post("alpha", "<p itemprop=author>Ann<script>s</script><i class=staff>x</i><i class=cut>y</i>")),
        ("b", post("bravo", "<div class=staff><p itemprop=author>Secret</div>")),
        ("c", post("charlie", "<div data-findling-ignore><p itemprop=author>Secret</div>")),
        ("d", post("delta", "<div class=cut><meta itemprop=author content=Secret></div>")),
        ("e", "<main>echo</main><aside itemscope itemtype=/Product><img itemprop=image src=ad.png></aside>".into()),
    ]);
    site.write("findling.toml", "exclude = '.cut'");
    site.build(&[]);
    assert_eq!(site.meta("alpha"), json!({ "author": "Ann" }));
    for query in ["bravo", "charlie", "delta", "echo"] {
        assert_eq!(site.meta(query), json!({}), "{query}");
    }
}

#[test]
fn a_bound_with_many_exponents_is_refused() {
    let site = pages();
    site.build(&[]);
    let bound = format!("price<{}1", "1e".repeat(50_000));
    assert_eq!(site.run(&["search", "site", "bravo", "--filter", &bound]).code, 1);
}

#[test]
fn the_owner_can_hold_a_declared_field_back() {
    let site = pages();
    site.write("findling.toml", "[fields]\nauthor = false\nimage = false\ndate = { sort = false }");
    assert_eq!(site.build(&["--quiet"]).stderr, "");
    assert_eq!(site.meta("alpha"), json!({ "date": "2024-05-01" }));
    site.run(&["search", "site", "alpha", "--sort", "date"]).assert_fails(1, "no page has a sort field");
}

#[test]
fn menus_leave_out_the_technical_fields_of_records_unless_the_owner_names_them() {
    let site = Site::empty();
    let record = |n: u32| {
        let fields = json!({ "url": n.to_string(), "text": "tea", "id": n, "productSku": format!("T-{n}"),
            "picture": format!("{n}.jpg"), "price": n, "acid": "low" });
        format!("{fields}\n")
    };
    site.write("shop.jsonl", String::from_iter((1..4).map(record)));
    let build = || {
        site.succeed(&["build", "shop.jsonl", "--out", "site/findling"]);
        std::fs::read_to_string(site.path("site/findling/findling.js")).unwrap()
    };
    assert!(build().contains(r#"sorts:["acid","price"],numbers:["price"]"#));
    let results =
        site.search_with("", &["--sort", "id:desc", "--filter", "productSku:T-1", "--filter", "productSku:T-2"]);
    assert_eq!((names(&results).as_str(), &results["facets"]), ("2 1", &json!({ "acid": { "low": 2 } })));
    site.write("findling.toml", "[fields]\nid = { sort = true }");
    assert!(build().contains(r#"sorts:["acid","id","price"]"#));
}
