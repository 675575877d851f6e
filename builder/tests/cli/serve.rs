//! `findling serve`

use crate::support::Site;
use serde_json::Value;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(site: &Site, arguments: &[&str]) -> Self {
        let mut process = site
            .command(&[&["serve", "--port", "0"], arguments].concat())
            .env("TMPDIR", site.path(""))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let address =
            lines.find_map(|line| Some(line.split_once("http://")?.1.trim_end_matches('/').to_owned())).unwrap();
        Self { process, address }
    }

    /// Sends the path as it is: an HTTP client would tidy it first.
    fn response(&self, path: &str, headers: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET {path} HTTP/1.0\r\n{headers}\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn send(&self, path: &str, headers: &str) -> (u16, String) {
        let response = self.response(path, headers);
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.send(path, &format!("Host: {}", self.address))
    }

    fn api(&self, parameters: &str) -> Value {
        serde_json::from_str(&self.get(&format!("/api/search?{parameters}")).1).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

#[test]
fn it_serves_several_sources_each_at_its_path() {
    let site = Site::unbuilt([("index", "home tea")]);
    site.write("news/post.html", "news tea");
    site.write("shop.jsonl", r#"{"url":"/cup","title":"tea"}"#);
    site.write("findling.toml", "base_url = '/sub/'\n[[pages]]\nmatch = '/sub/cup'\nboost = 100");
    let server = Server::start(&site, &["site", "news=/blog/", "shop.jsonl"]);
    let answer = server.api("q=tea");
    assert_eq!((&answer["total"], &answer["results"][0]["url"]), (&3.into(), &"/cup".into()));
    assert_eq!([server.get("/blog/post.html"), server.get("/")], [(200, "news tea".into()), (200, "home tea".into())]);
    assert_eq!([server.get("/post.html").0, server.get("/blog/../shop.jsonl").0], [404, 404]);
}

#[test]
fn it_serves_the_site_the_bundle_and_the_api() {
    let site = Site::unbuilt([
        ("index", "home"),
        ("docs/a b", "зелёный чай <i data-findling-filter=kind>leaf</i>"),
        ("c", "чай"),
    ]);
    let server = Server::start(&site, &["site"]);
    assert!(server.address.starts_with("127.0.0.1:") && !site.path("site/findling").exists());
    assert_eq!([server.get("/"), server.get("/c")], [(200, "home".into()), (200, "чай".into())]);
    assert!(server.get("/docs/a%20b.html").1.contains("зелёный") && server.get("/findling/").1.contains("findling"));
    assert!(server.get("/findling/findling.js").1.starts_with("// Findling bundle"));
    for folder in ["/findling", "/docs"] {
        let response = server.response(&format!("{folder}?q=green+tea"), "Host: localhost");
        assert!(response.contains(&format!("location: {folder}/?q=green+tea\r")), "{response}");
    }

    site.build(&[]);
    let (served, printed) = (server.api("q=%D1%87%D0%B0%D0%B9"), site.search("чай"));
    assert_eq!(
        (&served["results"], &served["total"], &served["facets"]),
        (&printed["hits"], &printed["total"], &printed["facets"])
    );
    assert_eq!(server.api("q=%D1%87%D0%B0%D0%B9&offset=1&limit=1")["results"][0], printed["hits"][1]);
    assert_eq!(server.api("q=%D1%87%D0%B0%D0%B9&filter=kind:leaf")["total"], 1);
}

#[test]
fn the_api_gives_similar_pages() {
    let site = Site::unbuilt([("a", "green tea"), ("b", "black tea"), ("c", "bicycle")]);
    let (status, body) = Server::start(&site, &["site"]).get("/api/similar?url=/a.html");
    assert!(status == 400 && body.contains("similar = true"), "{body}");
    site.write("findling.toml", "similar = true");
    let server = Server::start(&site, &["site"]);
    let answer: Value = serde_json::from_str(&server.get("/api/similar?url=/a.html&limit=1").1).unwrap();
    assert_eq!(answer["results"][0]["url"], "/b.html");
    for parameters in ["", "url=/a.html&limit=-1", "url=/d.html"] {
        assert_eq!(server.get(&format!("/api/similar?{parameters}")).0, 400, "{parameters}");
    }
}

#[test]
fn the_api_says_when_a_total_is_an_estimate() {
    let site = Site::empty();
    let record = |n: usize| format!("{{\"url\": \"{n}\", \"text\": \"{}{n}\"}}\n", "tea ".repeat(1 + n % 97 / 96));
    site.write("shop.jsonl", (0..20_000).map(record).collect::<String>());
    assert_eq!(Server::start(&site, &["shop.jsonl"]).api("q=tea")["estimated"], true);
}

#[test]
fn a_bad_request_gets_a_400_with_its_cause() {
    let site = Site::unbuilt([("a", "text")]);
    let server = Server::start(&site, &["site"]);
    let long = format!("q={}", "x".repeat(3000));
    for (parameters, cause) in [
        ("", "q is missing"),
        ("q=a&limit=-1", "limit must be"),
        ("q=a&filter=x", "name:value"),
        ("q=a&filter=x:y", "no page has a filter"),
        ("q=a&sort=date", "no page has a sort"),
        (&long, "2,000"),
    ] {
        let (status, body) = server.get(&format!("/api/search?{parameters}"));
        assert!(status == 400 && body.contains(cause), "{status} {body}");
    }
}

#[test]
fn a_request_past_the_limit_is_refused_and_the_next_is_answered() {
    let site = Site::unbuilt([("a", "text")]);
    let server = Server::start(&site, &["site"]);
    let longest = format!("/api/search?q={}", "%F0%A0%80%80".repeat(2000));
    assert_eq!(server.get(&longest).0, 200);
    let (status, body) = server.get(&format!("{longest}&x={}", "y".repeat(10_000)));
    assert!(status == 414 && body.contains("limit of 32,000 bytes"), "{status} {body}");
    assert_eq!(server.send("/api/search?q=text", "Content-Length: 9000000000").0, 413);
    assert_eq!(server.send("/", &["Accept: */*"; 101].join("\r\n")).0, 431);
    assert_eq!(server.api("q=text&limit=18446744073709551615&sections=18446744073709551615")["total"], 1);
}

#[test]
fn it_serves_nothing_outside_the_site() {
    let site = Site::unbuilt([("a.html", "text"), (".git/config", "secret")]);
    site.write("secret.txt", "secret");
    #[cfg(unix)]
    std::os::unix::fs::symlink(site.path("secret.txt"), site.path("site/link.txt")).unwrap();
    let server = Server::start(&site, &["site"]);
    let absolute = format!("/{}", site.path("secret.txt").display());
    for path in [
        "/../secret.txt",
        "/%2e%2e%2fsecret.txt",
        "/findling/../secret.txt",
        "/.git/config",
        "/%2egit/config",
        "/link.txt",
        &absolute,
    ] {
        assert_eq!(server.get(path).0, 404, "{path}");
    }
    assert_eq!(server.send("/a.html", "Host: rebound.example").0, 403);
}

#[test]
fn a_port_in_use_is_named() {
    let site = Site::unbuilt([("a", "text")]);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    site.run(&["serve", "site", "--port", &port]).assert_fails(1, &format!("cannot listen on port {port}"));
}

#[test]
fn watch_rebuilds_on_change() {
    let site = Site::unbuilt([("a", "heron")]);
    let server = Server::start(&site, &["site", "--watch"]);
    for (page, word) in [("site/new/b.html", "stork"), ("site/a.html", "crane")] {
        site.write(page, word);
        let is_found = || {
            std::thread::sleep(std::time::Duration::from_millis(50));
            server.api(&format!("q={word}"))["total"] == 1
        };
        assert!((0..600).any(|_| is_found()), "{word}");
    }
    assert_eq!(server.api("q=heron")["total"], 0);
}
