//! `--render`. Needs Chromium.

use crate::server::{Reply, Server, redirect, reply, status};
use crate::{CRAWL, Work, has, wait_until};
use std::process::Command;

fn script(code: &str) -> Reply {
    reply("text/html", format!("<!doctype html><body><p>Loading</p><script>{code}</script>"))
}

/// The browser's profile lies in the folder of the test, which tells its processes from all others.
fn render(work: &Work, arguments: &[&str]) -> Command {
    std::fs::create_dir_all(work.path("tmp")).unwrap();
    let mut command = work.command(&[CRAWL, &["--render"], arguments].concat());
    command.env("TMPDIR", work.path("tmp"));
    command
}

fn succeed(mut command: Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn has_browser(work: &Work) -> bool {
    let processes = Command::new("ps").args(["-A", "-ww", "-o", "args"]).output().unwrap().stdout;
    String::from_utf8_lossy(&processes).contains(work.path("tmp").to_str().unwrap())
}

#[test]
#[cfg_attr(windows, ignore = "needs ps")]
fn a_single_page_app_is_indexed_as_its_scripts_draw_it() {
    let site =
        Server::new(|_| reply("text/html", "<!doctype html><p>Loading</p><script type=module src=/app.js></script>"));
    let app = "const data = await (await fetch('/api' + location.pathname)).text(); alert('Hello');
        setTimeout(() => requestAnimationFrame(() => {
            document.body.innerHTML = data;
            document.querySelector('div')?.attachShadow({mode: 'open'}).append('shaded');
        }), 1500);
        setInterval(() => {}, 100);";
    site.set("/app.js", reply("text/javascript", app));
    site.set("/api/", reply("text/plain", "<a href=/tea>Tea</a> <a href=/old>Old</a> <a href=/down>Down</a>"));
    site.set("/api/tea", reply("text/plain", "<p>Самовар"));
    site.set("/api/new", reply("text/plain", "<p>Kettle<div></div>"));
    site.set("/api/down", status(503));
    site.set("/old", script("location.replace('/new')"));
    let work = Work::new();
    succeed(render(&work, &[&site.url("/")]));
    assert!(!has_browser(&work) && work.path("tmp").read_dir().unwrap().count() == 0);
    assert_eq!(work.pages(), ["/", "/new", "/tea"]);
    assert_eq!(site.take_paths().iter().filter(|path| *path == "/app.js").count(), 1);
    has(&work.status(&site.url("/down")), "/api/down: HTTP 503");
    work.expect(0, &["build", "store"]);
    assert_eq!(work.hits("самовар"), [site.url("/tea")]);
    assert_eq!(work.hits("shaded"), [site.url("/new")]);
    assert!(work.hits("loading").is_empty());
}

#[test]
#[cfg_attr(windows, ignore = "needs a Chromium for Windows")]
fn the_rules_of_the_crawl_hold_for_the_browser() {
    let (site, open, staff, silent) =
        (Server::linking(""), Server::linking(""), Server::linking(""), Server::linking(""));
    for server in [&site, &open] {
        server.set("/robots.txt", reply("text/plain", "User-agent: *\nDisallow: /no"));
        server.set("/hop", redirect(302, "/no/hop"));
    }
    let (other, login, socket) = (open.url(""), staff.url("/data"), silent.url("/").replace("http", "ws"));
    site.set("/no/worker.js", reply("text/javascript", ""));
    site.set("/", script(&format!(
        "for (const url of ['/no', '/hop', '/yes', '{other}/no', '{other}/hop', '{other}/yes', '{login}']) fetch(url, {{mode: 'no-cors'}});
        fetch('/post', {{method: 'POST'}}); new WebSocket('{socket}'); open('{other}/no/window');
        new Worker(URL.createObjectURL(new Blob([`fetch('{other}/no/worker')`])));
        document.body.innerHTML = '<img src=/no/image><iframe src=/no/frame></iframe><link rel=prefetch href=/no/early>'"
    )));
    let with_login = |server: &Server| server.url("/").replace("//", "//me:word@");
    succeed(render(&Work::new(), &[&with_login(&site), &with_login(&staff)]));
    assert!(site.requests().iter().all(|request| request.headers.contains_key("authorization")));
    assert!(open.requests().iter().all(|request| !request.headers.contains_key("authorization")));
    for (server, expected) in [(&site, "/ /hop /yes"), (&open, "/hop /yes"), (&staff, "/"), (&silent, "")] {
        let mut paths = server.take_paths();
        paths.sort();
        assert_eq!(paths.join(" "), expected);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs ps")]
fn an_endless_script_costs_only_its_page() {
    let (site, work) = (Server::linking("/endless /fine"), Work::new());
    site.set("/endless", script("for (;;);"));
    succeed(render(&work, &[&site.url("/"), "--timeout", "15", "--per-host", "1"]));
    assert_eq!(work.pages(), ["/", "/fine"]);
    has(&work.status(&site.url("/endless")), "its scripts did not end within 15 s");
    assert!(!has_browser(&work));
}

#[test]
#[cfg_attr(windows, ignore = "needs ps")]
fn no_browser_outlives_an_interrupted_or_killed_crawl() {
    for signal in ["INT", "KILL"] {
        let (site, work) = (Server::linking(""), Work::new());
        site.set("/", script("fetch('/started').then(() => { for (;;); })"));
        let mut crawl = render(&work, &[&site.url("/")]).spawn().unwrap();
        wait_until(|| site.requests().iter().any(|request| request.path == "/started"));
        assert!(has_browser(&work));
        Command::new("sh").args(["-c", &format!("kill -s {signal} {}", crawl.id())]).status().unwrap();
        assert!(!crawl.wait().unwrap().success());
        assert!(signal == "KILL" || !has_browser(&work));
        wait_until(|| !has_browser(&work) && work.path("tmp").read_dir().unwrap().count() == 0);
    }
}

#[test]
fn a_missing_chromium_gets_one_line() {
    let (site, work) = (Server::linking(""), Work::new());
    let output = render(&work, &[&site.url("/")]).env("PATH", "").env_remove("FINDLING_CHROMIUM").output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && said.lines().count() == 1 && said.contains("needs Chromium"), "{said}");
    work.crawl(&[&site.url("/")]);
}
