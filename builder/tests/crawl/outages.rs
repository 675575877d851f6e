//! A site's bad night, and the changes that must not be taken for one.

use crate::server::{Reply, Server, page, redirect, reply, status};
use crate::{Work, has};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

pub const PAGES: usize = 12;

/// What a site serves in place of every page.
pub type Fault = fn(&str) -> Reply;

fn html(title: &str, body: &str) -> Reply {
    reply("text/html", format!("<!doctype html><title>{title}</title>{body}"))
}

pub const FAULTS: [(&str, Fault); 10] = [
    ("maintenance", |_| html("Back soon", "<h1>Down for maintenance</h1>")),
    ("noindex", |_| html("Back soon", "<meta name=robots content=noindex><h1>Ведутся работы</h1>")),
    ("login", |path| html("Sign in", &format!("Sign in to see {path}<input type=password>"))),
    ("challenge", |_| html("Just a moment", &format!("Checking your browser. Ray ID: 8a{:x}", fastrand::u64(..)))),
    ("empty", |_| reply("text/html", "")),
    ("404", |_| status(404)),
    ("403", |_| status(403)),
    ("401", |_| status(401)),
    ("redirect", |path| if path.starts_with("/in") { html("Sign in", "Password") } else { redirect(302, "/in") }),
    ("moved", |path| if path.starts_with("/in") { html("Parked", "For sale") } else { redirect(301, "/in") }),
];

/// A word that no other number has.
pub fn word(number: usize) -> String {
    number.to_string().bytes().map(|digit| format!("{}o", b"bdfgklmnpr"[usize::from(digit - b'0')] as char)).collect()
}

pub fn article(number: usize, edition: usize) -> Reply {
    let words: Vec<String> = (0..8).map(|at| word(1000 + edition * 10_000 + number * 8 + at)).collect();
    html(&format!("On {}", word(number)), &format!("<nav><a href=/>Home</a></nav><p>Tea {}", words.join(" ")))
}

pub fn home(name: &str) -> Reply {
    page(&format!("Tea {name}"), &(0..PAGES).map(|number| format!("/p{number} ")).collect::<String>())
}

/// A home page that links to `/p0` and its like.
pub struct Site {
    pub server: Arc<Server>,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    fault: Option<Fault>,
    changed: HashMap<String, Reply>,
}

impl State {
    fn answer(&self, path: &str) -> Reply {
        match (self.fault, self.changed.get(path), path.strip_prefix("/p")) {
            (Some(fault), ..) => fault(path),
            (_, Some(reply), _) => reply.clone(),
            (.., Some(number)) => article(number.parse().unwrap(), 0),
            _ if path == "/" => home("house"),
            _ => status(404),
        }
    }
}

impl Site {
    pub fn new() -> Self {
        let state: Arc<Mutex<State>> = Arc::default();
        let shared = state.clone();
        Self { server: Server::new(move |request| shared.lock().unwrap().answer(&request.path)), state }
    }

    /// Changes what a page is on a good night.
    pub fn set(&self, path: &str, reply: Reply) {
        self.state.lock().unwrap().changed.insert(path.into(), reply);
    }

    pub fn suffer(&self, fault: Option<Fault>) {
        self.state.lock().unwrap().fault = fault;
    }

    fn crawled() -> (Self, Work) {
        let (site, work) = (Self::new(), Work::new());
        work.crawl(&[&site.server.url("/")]);
        (site, work)
    }
}

