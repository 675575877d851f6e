//! Redirects, sitemaps, feeds, encodings and bad responses.

use crate::server::{Ending, Server, gzip, page, redirect, reply, status};
use crate::{Work, has};
use encoding_rs::Encoding;

#[test]
fn redirects_are_followed_and_loops_end() {
    let (site, work) = (Server::new(|request| redirect(302, &format!("{}x", request.path))), Work::new());
    site.set("/", page("", "/old /ping /self /x /refresh /tagged"));
    site.set("/old", redirect(301, "new#top"));
    site.set("/ping", redirect(302, "/pong"));
    site.set("/pong", redirect(302, "/ping"));
    site.set("/self", redirect(302, "/self"));
    site.set("/refresh", page("<meta http-equiv=refresh content='0; URL=/fresh'>", ""));
    site.set("/tagged", redirect(302, "/tagged?utm_source=a"));
    ["/new", "/fresh", "/tagged?utm_source=a"].into_iter().for_each(|path| site.set(path, page(path, "")));
    work.crawl(&[&site.url("/")]);
    assert_eq!(work.pages(), ["/", "/fresh", "/new", "/refresh", "/tagged"]);
    let overview = work.expect(0, &["status", "--store", "store"]);
    for error in ["/pong: redirects in a loop", "/self: redirects in a loop", "more than 10 redirects"] {
        has(&overview, error);
    }
}

#[test]
fn sitemaps_and_feeds_lead_to_pages() {
    let (site, other, work) = (Server::linking(""), Server::linking(""), Work::new());
    let locs = |tag: &str, paths: &[&str]| -> String {
        paths
            .iter()
            .map(|path| format!("<{tag}><loc>\n{}</loc><lastmod>2020</lastmod></{tag}>", site.url(path)))
            .collect()
    };
    site.set(
        "/robots.txt",
        reply("text/plain", format!("Sitemap: {}\nSitemap: {}", site.url("/index"), other.url("/map"))),
    );
    let index = format!("\u{FEFF}<sitemapindex>{}</sitemapindex>", locs("sitemap", &["/a.xml.gz", "/b.txt", "/index"]));
    site.set("/index", reply("text/xml", index));
    let urls =
        format!("<?xml version='1.0'?><urlset xmlns='x'>{}</urlset>", locs("url", &["/d/zip?a=1&amp;b=2", "/out"]));
    site.set("/a.xml.gz", reply("application/gzip", gzip(urls.as_bytes())));
    site.set("/b.txt", reply("text/plain", site.url("/d/text\r\n")));
    let feeds = "<link rel=alternate type=application/rss+xml href=/rss><link rel=alternate type=application/atom+xml href=/atom>";
    site.set("/d/", page(feeds, ""));
    let rss = format!("<rss version='2.0'><channel><item><link>{}</link></item></channel></rss>", site.url("/d/rss"));
    site.set("/rss", reply("application/rss+xml", rss));
    site.set(
        "/atom",
        reply("text/html", "<feed xmlns='http://www.w3.org/2005/Atom'><entry><link href='/d/atom'/></entry></feed>"),
    );
    work.crawl(&[&site.url("/d/")]);
    assert_eq!(work.pages(), ["/d/", "/d/atom", "/d/rss", "/d/text", "/d/zip?a=1&b=2"]);
    assert_eq!(other.take_paths(), ["/map"]);

    let work = Work::new();
    site.set("/robots.txt", status(404));
    site.set("/e/sitemap.xml", reply("text/xml", format!("<urlset>{}</urlset>", locs("url", &["/e/unlinked"]))));
    work.crawl(&[&site.url("/e/")]);
    assert_eq!(work.pages(), ["/e/", "/e/unlinked"]);
}

