//! Pages that a site makes up without end, and real series that look like them.

use crate::outages::word;
use crate::server::{Reply, Server, page};
use crate::{Work, has};

fn last_number(path: &str) -> usize {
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

/// A shop's list that offers every further filter.
fn facets(path: &str) -> Reply {
    let chosen = path.split_once('?').map_or("", |(_, query)| query);
    let offered =
        (0..20).map(|facet| format!("{}=1", word(facet))).filter(|facet| !chosen.split('&').any(|it| it == facet));
    let links: String =
        offered.map(|facet| format!(" ?{chosen}{}{facet}", if chosen.is_empty() { "" } else { "&amp;" })).collect();
    page(&format!("Filters: {chosen}<p>{} teapots", chosen.len() % 7), &links)
}

fn empty_list(path: &str) -> Reply {
    page(&format!("Page {} is empty", last_number(path)), &format!("?page={}", last_number(path) + 1))
}

#[test]
fn traps_are_cut_off() {
    type Trap = fn(&str) -> Reply;
    let traps: [(&str, Trap); 7] = [
        ("/loop/", |path| page(path, "loop/")),
        ("/a/", |_| page("Not found", "a/ b/ c/")),
        ("/x/", |path| {
            page(&format!("You are here: {}", path.replace('/', " › ")), "news/ shop/ help/ team/ jobs/ map/")
        }),
        ("/2024/5", month),
        ("/list?page=1", empty_list),
        ("/n/1", |path| page("Nothing", &(last_number(path) + 1).to_string())),
        ("/shop", facets),
    ];
    for (start, trap) in traps {
        let (site, work) = (Server::new(move |request| trap(&request.path)), Work::new());
        site.set("/", page("", start));
        has(&work.crawl(&[&site.url("/"), "--max-pages", "1000", "--quiet"]), "--follow PATTERN");
        let requests = site.take_paths().len();
        assert!(requests <= 300, "{start}: {requests}");
        has(&work.expect(0, &["status", "--store", "store"]), "a trap");
        work.crawl(&[]);
        assert!(site.take_paths().is_empty(), "{start} stays cut off");
    }
}

#[test]
fn the_owner_can_let_a_series_in() {
    let site = Server::new(
        |request| if last_number(&request.path) < 150 { empty_list(&request.path) } else { page("End", "") },
    );
    let work = Work::new();
    work.crawl(&[&site.url("/")]);
    assert!(work.pages().len() < 100);
    assert_eq!(work.crawl(&["--follow", "page=", "--quiet"]), "");
    assert_eq!(work.pages().len(), 151);
}

#[test]
fn long_series_of_real_pages_are_no_traps() {
    const SERIES: [&str; 6] = ["/chapter/", "/list?page=", "/calendar/", "/parts?page=", "/rates/2024-01-", "/day/"];
    let site = Server::new(|request| {
        let series = request.path.trim_end_matches(char::is_numeric);
        let number: usize = request.path[series.len()..].parse().unwrap();
        let next = if number < 100 { format!("{series}{}", number + 1) } else { String::new() };
        match series {
            "/chapter/" => page(&format!("Chapter {number}"), &next),
            "/list?page=" => page("Posts", &format!("{next} /post/{number}")),
            "/calendar/" => page(&"talk ".repeat(number), &next),
            "/parts?page=" => page(&format!("Page {number}<p>Part {} costs {}", number * 37 + 900, number % 9), &next),
            "/rates/2024-01-" => page(&format!("EUR 1.{:04}", number * 7919 % 10_000), &next),
            "/day/" if (20..60).contains(&number) => page("No posts on this day", &next),
            "/day/" => page(&word(number), &next),
            _ => page("A post", ""),
        }
    });
    site.set("/", page("", &SERIES.map(|series| format!("{series}1")).join(" ")));
    let said = Work::new().crawl(&[&site.url("/")]);
    assert!(said.contains("701 fetched") && !said.contains("warning"), "{said}");
}
