//! WARC files, in and out.

use crate::server::{Server, gzip, page, redirect, reply};
use crate::shared::pdf;
use crate::{Work, has};

fn record(kind: &str, path: &str, year: u32, block: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: <http://a.test{path}>\r\n\
         WARC-Date: {year}-01-01T00:00:00Z\r\nContent-Length: {}\r\n\r\n",
        block.len()
    );
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

fn response(path: &str, year: u32, head: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    let head = format!("HTTP/1.1 {head}\r\nContent-Type: text/html\r\n\r\n");
    record("response", path, year, &[head.as_bytes(), body.as_ref()].concat())
}

#[test]
fn an_archive_gives_the_newest_public_capture_of_each_page() {
    let packed = gzip(b"<p>tea packed");
    let chunked = [format!("{:x}\r\n", packed.len()).as_bytes(), &packed, b"\r\n0\r\n\r\n"].concat();
    let request =
        |path, header| record("request", path, 2020, format!("GET / HTTP/1.1\r\n{header}\r\n\r\n").as_bytes());
    let records = [
        response("/a", 2021, "200 OK\r\nSet-Cookie: visitor=1", "<p>tea fresh"),
        response("/a", 2020, "200 OK", "<p>secret"),
        response("/a", 2022, "503 Down", "<p>secret"),
        request("/packed", "Cookie: visitor=1"),
        response("/packed", 2020, "200 OK\r\nTransfer-Encoding: chunked\r\nContent-Encoding: gzip", chunked),
        response("/gone", 2020, "200 OK", "<p>secret"),
        response("/gone", 2021, "404 Not Found", "<p>secret"),
        response("/hidden", 2020, "200 OK\r\nX-Robots-Tag: noindex", "<p>secret"),
        response("/spaced", 2020, "200 OK\r\nx-robots-tag : NoIndex ", "<p>secret"),
        response("/robots.txt", 2020, "200 OK\r\nContent-Type: text/plain", "secret"),
        request("/staff", "Authorization: Basic eDp5"),
        response("/staff", 2020, "200 OK", "<p>secret staff"),
        response("/renewed", 2020, "200 OK\r\nSet-Cookie: session=3", "<p>secret renewed"),
        record(
            "request\r\nWARC-Concurrent-To: <urn:x>",
            "/renewed",
            2020,
            b"GET / HTTP/1.1\r\nCookie: session=2\r\n\r\n",
        ),
        request("/member", "Cookie: visitor=1; session=2"),
        response("/member", 2020, "200 OK", "<p>secret member"),
    ];
    let members = records.iter().flat_map(|record| gzip(record)).collect();
    for (name, bytes) in [("a.warc", records.concat()), ("a.warc.gz", members), ("b.warc.gz", gzip(&records.concat()))]
    {
        let work = Work::new();
        work.write(name, bytes);
        let said = work.expect(0, &["build", name]);
        assert!(said.contains("Indexed 2 pages") && !said.contains("warning"), "{said}");
        assert_eq!([work.hits("fresh"), work.hits("packed")], [["http://a.test/a"], ["http://a.test/packed"]]);
        assert!(work.hits("secret").is_empty());
        has(&work.expect(0, &["build", name, "--publish-private"]), "Indexed 5 pages");
    }
}

#[test]
fn a_damaged_record_costs_only_its_page() {
    let [first, middle, last] = ["/a", "/b", "/c"]
        .map(|path| response(path, 2020, "200 OK", format!("<p>{}", format!("tea {path} ").repeat(30))));
    let text = String::from_utf8(middle.clone()).unwrap();
    let plain = [
        text.replace("Length: ", "Length: 9"),
        text.replace("Length: 2", "Length: 1"),
        text.replace("Length: ", "Length: x"),
        text.replace("WARC/1.0", "garbage"),
        text.replace("HTTP/1.1", "????????"),
        text[..text.len() - 50].into(),
    ];
    let member = gzip(&middle);
    let flipped = |at: usize| [&member[..at], &[!member[at]], &member[at + 1..]].concat();
    let packed = [flipped(0), flipped(member.len() / 2), flipped(member.len() - 6), member[..40].into()];
    let plain = plain.map(|middle| ("a.warc", [&first, middle.as_bytes(), &last].concat()));
    let packed = packed.map(|middle| ("a.warc.gz", [gzip(&first), middle, gzip(&last)].concat()));
    let work = Work::new();
    for (case, (name, bytes)) in plain.into_iter().chain(packed).enumerate() {
        work.write(name, bytes);
        let said = work.expect(0, &["build", name]);
        assert!(said.contains("Indexed 2 pages") && said.contains("a damaged WARC record"), "{case}: {said}");
    }
    work.write("a.warc", "no archive");
    has(&work.expect(1, &["build", "a.warc"]), "does not start with WARC/1");
}

#[test]
fn an_export_builds_as_its_store_does() {
    let (site, staff, work) = (Server::linking("/a.pdf /old /ru"), Server::linking(""), Work::new());
    site.set("/a.pdf", reply("application/pdf", pdf(&["Leaves", "Samovar"], "")));
    site.set("/old", redirect(301, "/new"));
    site.set("/ru", reply("text/html; charset=koi8-r", encoding_rs::KOI8_R.encode("<p>чай").0));
    staff.set("/", page("secret", ""));
    work.crawl(&[&site.url("/"), &staff.url("/").replace("//", "//me:word@"), "--category", "Tea"]);
    work.crawl(&[&Server::linking("").url("/")]);
    let found = |source| {
        work.expect(0, &["build", source]);
        ["samovar", "чай", "more"]
            .map(|word| work.expect(0, &["search", "findling", word, "--json", "--category", "Tea"]))
    };
    has(&work.expect(0, &["export", "--store", "store", "a.warc"]), "Left out as fetched with credentials: 1");
    assert!(!String::from_utf8_lossy(&std::fs::read(work.path("a.warc")).unwrap()).contains("secret"));
    work.expect(0, &["export", "--store", "store", "a.warc.gz", "--include-private"]);
    let expected = found("store");
    has(&expected[0], "a.pdf#page=2");
    assert!(found("a.warc") == expected && found("a.warc.gz") == expected && work.hits("secret").is_empty());
    has(&work.expect(1, &["export", "--store", "store", "store/crawl.sqlite"]), "must end in .warc");
}

/// Reading the rest of the file anew for each of these records would take hours.
#[test]
fn records_that_all_claim_huge_lengths_are_passed_over() {
    let liar = |length| format!("WARC/1.0\r\nContent-Length: {length}\r\n\r\n{}\r\n\r\n", "x".repeat(500));
    let liars = (liar(40_000_000) + &liar(1_000_000)).repeat(5000);
    let work = Work::new();
    work.write("a.warc", [liars.into_bytes(), response("/a", 2020, "200 OK", "<p>tea")].concat());
    let said = work.expect(0, &["build", "a.warc"]);
    assert!(said.contains("Indexed 1 page") && said.matches("its length is wrong").count() == 10_000);
}