#[test]
fn pages_and_their_links_are_read_in_their_own_encoding() {
    let (site, work) = (Server::linking("/0 /1 /2 /3 /4 /utf16 /gzip"), Work::new());
    let cases =
        [("gb2312", "绿茶"), ("gbk", "龙井"), ("big5", "烏龍"), ("windows-1251", "самовар"), ("koi8-r", "заварка")];
    let mut expected = Vec::new();
    for (number, (label, word)) in cases.into_iter().enumerate() {
        let encode = |text: &str| Encoding::for_label(label.as_bytes()).unwrap().encode(text).0.into_owned();
        let (media_type, meta) = match number % 3 {
            0 => (format!("text/html; charset=\"{label}\""), "<meta charset=utf-8>".into()),
            1 => ("text/html".into(), format!("<meta charset={label}>")),
            _ => ("text/html".into(), format!("<meta http-equiv=Content-Type content='text/html; charset={label}'>")),
        };
        site.set(
            &format!("/{number}"),
            reply(&media_type, encode(&format!("{meta}<p>{word}</p><a href='/{word}?q={word}'></a>"))),
        );
        let escape = |bytes: &[u8]| percent_encoding::percent_encode(bytes, percent_encoding::CONTROLS).to_string();
        expected.push(format!("/{}?q={}", escape(word.as_bytes()), escape(&encode(word))));
    }
    let utf16: Vec<u8> = "\u{FEFF}<a href=/wide>x</a>".encode_utf16().flat_map(u16::to_le_bytes).collect();
    site.set("/utf16", reply("text/html; charset=gbk", utf16));
    site.set(
        "/gzip",
        reply("text/html", gzip(b"<base href=/b/><frame src=packed>")).header("Content-Encoding", "gzip"),
    );
    work.crawl(&[&site.url("/")]);
    let pages = work.pages();
    expected
        .into_iter()
        .chain(["/wide".into(), "/b/packed".into()])
        .for_each(|path| assert!(pages.contains(&path), "{path} in {pages:?}"));
    work.expect(0, &["build", "store"]);
    cases
        .iter()
        .enumerate()
        .for_each(|(number, (_, word))| assert_eq!(work.hits(word), [site.url(&format!("/{number}"))]));
}

#[test]
fn a_bad_response_costs_only_its_page() {
    let bomb = gzip(&[b' '; 1 << 20]).repeat(100);
    let mut whole = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..60).for_each(|_| std::io::Write::write_all(&mut whole, &[b' '; 1 << 20]).unwrap());
    let cases = [
        ("/endless", page("", "").ending(Ending::Endless), "larger than the limit of 50 MB"),
        ("/huge", page("", "").header("Content-Length", "9000000000").ending(Ending::Endless), "larger than"),
        ("/bomb", reply("text/html", whole.finish().unwrap()).header("Content-Encoding", "gzip"), "larger than"),
        ("/bomb.xml.gz", reply("application/gzip", bomb), "larger than"),
        ("/garbage", page("", "").header("Content-Encoding", "gzip"), "failed"),
        ("/cut", page("", "").ending(Ending::CutOff), "failed"),
        ("/film", reply("video/mp4", "").ending(Ending::Endless), "not a web page (video/mp4)"),
    ];
    let site = Server::linking(&(cases.iter().map(|case| case.0).collect::<Vec<_>>().join(" ") + " /good"));
    cases.iter().for_each(|(path, reply, _)| site.set(path, reply.clone()));
    let work = Work::new();
    work.crawl(&[&site.url("/")]);
    assert_eq!(work.pages(), ["/", "/good"]);
    cases.iter().for_each(|(path, _, reason)| has(&work.status(&site.url(path)), reason));
}

#[test]
fn a_crawl_fails_only_when_all_its_seeds_do() {
    let (site, work) = (Server::linking(""), Work::new());
    site.set("/slow", page("", "").ending(Ending::Stalled));
    site.set("/lost", status(404));
    let said = work.failing_crawl(&[&site.url("/slow"), &site.url("/lost"), "--timeout", "2"]);
    assert_eq!(said, format!("error: cannot crawl {}: timed out (all 2 seeds failed)\n", site.url("/slow")));
    has(&work.crawl(&[&site.url("/")]), "/lost: HTTP 404");
}

#[test]
fn links_are_read_as_a_browser_reads_them() {
    let (site, work) = (Server::linking(""), Work::new());
    let html = "<title><a href=/title></title><!-- <a href=/comment> --><script>'</p><a href=/script>'</script>\
        <p title='<a href=/value>'><svg><title/></svg><A class=x HREF='/a?b&amp;c&copy=1' href=/second></a href=/end>\
        <textarea><a href=/text></textarea><a\nhref = /d#e>";
    site.set("/", reply("text/html", html));
    work.crawl(&[&site.url("/")]);
    assert_eq!(work.pages(), ["/", "/a?b&c&copy=1", "/d"]);
}
