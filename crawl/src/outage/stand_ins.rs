//! Tells a page's real text from a *stand-in*: the maintenance page, login wall or bot challenge that a site serves at
//! every address on a bad night. No list of words does it. Stand-ins are alike, and real pages each have words of their
//! own.

use crate::analysis::scan::scan;
use crate::store::{Body, Store};
use crate::urls;
use anyhow::Result;
use findling_document::Format;
use findling_document::web::encoding;
use foldhash::{HashMap, HashSet};
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

/// The size of the sample from which a site's common words are worked out.
pub const SAMPLE_PAGES: usize = 32;
/// How many words of its own a stand-in may have, such as a reference code.
const MAX_STRAY_WORDS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Word {
    hash: u64,
    has_digit: bool,
}

/// The words of a page, without those that only echo its address.
#[derive(Default)]
pub struct PageWords {
    pub title: String,
    pub is_noindex: bool,
    words: HashSet<Word>,
}

/// The words that many pages share.
#[derive(Default)]
pub struct CommonWords(HashSet<Word>);

impl PageWords {
    /// A binary format such as PDF has no words here, and nor has a damaged body.
    pub fn of(url: &Url, body: &Body) -> Self {
        let is_binary = Format::of_media_type(&body.media_type).is_some_and(Format::is_binary);
        let Some(bytes) = body.bytes().ok().filter(|_| !is_binary) else {
            return Self::default();
        };
        let page = scan(url, &bytes, body.charset.as_deref().and_then(encoding::named), 0, true);
        let (echo, text) = (urls::words(url), page.text.to_lowercase());
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && !echo.contains(*word));
        let words = words
            .map(|word| Word { hash: xxh3_64(word.as_bytes()), has_digit: word.contains(char::is_numeric) })
            .collect();
        Self { title: page.title, is_noindex: page.is_noindex, words }
    }

    /// Of the page that `store` has at `url`, if it has one.
    pub fn stored(store: &Store, url: &Url) -> Result<Option<Self>> {
        Ok(store.body(url)?.map(|body| Self::of(url, &body)))
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    fn own<'a>(&'a self, common: &'a CommonWords) -> impl Iterator<Item = &'a Word> {
        self.words.difference(&common.0)
    }

    /// Whether it has half of the words that set `old` apart from the site's `template`.
    pub fn keeps(&self, old: &Self, template: &CommonWords) -> bool {
        let own: Vec<&Word> = old.own(template).collect();
        let distinctive = if own.is_empty() { Vec::from_iter(&old.words) } else { own };
        distinctive.iter().filter(|word| self.words.contains(word)).count() * 2 >= distinctive.len()
    }

    /// Whether it says nothing but what is `common` to the new texts. `old` is the text that it replaces.
    pub fn is_stand_in(&self, common: &CommonWords, old: Option<&Self>, template: &CommonWords) -> bool {
        let (figures, words): (Vec<Word>, Vec<Word>) = self.own(common).partition(|word| word.has_digit);
        let Some(old) = old else { return words.is_empty() && figures.len() <= MAX_STRAY_WORDS };
        // Pages of prices or rates are alike too. They get new figures, but keep their wording.
        let wording = |text: &Self| text.words.iter().filter(|word| !word.has_digit).count();
        let shared = self.words.intersection(&old.words).filter(|word| !word.has_digit).count();
        let is_reworded = shared * 3 < wording(self) + wording(old);
        let has_shrunk = (words.len() + figures.len()) * 2 < old.own(template).count();
        let is_retitled = self.title != old.title;
        words.len() <= if is_retitled { MAX_STRAY_WORDS } else { 0 }
            && (is_reworded || has_shrunk || is_retitled && words.is_empty())
    }
}

impl CommonWords {
    /// The words of a site's template are on most of its pages.
    pub fn template(texts: &[PageWords]) -> Self {
        Self::on_at_least(texts, texts.len() / 2 + 1)
    }

    /// A quarter of the texts is enough, as a site may have a stand-in for each of a few languages.
    pub fn of_stand_ins(texts: &[PageWords]) -> Self {
        Self::on_at_least(texts, texts.len() / 4)
    }

    fn on_at_least(texts: &[PageWords], pages: usize) -> Self {
        let mut counts: HashMap<Word, usize> = HashMap::default();
        texts.iter().flat_map(|text| &text.words).for_each(|&word| *counts.entry(word).or_default() += 1);
        Self(counts.into_iter().filter(|&(_, count)| count >= pages.max(2)).map(|(word, _)| word).collect())
    }
}

/// The `count` URLs with the least hashes: a random sample that is the same in each run.
pub fn sample(mut urls: Vec<Url>, count: usize) -> Vec<Url> {
    urls.sort_by_cached_key(|url| xxh3_64(url.as_str().as_bytes()));
    urls.truncate(count);
    urls
}
