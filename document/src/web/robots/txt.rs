//! robots.txt by RFC 9309, with `Crawl-delay` and `Sitemap`.

use super::{AGENT, Pattern};
use std::time::Duration;
use url::{Position, Url};

/// The default allows everything.
#[derive(Default)]
pub struct RobotsTxt {
    group: Group,
    /// Whether the group names Findling, and is not the one for all robots.
    pub is_for_findling: bool,
    pub sitemaps: Vec<String>,
}

/// All the groups for one agent, merged.
#[derive(Default)]
struct Group {
    rules: Vec<Rule>,
    delay: Duration,
}

/// An `Allow` or a `Disallow` line.
struct Rule {
    pattern: Pattern,
    allows: bool,
}

impl RobotsTxt {
    /// The RFC asks that at least 500 KiB be read.
    pub const MAX_BYTES: usize = 1 << 20;

    pub fn parse(bytes: &[u8]) -> Self {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let (mut ours, mut everyones, mut sitemaps) = (None, Group::default(), Vec::new());
        let (mut is_ours, mut is_everyones, mut has_rules) = (false, false, false);
        for line in text.split(['\n', '\r']) {
            let Some((key, value)) = line.split('#').next().and_then(|line| line.split_once(':')) else { continue };
            let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
            match key.as_str() {
                "sitemap" => sitemaps.push(value.into()),
                "user-agent" => {
                    if std::mem::take(&mut has_rules) {
                        (is_ours, is_everyones) = (false, false);
                    }
                    let product = value.split(['/', ' ', '\t']).next().unwrap_or_default();
                    is_everyones |= product == "*";
                    if product.eq_ignore_ascii_case(AGENT) {
                        is_ours = true;
                        ours.get_or_insert_with(Group::default);
                    }
                }
                "allow" | "disallow" | "crawl-delay" => {
                    has_rules = true;
                    let groups = ours.as_mut().filter(|_| is_ours).or(is_everyones.then_some(&mut everyones));
                    groups.into_iter().for_each(|group| group.add(&key, value));
                }
                _ => {}
            }
        }
        Self { is_for_findling: ours.is_some(), group: ours.unwrap_or(everyones), sitemaps }
    }

    pub fn allows(&self, url: &Url) -> bool {
        self.allows_page(&[&url[Position::BeforePath..]])
    }

    /// For a page that has several paths, the longest rule that matches any of them counts.
    pub fn allows_page(&self, paths: &[impl AsRef<str>]) -> bool {
        let matches = |pattern: &Pattern| paths.iter().any(|path| pattern.matches(path.as_ref()));
        let matching = self.group.rules.iter().filter(|rule| matches(&rule.pattern));
        // Of two that are equally long, the one that allows wins.
        matching.max_by_key(|rule| (rule.pattern.length(), rule.allows)).is_none_or(|rule| rule.allows)
    }

    /// Forgets the rules that forbid everything under `folder`.
    pub fn drop_blanket_rules(&mut self, folder: &str) {
        let is_blanket = |pattern: &Pattern| pattern.matches(folder) && pattern.matches(&format!("{folder}any/page"));
        self.group.rules.retain(|rule| rule.allows || !is_blanket(&rule.pattern));
    }

    pub fn delay(&self) -> Duration {
        self.group.delay
    }
}

impl Group {
    fn add(&mut self, key: &str, value: &str) {
        if key == "crawl-delay" {
            let delay = value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            self.delay = self.delay.max(delay.unwrap_or_default());
        } else if !value.is_empty() {
            self.rules.push(Rule { pattern: Pattern::new(value), allows: key == "allow" });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_rfc() {
        let cases = [
            ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/c", "/a/b"),
            ("User-agent: *\nDisallow: /a\nAllow: /a\nDisallow: /b", "/b", "/a"),
            ("User-agent: *\nDisallow:\nDisallow: /\nAllow: /$", "/a", "/"),
            ("User-agent: *\nDisallow: /\n\nUser-agent: FINDLING/1.0\nDisallow: /a", "/a", "/b"),
            (
                "User-agent: findling\nDisallow: /a\nUser-agent: x\nDisallow: /c\nUser-agent: findling\nDisallow: /b",
                "/b",
                "/c",
            ),
            ("Disallow: /b\nUser-agent: *\n\nSitemap: /s\nUser-agent: x\nDisallow: /a # why", "/a", "/b"),
            ("User-agent: findlings\nDisallow: /b\nUser-agent: *\nDisallow: /a", "/a", "/b"),
            ("\u{FEFF}user-agent : *\rdisallow : /*.php$\r", "/a/b.php", "/a.php?b"),
            ("User-agent: *\nDisallow: /*?*sort=", "/a?b=1&sort=2", "/sort="),
            ("User-agent: *\nDisallow: /чай", "/%D1%87%D0%B0%D0%B9", "/Чай"),
            ("User-agent: *\nDisallow: /%7ejo%2fx", "/~jo%2Fx", "/~jo/x"),
            ("User-agent: *\nDisallow: /a-%2A.html", "/a-*.html", "/a-b.html"),
            ("User-agent: *\nDisallow: /a$b", "/a$b", "/a"),
        ];
        for (text, forbidden, allowed) in cases {
            let allows =
                |path| RobotsTxt::parse(text.as_bytes()).allows(&Url::parse(&format!("http://h{path}")).unwrap());
            assert!(!allows(forbidden) && allows(allowed), "{text}");
        }
    }
}