impl Work {
    /// Runs a crawl whose only site may fail, and returns all that it printed.
    pub fn night(&self, arguments: &[&str]) -> String {
        let output = self.command(&[crate::CRAWL, arguments].concat()).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    /// How many pages with a real text the store would publish.
    fn real_pages(&self) -> usize {
        self.expect(0, &["build", "store"]);
        self.hits("tea").len()
    }
}

#[test]
fn a_bad_night_loses_no_page() {
    for (name, fault) in FAULTS {
        let (site, work) = Site::crawled();
        let pages = work.pages();
        site.suffer(Some(fault));
        // Only the home page is due, so others must be probed.
        work.database().execute("UPDATE visits SET due_at = 0 WHERE url = ?1", [site.server.url("/")]).unwrap();
        has(&work.night(&["--quiet"]), "The stored pages stay until");
        has(&work.night(&["--quiet", "--revisit", "all"]), "The stored pages stay until");
        assert_eq!((work.pages(), work.real_pages()), (pages, PAGES + 1), "{name}");
        let health = work.expect(0, &["status", "--store", "store"]);
        ["13 pages, last good run", "In an outage since", "Held back until"].iter().for_each(|it| has(&health, it));

        site.suffer(None);
        assert_eq!(work.crawl(&["--quiet"]), "", "{name}");
        assert!(!work.expect(0, &["status", "--store", "store"]).contains("outage"), "{name}");
    }
}

#[test]
fn an_outage_is_believed_after_seven_days_or_when_the_owner_says_so() {
    let (site, work) = Site::crawled();
    site.suffer(Some(|_| status(403)));
    for night in 0..=7 {
        work.let_hours_pass(24);
        work.night(&[]);
        assert_eq!(work.pages().len(), if night < 7 { PAGES + 1 } else { 0 }, "night {night}");
    }
    site.suffer(None);
    work.let_hours_pass(24);
    work.crawl(&[]);
    assert_eq!(work.real_pages(), PAGES + 1);

    site.suffer(Some(|path| if path == "/" { page("Tea for sale", "") } else { status(404) }));
    work.night(&["--revisit", "all", "--accept-changes=http://127.0.0.1:1/"]);
    assert_eq!(work.pages().len(), PAGES + 1);
    work.night(&[&format!("--accept-changes={}", site.server.url("/"))]);
    assert_eq!(work.pages(), ["/"]);
}

#[test]
fn a_new_design_and_new_texts_are_no_outage() {
    let (site, work) = Site::crawled();
    (0..PAGES).for_each(|number| site.set(&format!("/p{number}"), article(number, 1)));
    assert_eq!(work.crawl(&["--revisit", "all", "--quiet"]), "");
    assert_eq!((work.real_pages(), work.hits(&word(11_000))), (PAGES + 1, vec![site.server.url("/p0")]));
}

#[test]
fn noindex_on_the_real_pages_counts_at_once_and_they_return() {
    let (site, work) = Site::crawled();
    let serve = |robots: &str| {
        (0..PAGES).for_each(|it| site.set(&format!("/p{it}"), article(it, 0).header("X-Robots-Tag", robots)))
    };
    serve("noindex");
    work.crawl(&["--revisit", "all"]);
    assert_eq!(work.real_pages(), 1);
    serve("all");
    work.crawl(&[]);
    assert_eq!(work.real_pages(), PAGES + 1);
}

#[test]
fn a_page_that_goes_behind_a_login_leaves_with_a_warning() {
    let (site, work) = Site::crawled();
    [401, 403, 451].into_iter().zip(0..).for_each(|(code, it)| site.set(&format!("/p{it}"), status(code)));
    let said = work.crawl(&["--revisit", "all", "--quiet"]);
    assert_eq!((said.matches("no longer public").count(), work.real_pages()), (3, PAGES - 2), "{said}");
}

#[test]
fn a_build_from_a_url_keeps_a_good_bundle() {
    let (site, work) = (Site::new(), Work::new());
    let build = ["build", &site.server.url("/"), "--delay", "0"];
    work.expect(0, &build);
    for (name, fault) in FAULTS {
        site.suffer(Some(fault));
        work.expect(1, &build);
        assert_eq!(work.hits("tea").len(), PAGES + 1, "{name}");
    }
    site.suffer(Some(FAULTS[0].1));
    work.expect(0, &[&build[..], &["--accept-changes"]].concat());
    assert_eq!(work.hits("maintenance").len(), 1);
}
