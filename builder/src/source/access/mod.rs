//! Which of a folder's files its own robots.txt, `_headers` and `.htaccess` files keep from readers or from robots.

mod headers;
mod htaccess;

use super::folder::url_path;
use anyhow::{Context, Result};
use findling_document::web::robots::RobotsTxt;
use findling_document::{Format, Skip};
use findling_index::Warning;
use foldhash::HashMap;
use headers::Headers;
use htaccess::Htaccess;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// What a host's rules make of a file, each with the name of the file that has the rule.
#[derive(Default)]
struct Verdict<'a> {
    closed_by: Option<&'a str>,
    noindex_by: Option<&'a str>,
}

pub struct Access<'a> {
    folder: &'a Path,
    /// The paths under which the folder may be served: the host's root, and where the build says that it is.
    roots: Vec<&'a str>,
    robots: Option<RobotsTxt>,
    headers: Option<Headers>,
    /// By the folder that it would lie in.
    htaccess: HashMap<PathBuf, Option<Htaccess>>,
    publishes_private: bool,
}

impl<'a> Access<'a> {
    /// `published` is the path of the folder's URL.
    pub fn read(folder: &'a Path, published: &'a str, files: &[PathBuf], publishes_private: bool) -> Result<Self> {
        let roots = if published == "/" { vec!["/"] } else { vec!["/", published] };
        let mut robots = read_text(&folder.join("robots.txt"))?.map(|text| RobotsTxt::parse(text.as_bytes()));
        // A site's preview often forbids everything. That says nothing about any one page, and robots are shut out of
        // the bundle too, so such rules are dropped.
        if let Some(robots) = robots.as_mut().filter(|robots| !robots.is_for_findling) {
            let pages =
                || files.iter().filter(|file| Format::of_name(&file.to_string_lossy()).is_some_and(Format::is_page));
            if !pages().any(|file| robots.allows_page(&paths(&roots, file))) {
                roots.iter().for_each(|root| robots.drop_blanket_rules(root));
            }
        }
        let headers = read_text(&folder.join(headers::FILE_NAME))?.map(|text| Headers::parse(&text));
        Ok(Self { folder, roots, robots, headers, htaccess: HashMap::default(), publishes_private })
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings: Vec<_> = self.htaccess.values().flatten().flat_map(Htaccess::warnings).collect();
        warnings.sort_unstable();
        warnings
    }

    /// Why the file at this path in the folder must stay out, if it must.
    pub fn reason_to_skip(&mut self, file: &Path) -> Result<Option<Skip>> {
        for above in file.ancestors().skip(1) {
            if self.htaccess.contains_key(above) {
                break;
            }
            let text = read_text(&self.folder.join(above).join(htaccess::FILE_NAME))?;
            self.htaccess.insert(above.into(), text.map(|text| Htaccess::parse(above, &text)));
        }
        let mut chain: Vec<&Htaccess> =
            file.ancestors().skip(1).filter_map(|above| self.htaccess[above].as_ref()).collect();
        if chain.is_empty() && self.robots.is_none() && self.headers.is_none() {
            return Ok(None);
        }
        chain.reverse();
        let paths = paths(&self.roots, file);
        let by_headers = self.headers.as_ref().map(|headers| headers.judge(&paths)).unwrap_or_default();
        let by_htaccess = htaccess::judge(&chain, file, &paths);

        let closed = by_htaccess.closed_by.or(by_headers.closed_by).filter(|_| !self.publishes_private);
        let noindex = by_htaccess.noindex_by.or(by_headers.noindex_by);
        let is_forbidden = self.robots.as_ref().is_some_and(|robots| !robots.allows_page(&paths));
        Ok((noindex.map(|name| Skip::NoIndexBy(name.into())))
            .or(closed.map(|name| Skip::ClosedBy(name.into())))
            .or(is_forbidden.then_some(Skip::ByRobotsFile)))
    }
}

/// Each path at which a host may serve a file: `/guide/index.html`, `/guide/` and `/guide`, or `/faq.html` and `/faq`.
fn paths(roots: &[&str], file: &Path) -> Vec<String> {
    let mut paths = Vec::new();
    // Links and rules mostly have signs such as `+` and `(` as they are.
    let escaped = url_path(file);
    let unescape = |path: String, c: char| path.replace(&format!("%{:X}", c as u32), c.encode_utf8(&mut [0; 4]));
    let plain = "!&'()+:;=".chars().filter(|_| escaped.contains('%')).fold(escaped.clone(), unescape);
    let spellings = if plain == escaped { vec![plain] } else { vec![plain, escaped] };
    for path in roots.iter().flat_map(|root| spellings.iter().map(move |path| [root, path.as_str()].concat())) {
        if let Some(bare) = path.strip_suffix(".html").or(path.strip_suffix(".htm")) {
            paths.push(bare.strip_suffix("/index").map_or(bare.into(), |folder| format!("{folder}/")));
            paths.extend(bare.strip_suffix("/index").filter(|folder| !folder.is_empty()).map(String::from));
        }
        paths.push(path);
    }
    paths
}

/// `None` if there is no such file. One that cannot be read stops the build, as it may keep pages private.
fn read_text(path: &Path) -> Result<Option<String>> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n"))),
        Err(error)
            if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::IsADirectory | ErrorKind::NotADirectory) =>
        {
            Ok(None)
        }
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}
