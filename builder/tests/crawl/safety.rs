//! What a crawl must not bring into a bundle, and pages that must not bring the crawl down.

use crate::server::{Server, page, redirect, reply, status};
use crate::shared::{everything, files};
use crate::{Work, has};

#[test]
fn private_text_never_enters_the_bundle_by_any_route() {
    let (public, work) = (Server::linking("/meta /header /banned /404.html /lost /open.txt /open.html"), Work::new());
    let private = Server::new(|request| match request.headers.contains_key("authorization") {
        true => page("<title>zqhiddena</title>zqhiddenb", "/zqhiddenc /zqhiddend"),
        false => status(401),
    });
    let linking = |text: &str| page(&format!("{text} <a href={}>{text}</a>", public.url("/open.html")), "");
    private.set("/zqhiddenc", linking("zqhiddene"));
    private.set("/zqhiddend", redirect(301, &public.url("/open.html")));
    public.set("/robots.txt", reply("text/plain", "User-agent: *\nDisallow: /banned # zqhiddenf"));
    public.set("/meta", linking("<meta name=robots content=noindex>zqhiddeng"));
    public.set("/header", linking("zqhiddenh").header("X-Robots-Tag", "noindex"));
    public.set("/banned", linking("zqhiddeni"));
    public.set("/404.html", linking("zqhiddenj"));
    public.set("/lost", status(404));
    public.set("/open.txt", reply("text/plain", "zqhiddenk"));
    let open = "visible <script>zqhiddenl</script><!-- zqhiddenm --><i data-findling-ignore>zqhiddenn</i>";
    public.set("/open.html", page(open, "http://zqhiddeno:zqhiddenp@example.org/").header("Set-Cookie", "a=zqhiddenq"));

    let (seed, other) = (private.url("/").replace("//", "//zqhiddenr:zqhiddens@"), public.url("/"));
    let sources = [&seed, &other, "--header", &format!("{} Cookie: id=zqhiddent", private.url(""))];
    work.crawl(&sources);
    work.expect(0, &["export", "--store", "store", "all.warc", "--include-private"]);
    for source in [&["store"], &["all.warc"], &[&sources[..], &["--delay", "0"]].concat()[..]] {
        has(&work.expect(0, &[&["build"], source].concat()), "fetched with credentials");
        let everything = everything(&work.path("findling"));
        assert!(everything.contains("visible") && !everything.contains("qhidden"), "{source:?}");
        assert!(!everything.contains(&private.url("/")) && !everything.contains(work.path("").to_str().unwrap()));
    }

    work.expect(0, &["build", "store", "--publish-private"]);
    let kept = files(&work.path("store")).into_values().chain([std::fs::read(work.path("all.warc")).unwrap()]);
    for text in kept.map(|bytes| String::from_utf8_lossy(&bytes).into()).chain([everything(&work.path("findling"))]) {
        // The last is the start of the login in base64.
        assert!(["hiddenr", "hiddens", "hiddent", "enFoaWRkZW5y"].iter().all(|secret| !text.contains(secret)));
    }
    assert_eq!(work.hits("zqhiddenb"), [private.url("/")]);
}

#[test]
fn a_page_past_a_limit_costs_only_itself() {
    let numbered = |count, part: fn(usize) -> String| (0..count).map(part).collect::<String>();
    let nested = |start: &str, tag: &str| format!("{start}{}", tag.repeat(300_000));
    let mut random = fastrand::Rng::with_seed(1);
    let cases = [
        ("/deep", reply("text/html", nested("", "<div>") + &"</p>".repeat(300_000))),
        ("/attributes", reply("text/html", format!("<a {}>", numbered(300_000, |n| format!("a{n} "))))),
        ("/noise", reply("text/html", (0..100_000).map(|_| random.u8(..)).collect::<Vec<_>>())),
        ("/links", reply("text/html", numbered(50_001, |n| format!("<a href=//other.invalid/{n}></a>")))),
        ("/map", reply("text/xml", nested("<urlset>", "<url>"))),
        ("/rss", reply("text/xml", nested("<rss version='2.0'><channel><item><description>", "<item>"))),
        (
            "/atom",
            reply("text/xml", nested("<feed xmlns='http://www.w3.org/2005/Atom'><entry><content type='xhtml'>", "<p>")),
        ),
        (
            "/media",
            reply(
                "text/xml",
                nested("<rss version='2.0' xmlns:m='http://search.yahoo.com/mrss/'><channel><item>", "<m:group>"),
            ),
        ),
    ];
    let (site, work) = (Server::linking(&(cases.each_ref().map(|case| case.0).join(" ") + " /good")), Work::new());
    cases.into_iter().for_each(|(path, reply)| site.set(path, reply));
    has(&work.crawl(&[&site.url("/"), "--quiet"]), "/links: only its first 50000 links were taken");
    has(&work.status(&site.url("/atom")), "nested deeper than the limit of 100");
    let said = work.expect(0, &["build", "store"]);
    ["/deep: elements are nested", "/attributes: a tag has more", "/noise: not valid"]
        .iter()
        .for_each(|part| has(&said, part));
    assert_eq!(work.hits("good"), [site.url("/good")]);
}
