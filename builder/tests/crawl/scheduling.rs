//! Order, one URL for each page, and traps.

use crate::server::{Reply, Server, page};
use crate::{Work, has};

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
    Work::new().crawl(&[&site.url("/"), "--per-host", "1"]);
    assert_eq!(site.take_paths(), ["/", "/~a", "/q?a=1&b=%D1%8F"]);
}

fn last_number(path: &str) -> i32 {
    path.rsplit(['/', '=']).next().unwrap().parse().unwrap_or(0)
}

fn month(path: &str) -> Reply {
    const NAMES: [&str; 12] = ["янв", "фев", "мар", "апр", "май", "июн", "июл", "авг", "сен", "окт", "ноя", "дек"];
    let parts: Vec<usize> = path.split('/').filter_map(|part| part.parse().ok()).collect();
    let (year, month) = (parts[0], parts[1]);
    let near = [year * 12 + month - 2, year * 12 + month].map(|at| format!("/{}/{}", at / 12, at % 12 + 1)).join(" ");
    let days: String = (1..29).map(|day| format!(" /{year}/{month}/{day}")).collect();
    page(&format!("{} {year}: no events", NAMES[month - 1]), &(near + &days))
}

#[test]
fn traps_are_cut_off() {
    type Trap = fn(&str) -> Reply;
    let traps: [(&str, Trap); 5] = [
        ("/loop/", |path| page(path, "loop/")),
        ("/a/", |_| page("Not found", "a/ b/ c/")),
        ("/2024/5", month),
        ("/list?page=1", |path| {
            page(&format!("Page {} is empty", last_number(path)), &format!("?page={}", last_number(path) + 1))
        }),
        ("/n/1", |path| page("Nothing", &(last_number(path) + 1).to_string())),
    ];
    for (start, trap) in traps {
        let (site, work) = (Server::new(move |request| trap(&request.path)), Work::new());
        site.set("/", page("", start));
        work.crawl(&[&site.url("/"), "--max-pages", "200"]);
        let requests = site.take_paths().len();
        assert!(requests <= 60, "{start}: {requests}");
        has(&work.expect(0, &["status", "--store", "store"]), "a trap");
        work.crawl(&[]);
        assert!(site.take_paths().is_empty(), "{start} stays cut off");
    }
}

#[test]
fn long_series_of_real_pages_are_no_traps() {
    let site = Server::new(|request| {
        let (series, number) = (request.path.trim_end_matches(char::is_numeric), last_number(&request.path));
        let next = if number < 60 { format!("{series}{}", number + 1) } else { String::new() };
        match series {
            "/chapter/" => page(&format!("Chapter {number}"), &next),
            "/list?page=" => page("Posts", &format!("{next} /post/{number}")),
            "/calendar/" => page(&"talk ".repeat(number as usize), &next),
            _ => page("A post", ""),
        }
    });
    site.set("/", page("", "/chapter/1 /list?page=1 /calendar/1"));
    has(&Work::new().crawl(&[&site.url("/")]), "241 fetched");
}
