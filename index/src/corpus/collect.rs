//! Takes raw pages from many threads, and extracts those that the cache does not know.

use super::language_detection::{self, Evidence};
use super::languages::{self, InnerLanguage};
use super::page::{OptionalParts, Page};
use super::steering::{Steering, Verdict};
use crate::report::Warning;
use crate::storage::cache::BuildCache;
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_document::{ExtractedPage, Fields, GUESS_MARK, RawPage, Role, Rules, Skip, Skipped};
use serde::{Deserialize, Serialize};
use std::hash::Hash;
use std::sync::Mutex;
use url::Url;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

/// What reading has given.
#[derive(Default)]
pub struct Collected {
    pub pages: Vec<Page>,
    /// The URLs that stand for another one.
    pub aliases: Vec<(String, String)>,
    pub skipped: Vec<(String, Skip)>,
    pub warnings: Vec<Warning>,
    /// The pages with hidden text that is left out, each with the start of it.
    pub hidden_texts: Vec<(String, String)>,
}

impl Collected {
    pub fn append(&mut self, mut other: Self) {
        self.pages.append(&mut other.pages);
        self.pages.sort_by(|a, b| a.url.cmp(&b.url));
        self.aliases.append(&mut other.aliases);
        self.skipped.append(&mut other.skipped);
        self.warnings.append(&mut other.warnings);
    }
}

pub struct Collector<'a, 'rules> {
    pub steering: &'a Steering<'rules>,
    base_url: Option<Url>,
    spool: &'a Spool,
    cache: &'a BuildCache,
    collected: Mutex<Collected>,
}

/// An extracted page as the cache has it. Its content and links go on to the spool as they are.
#[derive(Serialize, Deserialize)]
struct Extracted<'a> {
    title: &'a str,
    first_heading: &'a str,
    lang: &'a str,
    lang_evidence: Evidence,
    translation_set: Option<u64>,
    link: Option<String>,
    used_selectors: Vec<String>,
    inner_languages: Vec<InnerLanguage>,
    canonical: Option<&'a str>,
    has_marked_body: bool,
    fields: Fields,
    warning: Option<String>,
    hidden_text: &'a str,
    text_hash: u64,
    #[serde(with = "serde_bytes")]
    content: &'a [u8],
    #[serde(with = "serde_bytes")]
    links: &'a [u8],
}

/// Encodes a `Result<Extracted, Skipped>`.
fn extract(raw: &RawPage, rules: &Rules) -> Result<Vec<u8>> {
    let page = match findling_document::extract(raw, rules) {
        Ok(page) => page,
        Err(skipped) => return Ok(postcard::to_allocvec(&Err::<Extracted, _>(skipped))?),
    };
    let (lang, lang_evidence) = language_detection::of_page(&page, raw.format, rules.language.is_some());
    Ok(postcard::to_allocvec(&Ok::<_, Skipped>(Extracted {
        title: &page.title,
        text_hash: text_hash(&page),
        first_heading: &page.first_heading,
        lang: &lang,
        lang_evidence,
        translation_set: page.hreflang.and(page.first_alternate).map(|url| xxh3_64(url.as_str().as_bytes())),
        link: page.link,
        used_selectors: page.used_selectors,
        inner_languages: languages::count(&page.content, &lang),
        canonical: page.canonical.as_ref().map(|url| url.as_str()),
        has_marked_body: page.has_marked_body,
        fields: page.fields,
        warning: page.warning,
        hidden_text: &page.hidden_text,
        content: &postcard::to_allocvec(&page.content)?,
        links: &postcard::to_allocvec(&page.links)?,
    }))?)
}

/// Menus are left out: a product that is listed in two categories has two breadcrumb trails.
fn text_hash(page: &ExtractedPage) -> u64 {
    let (mut hasher, content) = (Xxh3Default::new(), &page.content);
    // A picture that was taken from the content has another relative address in each copy.
    let has_guess = content.meta.iter().any(|(name, _)| name == GUESS_MARK);
    (&page.title, &page.fields).hash(&mut hasher);
    content.meta.iter().filter(|(name, _)| !has_guess || name != "image").for_each(|field| field.hash(&mut hasher));
    for paragraph in content.paragraphs.iter().filter(|paragraph| !paragraph.is_minor || paragraph.role != Role::Links)
    {
        content.text_of(paragraph).hash(&mut hasher);
    }
    hasher.digest()
}

