//! Apache, HTTPS with a private CA, a proxy, and cookies. Needs `apache2`, `tinyproxy` and `openssl`.

use crate::programs::{Program, free_port, make_certificates};
use crate::server::{Server, page, redirect};
use crate::{CRAWL, Work, has};

/// Serves two pages, compressed as Debian's default does it.
fn apache(work: &Work, more: &str) -> Program {
    let port = free_port();
    work.write("site/index.html", format!("<title>Tea</title><a href=a.html>{}</a>", "green tea ".repeat(99)));
    work.write("site/a.html", "black tea ".repeat(99));
    let modules = ["mpm_event", "authz_core", "dir", "filter", "deflate", "ssl"]
        .map(|name| format!("LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so\n"));
    let settings = format!(
        "ServerName localhost\nListen 127.0.0.1:{port}\nPidFile pid\nErrorLog log\nDocumentRoot site\n\
         <Files *.html>\nForceType text/html\n</Files>\nAddOutputFilterByType DEFLATE text/html\n{more}"
    );
    work.write("apache.conf", modules.concat() + &settings);
    Program::start(work, port, &format!("/usr/sbin/apache2 -X -d {} -f apache.conf", work.path("").display()))
}

#[test]
#[cfg_attr(windows, ignore = "needs a server for Unix")]
fn apache_answers_not_modified_though_it_compresses() {
    let work = Work::new();
    let apache = apache(&work, "");
    has(&work.crawl(&[&format!("http://127.0.0.1:{}/", apache.port)]), "2 fetched");
    let etag: String = work.database().query_row("SELECT max(etag) FROM visits", [], |row| row.get(0)).unwrap();
    has(&etag, "-gzip");
    work.write("site/a.html", "white tea ".repeat(50));
    has(&work.crawl(&["--revisit", "all"]), "1 fetched, 1 unchanged");
}

#[test]
#[cfg_attr(windows, ignore = "needs a server for Unix")]
fn https_needs_a_ca_that_is_trusted() {
    let work = Work::new();
    make_certificates(&work);
    let apache = apache(&work, "SSLEngine on\nSSLCertificateFile server.pem\nSSLCertificateKeyFile server.key");
    let url = format!("https://127.0.0.1:{}/", apache.port);
    has(&work.failing_crawl(&[&url]), "--ca-cert");
    has(&work.failing_crawl(&[&url, "--ca-cert", "server.key"]), "holds no certificate");
    has(&work.crawl(&[&url, "--ca-cert", "ca.pem"]), "2 fetched");
}

#[test]
fn http_needs_no_certificates() {
    let (site, work) = (Server::linking("/a"), Work::new());
    work.write("none/empty", "");
    let mut crawl = work.command(&[CRAWL, &[&site.url("/")]].concat());
    assert!(crawl.env("SSL_CERT_FILE", "none/empty").env("SSL_CERT_DIR", "none").output().unwrap().status.success());
    assert_eq!(work.pages(), ["/", "/a"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a server for Unix")]
fn a_proxy_is_used_only_when_it_is_named() {
    let (site, work, port) = (Server::linking("/a"), Work::new(), free_port());
    work.write("proxy.conf", format!("Listen 127.0.0.1\nPort {port}\nTimeout 60\nBasicAuth reader zqsecret\n"));
    let _proxy = Program::start(&work, port, "tinyproxy -d -c proxy.conf");
    let proxy = format!("http://reader:zqsecret@127.0.0.1:{port}");
    let proxied = || site.requests().iter().filter(|request| request.headers.contains_key("via")).count();

    let mut crawl = work.command(&[CRAWL, &[&site.url("/")]].concat());
    assert!(
        crawl.env("http_proxy", &proxy).env("ALL_PROXY", &proxy).env("no_proxy", "").output().unwrap().status.success()
    );
    assert_eq!((proxied(), site.take_paths().len()), (0, 2));

    has(&work.failing_crawl(&["--revisit", "all", "--proxy", &proxy.replace("reader:zqsecret@", "")]), "HTTP 407");
    let said = work.crawl(&["--revisit", "all", "--proxy", &proxy]);
    assert_eq!(proxied(), site.requests().len());
    assert_eq!(site.take_paths().len(), 2);
    let stored = crate::shared::files(&work.path("store")).into_values().collect::<Vec<_>>().concat();
    assert!(!(said + &String::from_utf8_lossy(&stored)).contains("zqsecret"));

    make_certificates(&work);
    let apache = apache(&work, "SSLEngine on\nSSLCertificateFile server.pem\nSSLCertificateKeyFile server.key");
    let url = format!("https://127.0.0.1:{}/", apache.port);
    has(&work.crawl(&[&url, "--proxy", &proxy, "--ca-cert", "ca.pem"]), "2 fetched");
}

#[test]
fn a_sites_cookies_are_kept_for_the_run_and_go_to_no_other() {
    let gated = Server::new(|request| match request.headers.get("cookie") {
        Some(cookie) if cookie == "seen=zqcookie" => page(&request.path, "/a"),
        _ => redirect(302, &request.path).header("Set-Cookie", "seen=zqcookie; Path=/"),
    });
    let (other, work) = (Server::linking("/b"), Work::new());
    work.crawl(&[&gated.url("/"), &other.url("/")]);
    assert_eq!(work.pages(), ["/", "/", "/a", "/b"]);
    assert!(other.requests().iter().all(|request| !request.headers.contains_key("cookie")));
}
