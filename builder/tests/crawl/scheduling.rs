//! Order, and the URLs that are fetched.

use crate::Work;
use crate::server::{Server, page, reply};

#[test]
fn pages_come_in_the_chosen_order() {
    let site = Server::linking("/a /b /c /d");
    site.set("/a", page("", "/e /d"));
    for (order, expected) in
        [("breadth-first", "//a/b/c/d/e"), ("depth-first", "//a/e/b/c/d"), ("priority", "//a/d/b/c/e")]
    {
        Work::new().crawl(&[&site.url("/"), "--per-host", "1", "--order", order]);
        assert_eq!(site.take_paths().concat(), expected, "{order}");
    }
}

#[test]
fn one_page_has_one_url() {
    let site = Server::linking(
        "/~a /%7Ea#top /x/../~a? /~a?utm_source=b&amp;fbclid=c /~a;jsessionid=1 /q?a=1&amp;b=%d1%8f /q?b=я&a=1&PHPSESSID=2",
    );
    Work::new().crawl(&[&site.url("/"), "--per-host", "1", "--order", "breadth-first"]);
    assert_eq!(site.take_paths(), ["/", "/~a", "/q?a=1&b=%D1%8F"]);
}

#[test]
fn a_url_is_checked_and_fetched_as_it_was_written() {
    let site =
        Server::linking("/w?title=Tea&amp;action=edit /index.php?title=Tea&amp;a=1 /index.php?b=1&amp;title=Tea");
    let rules = "User-agent: *\nDisallow: /*&action=edit\nDisallow: /index.php\nAllow: /index.php?title=";
    site.set("/robots.txt", reply("text/plain", rules));
    let work = Work::new();
    for _ in 0..2 {
        work.crawl(&[&site.url("/"), "--per-host", "1", "--revisit", "all"]);
        assert_eq!(site.take_paths(), ["/", "/index.php?title=Tea&a=1"]);
    }
}

#[test]
fn a_sitemap_may_lie_on_another_origin_and_hold_a_bare_ampersand() {
    let (site, elsewhere, work) = (Server::linking(""), Server::linking(""), Work::new());
    site.set("/robots.txt", reply("text/plain", format!("Sitemap: {}", elsewhere.url("/map.xml"))));
    let entries = [site.url("/a?b=1&c=2"), site.url("/d?e=1&amp;f=2"), elsewhere.url("/g")];
    let entries = entries.map(|url| format!("<url><loc>{url}</loc></url>")).concat();
    elsewhere.set("/map.xml", reply("application/xml", format!("<urlset>{entries}</urlset>")));
    work.crawl(&[&site.url("/")]);
    assert_eq!(work.pages(), ["/", "/a?b=1&c=2", "/d?e=1&f=2"]);
    assert_eq!(elsewhere.take_paths(), ["/map.xml"]);
}