impl<'a, 'rules> Collector<'a, 'rules> {
    pub fn new(
        steering: &'a Steering<'rules>,
        base_url: Option<&str>,
        spool: &'a Spool,
        cache: &'a BuildCache,
    ) -> Self {
        let base_url = base_url.and_then(|base| base.parse().ok());
        Self { steering, base_url, spool, cache, collected: Mutex::default() }
    }

    /// The page as HTML, and what the rules say of it. A document that they leave out is not converted.
    fn admit(&self, raw: RawPage) -> Result<Result<(RawPage, Verdict<'rules>), Skip>> {
        let mut verdict = self.steering.judge(raw.url.as_str());
        match verdict.reason_to_skip.take() {
            Some(reason) => Ok(Err(reason)),
            None => Ok(self.as_html(raw, &verdict.extraction)?.map(|raw| (raw, verdict))),
        }
    }

    /// A failure is not cached, as it may be the machine's fault.
    fn as_html(&self, raw: RawPage, rules: &Rules) -> Result<Result<RawPage, Skip>> {
        if !raw.format.is_document() {
            return Ok(Ok(raw));
        }
        let read = || Ok(postcard::to_allocvec(&raw.read_document()?)?);
        match self.cache.remember("document", (raw.format, &raw.bytes, &raw.charset), read) {
            Ok(encoded) => Ok(Ok(raw.with_document(&postcard::from_bytes(&encoded)?, rules))),
            Err(error) => error.downcast().map(Err),
        }
    }

    /// `source` is the place of the page's source among those of the build.
    pub fn add(&self, source: u32, name: String, raw: Result<RawPage, Skip>) -> Result<()> {
        let lock = || self.collected.lock().expect("no reader panicked");
        let judged = raw.map_or_else(|reason| Ok(Err(reason)), |raw| self.admit(raw))?;
        let (raw, verdict) = match judged {
            Ok(judged) => judged,
            Err(reason) => {
                lock().skipped.push((name, reason));
                return Ok(());
            }
        };
        let rules = &*verdict.extraction;
        let encoded = self.cache.remember("page", (&raw, rules), || extract(&raw, rules))?;
        let page = match postcard::from_bytes::<Result<Extracted, Skipped>>(&encoded)? {
            Ok(page) => page,
            Err(Skipped { reason, redirect: target }) => {
                let mut collected = lock();
                collected.aliases.extend(target.map(|target| (raw.url.into(), target.into())));
                collected.skipped.push((name, reason));
                return Ok(());
            }
        };

        self.steering.note_indexed(&verdict, page.used_selectors);
        let stored = self.spool.put_all(&[page.content, page.links])?;
        let is_title_first_heading = page.first_heading == page.title;
        // The host of the bundle may not be that of the pages.
        let on_host = |link: &str| Some(self.base_url.as_ref()?.join(link).ok()?.into());
        let optional = OptionalParts {
            category: verdict.category.map(Box::from).or(raw.category.map(Box::from)),
            boost: verdict.boost,
            translation_set: page.translation_set,
            link: page.link.map(|link| on_host(&link).unwrap_or(link).into()),
            fields: page.fields,
            first_heading: if is_title_first_heading { "" } else { page.first_heading }.into(),
            canonical: page.canonical.map(Box::from),
            inner_languages: page.inner_languages.into(),
        };
        let kept = Page {
            url: raw.url.as_str().into(),
            file_only_bytes: 0,
            title: page.title.into(),
            without_site_name: 0..0,
            lang: page.lang.into(),
            lang_evidence: page.lang_evidence,
            is_let_in: rules.is_let_in,
            optional: (optional != OptionalParts::default()).then(|| Box::new(optional)),
            format: raw.format,
            has_marked_body: page.has_marked_body,
            is_title_first_heading,
            is_superseded: false,
            source,
            site: 0,
            version: 0,
            text_hash: page.text_hash,
            content: stored[0].clone(),
            links: stored[1].clone(),
        };
        let mut collected = lock();
        collected.hidden_texts.extend((!page.hidden_text.is_empty()).then(|| (kept.name(), page.hidden_text.into())));
        collected.warnings.extend(page.warning.map(|warning| Warning::new(name, warning)));
        collected.pages.push(kept);
        Ok(())
    }

    /// What has been added since the last call, with the pages in the order of their URLs.
    pub fn take(&mut self) -> Collected {
        let mut collected = std::mem::take(self.collected.get_mut().expect("no reader panicked"));
        collected.pages.sort_unstable_by(|a, b| (&a.url, a.source, a.text_hash).cmp(&(&b.url, b.source, b.text_hash)));
        collected.aliases.sort_unstable();
        collected
    }
}
