//! What a folder's own robots.txt, `.htaccess` and `_headers` keep out, and `noindex` in its spellings.

use crate::support::Site;

const PAGES: [&str; 5] = ["index", "staff", "staff/index", "staff/open/a", "staff/pay"];

/// The pages that the rules keep out.
fn shut_out(rules: &[(&str, &str)], flags: &[&str]) -> String {
    let site = Site::unbuilt(PAGES.map(|name| (name, format!("tea {name}"))));
    rules.iter().for_each(|(name, text)| site.write(&format!("site/{name}"), text));
    let warnings = site.build(&[&["--quiet"], flags].concat()).stderr;
    let found = site.find_set("tea");
    let out: Vec<_> = PAGES
        .into_iter()
        .filter(|page| !found.split(' ').any(|name| name.trim_start_matches("docs/") == *page))
        .collect();
    assert_eq!(out.is_empty(), !warnings.contains("warning: skipped"), "{rules:?}: {warnings}");
    out.join(" ")
}

const STAFF: &str = "staff/index staff/open/a staff/pay";

#[test]
fn robots_txt() {
    for (rules, out) in [
        ("User-agent: *\nDisallow: /staff/", STAFF),
        ("\u{FEFF}user-agent: *\r\ndisallow: /staff/\r\nallow: /staff/open", "staff/index staff/pay"),
        ("User-agent: *\nDisallow: /staff/pay$\nDisallow: /staff/$", "staff/index staff/pay"),
        ("User-agent: *\nDisallow: /", ""),
        ("User-agent: *\nDisallow: /*\nDisallow: /staff/", STAFF),
        ("User-agent: *\nDisallow: /\nAllow: /$\nAllow: /staff.html", STAFF),
        ("User-agent: *\nDisallow: /staff\n\nUser-agent: findling\nDisallow: /staff/pay", "staff/pay"),
        ("User-agent: Googlebot\nDisallow: /staff/", ""),
    ] {
        assert_eq!(shut_out(&[("robots.txt", rules)], &[]), out, "{rules}");
    }
    assert_eq!(shut_out(&[("robots.txt", "User-agent: *\nDisallow: /docs/staff/")], &["--base-url", "/docs/"]), STAFF);
}

#[test]
fn headers() {
    for (rules, out) in [
        ("/staff/*\n  X-Robots-Tag: noindex", STAFF),
        ("# Staff\r\n/staff/:name\r\n  Cache-Control: no-store\r\n  x-robots-tag: none", "staff/index staff/pay"),
        ("/staff/pay\n  Basic-Auth: a:b", "staff/pay"),
        ("/staff/*\n  X-Robots-Tag: noindex\n/staff/open/*\n  ! X-Robots-Tag", "staff/index staff/pay"),
        ("https://:project.pages.dev/*\n  X-Robots-Tag: noindex", ""),
        ("/*\n  X-Robots-Tag: otherbot: noindex\n  X-Frame-Options: DENY", ""),
    ] {
        assert_eq!(shut_out(&[("_headers", rules)], &[]), out, "{rules}");
    }
}

#[test]
fn htaccess() {
    for (rules, out) in [
        ("AuthType Basic\nRequire valid-user", STAFF),
        ("<IfModule mod_authz_core.c>\n  require all denied\n</IfModule>", STAFF),
        ("Order deny,allow\nDeny from all\nAllow from 10.0.0.0/8", STAFF),
        ("Header always set X-Robots-Tag \"noindex, nofollow\"", STAFF),
        ("<Files \"pay.*\">\nRequire user mx\n</Files>", "staff/pay"),
        (
            "Require valid-user\n<FilesMatch \"^a\\.html$\">\nRequire all granted\n</FilesMatch>",
            "staff/index staff/pay",
        ),
        ("<If \"%{REQUEST_URI} =~ m#^/staff/open/#\">\nRequire ip 10.0\n</If>", "staff/open/a"),
        ("RewriteEngine On\nRewriteRule ^open/ - [F,L]", "staff/open/a"),
        ("RewriteCond %{HTTP_COOKIE} !member=1\nRewriteRule .* /login.html [R]", STAFF),
        ("<FilesMatch \"^(?!index\\.html)\">\nRequire all denied\n</FilesMatch>", "staff/open/a staff/pay"),
        ("RedirectMatch 404 /pay", "staff/pay"),
        ("# Require valid-user\nOptions -Indexes\nErrorDocument 404 /404.html", ""),
        ("<FilesMatch \"^\\.(?!well-known)\">\nRequire all denied\n</FilesMatch>", ""),
        ("<RequireAll>\nRequire all granted\nRequire not ip 10.0.0.1\n</RequireAll>", ""),
        ("Order allow,deny\nAllow from all\nDeny from env=bot", ""),
        ("<LimitExcept GET HEAD>\nRequire all denied\n</LimitExcept>", ""),
        ("RewriteCond %{HTTP_USER_AGENT} bot\nRewriteRule .* - [F]", ""),
    ] {
        assert_eq!(shut_out(&[("staff/.htaccess", rules)], &[]), out, "{rules}");
    }
    let login = ("staff/.htaccess", "Require valid-user");
    assert_eq!(
        shut_out(&[login, ("staff/open/.htaccess", "Satisfy any\nAllow from all")], &[]),
        "staff/index staff/pay"
    );
    assert_eq!(shut_out(&[login], &["--publish-private"]), "");
}

#[test]
fn documents_and_links_do_not_lead_around_the_rules() {
    let site = Site::unbuilt([
        ("a", "tea <a href=staff/pay.txt>x</a>"),
        ("staff/pay.txt", "salaries"),
        ("staff/b", "salaries too"),
        ("staff/.htaccess", "Require valid-user"),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink(site.path("site/staff/b.html"), site.path("site/b.html")).unwrap();
    assert!(site.build(&[]).stderr.contains("closed to the public by staff/.htaccess"));
    assert_eq!(site.find("salaries"), "");
}

#[test]
fn noindex_in_any_spelling() {
    let spellings = [
        "http-equiv=X-Robots-Tag content=noindex",
        "http-equiv=x-robots-tag content='findling: none'",
        "name=X-Robots-Tag content=noindex",
        "http-equiv=robots content=NOINDEX",
        "property=robots content='follow,no-index'",
        "name='robots, googlebot' value=noindex",
        "http-equiv=X-Robots-Tag content='otherbot: noindex'",
    ];
    let site =
        Site::of(spellings.iter().enumerate().map(|(n, meta)| (format!("p{n}"), format!("<meta {meta}>tea {n}"))));
    assert_eq!(site.find("tea"), "p6");
}
