//! Keeping a store up to date.

use crate::server::{Server, page, redirect, reply, status};
use crate::{Work, has};

#[test]
fn revisits_are_conditional() {
    const DATE: &str = "Wed, 01 Jan 2020 00:00:00 GMT";
    let site = Server::new(|request| {
        let sent = |name: &str, value: &str| request.headers.get(name).is_some_and(|sent| sent == value);
        match request.path.as_str() {
            _ if sent("if-none-match", "\"v1\"") || sent("if-modified-since", DATE) => status(304),
            "/" => page("Home", "/dated /edited").header("ETag", "\"v1\""),
            _ => page("Sencha", "").header("Last-Modified", DATE),
        }
    });
    let work = Work::new();
    work.crawl(&[&site.url("/")]);
    has(&work.crawl(&[]), "0 fetched, 0 unchanged");
    site.set("/edited", page("Matcha", "/dated"));
    has(&work.crawl(&["--revisit", "all"]), "1 fetched, 2 unchanged");
    work.expect(0, &["build", "store"]);
    assert_eq!([work.hits("sencha"), work.hits("matcha")], [[site.url("/dated")], [site.url("/edited")]]);
}

#[test]
fn each_page_is_revisited_at_its_own_rate() {
    let (site, work) = (Server::linking("/calm /busy /hub"), Work::new());
    let mut paths = Vec::new();
    for round in 0..16 {
        site.set("/busy", page(&format!("Edition {round}"), ""));
        site.set("/hub", page("News", &format!("/story{round}")));
        work.crawl(&[&site.url("/")]);
        paths.extend(site.take_paths());
        work.let_hours_pass(5);
    }
    let [calm, busy, hub] = ["/calm", "/busy", "/hub"].map(|path| paths.iter().filter(|asked| *asked == path).count());
    assert!(1 < calm && calm * 3 < busy && busy < hub, "{calm} {busy} {hub}");
}

#[test]
fn gone_and_banned_pages_leave_and_failed_ones_stay() {
    let others: String = (0..8).map(|number| format!(" /other{number}")).collect();
    let site = Server::linking(&format!("/404 /410 /banned /500 /403 /notice /moved /noindex{others}"));
    let work = Work::new();
    work.crawl(&[&site.url("/")]);
    site.set("/robots.txt", status(503));
    work.failing_crawl(&["--revisit", "all"]);
    assert_eq!(work.pages().len(), 17);

    site.set("/robots.txt", status(404));
    [404, 410, 500, 403].into_iter().for_each(|code| site.set(&format!("/{code}"), status(code)));
    site.set("/notice", redirect(302, "/"));
    site.set("/moved", redirect(301, "/"));
    site.set("/noindex", page("", "").header("X-Robots-Tag", "none"));
    work.crawl(&["--revisit", "all"]);
    assert_eq!((&work.pages()[..3], work.pages().len()), (&["/", "/500", "/banned"].map(String::from)[..], 11));

    site.set("/robots.txt", reply("text/plain", "User-agent: *\nDisallow: /banned"));
    has(&work.crawl(&[]), "1 removed");
    has(&work.expect(0, &["build", "store"]), "forbidden by robots.txt");
    site.set("/robots.txt", status(404));
    work.crawl(&[]);
    assert!(work.pages().contains(&"/banned".into()));
}
