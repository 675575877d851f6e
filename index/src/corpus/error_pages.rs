//! Tells a site's "not found" page from an article that happens to be named `404.html`. Hosts serve both with the
//! status 200 when asked by name.

use super::graph::for_each_link;
use super::locator::Locator;
use super::{Page, versions};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_core::text::primary_subtag;
use findling_document::{Format, PageText};
use foldhash::HashSet;
use rayon::prelude::*;

/// An error page shows at least this many of four signs: it lies at the root of the site, of a language or of
/// a version, its title says no more than that there is an error, it is short, and no other page links to it.
const MIN_SIGNS: usize = 3;
const MAX_SHORT_BYTES: usize = 1000;
/// Deeper down, `500.html` is more likely the five hundredth post.
const CODES_AT_ROOT: [&str; 5] = ["403", "500", "502", "503", "50x"];
const TITLE_WORDS: &str = "access bad be can cannot could couldn denied does doesn exist find we t error file forbidden found gateway http internal not oops \
    page server service sorry that the this unavailable was whoops x \
    доступ запрещён найден найдена найдено не нет ой ошибка сервера страница страницы существует такой упс";
const TITLE_CHARACTERS: &str = "页頁面网網未找不到存在错錯误誤出了没沒有抱歉该該此丢失";

/// The numbers of the error pages.
pub fn find(pages: &[Page], mounts: &[String], spool: &Spool) -> Result<HashSet<usize>> {
    let named: Vec<usize> = (0..pages.len()).filter(|&number| code(&pages[number]).is_some()).collect();
    let (mut errors, mut unless_linked) = (HashSet::default(), HashSet::default());
    for &number in &named {
        let page = &pages[number];
        let is_short = spool.load::<PageText>(&page.content)?.prose_bytes() <= MAX_SHORT_BYTES;
        match [is_at_a_root(page), is_titled_as_error(page), is_short].into_iter().filter(|&sign| sign).count() {
            _ if is_among_numbered(page, pages) => {}
            MIN_SIGNS => _ = errors.insert(number),
            signs if signs + 1 == MIN_SIGNS => _ = unless_linked.insert(number),
            _ => {}
        }
    }
    if unless_linked.is_empty() {
        return Ok(errors);
    }
    // The error pages of a site's languages link to one another, so their links prove nothing.
    let locator = Locator::new(pages, &[], mounts);
    let targets = |page: &Page| {
        let mut targets = Vec::new();
        for_each_link(page, spool, |link| {
            let has_code = ["40", "50"].iter().any(|start| link.target.contains(start));
            targets.extend(has_code.then(|| locator.find(link.target)).flatten());
        })?;
        Ok(targets)
    };
    let linked = pages.par_iter().filter(|page| code(page).is_none()).map(targets).collect::<Result<Vec<_>>>()?;
    linked.into_iter().flatten().for_each(|number| _ = unless_linked.remove(&(number as usize)));
    Ok(&errors | &unless_linked)
}

/// `ru/404` for `ru/404.html` and `ru/404/index.html`.
fn bare_path(page: &Page) -> &str {
    let path = &page.url[page.origin().len()..];
    let path = [".html", ".htm"].iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path);
    path.trim_end_matches("/index").trim_matches('/')
}

fn is_at_root(page: &Page) -> bool {
    !bare_path(page).contains('/')
}

fn is_at_a_root(page: &Page) -> bool {
    let is_root = |folder: &str| {
        folder.eq_ignore_ascii_case(primary_subtag(&page.lang)) || versions::parse_name(folder).is_some()
    };
    bare_path(page).rsplit('/').skip(1).all(|folder| is_root(primary_subtag(folder)) || is_root(folder))
}

fn code(page: &Page) -> Option<&str> {
    let name = bare_path(page).rsplit('/').next().filter(|_| page.format == Format::Html)?;
    (name == "404" || (is_at_root(page) && CODES_AT_ROOT.contains(&name))).then_some(name)
}

/// As with numbered posts, or a reference of status codes.
fn is_among_numbered(page: &Page, pages: &[Page]) -> bool {
    let Some((before, after)) = code(page).and_then(|code| page.url.rsplit_once(code)) else { return false };
    let exists = |url: String| pages.binary_search_by(|page| (*page.url).cmp(&url)).is_ok();
    let has = |number: &str| exists([before, number, after].concat());
    // Some sites have an error page for 405 too, but then also one for 500.
    ["399", "406", "499"].into_iter().any(has) || (has("405") && !has("500"))
}

fn is_titled_as_error(page: &Page) -> bool {
    let is_error_word = |word: &str| {
        TITLE_WORDS.split_whitespace().any(|known| known == word) || word.chars().all(|c| TITLE_CHARACTERS.contains(c))
    };
    let says_error = |part: &str| {
        part.contains(char::is_alphanumeric)
            && part.to_lowercase().split(|c: char| !c.is_alphabetic()).all(is_error_word)
    };
    // A title may have the site's name beside its own part.
    match page.first_heading() {
        "" => page.title.is_empty() || page.title.split(['|', '-', '–', '—', '·', '｜']).any(says_error),
        heading => says_error(heading) || page.title.split(['|', '·', '｜']).any(says_error),
    }
}
