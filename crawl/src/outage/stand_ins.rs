//! Tells a page's real text from a *stand-in*: the maintenance page, login wall or bot challenge that a site serves at
//! every address on a bad night. No list of words does it. Stand-ins are alike, and real pages each have words of their own.

use crate::analysis::scan::scan;
use crate::store::{Body, Store};
use crate::urls;
use anyhow::Result;
use findling_document::Format;
use findling_document::web::encoding;
use foldhash::{HashMap, HashSet};
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

/// So many pages tell what all have in common.
pub const SAMPLE_PAGES: usize = 32;
/// A stand-in may have a reference code or two.
const MAX_STRAY_WORDS: usize = 2;

/// A word's hash, and whether it has a digit.
type Word = (u64, bool);

/// The words of a page, without those that only echo its address.
#[derive(Default)]
pub struct Text {
    pub title: String,
    pub is_noindex: bool,
    words: HashSet<Word>,
}

/// The words that many pages share.
#[derive(Default)]
pub struct Common(HashSet<Word>);

impl Text {
    /// A binary format such as PDF has no words here, and nor has a damaged body.
    pub fn of(url: &Url, body: &Body) -> Self {
        let is_binary = Format::of_media_type(&body.media_type).is_some_and(Format::is_binary);
        let Some(bytes) = body.bytes().ok().filter(|_| !is_binary) else {
            return Self::default();
        };
        let page = scan(url, &bytes, body.charset.as_deref().and_then(encoding::named), 0, true);
        let (echo, text) = (urls::words(url), page.text.to_lowercase());
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty() && !echo.contains(*word));
        let words = words.map(|word| (xxh3_64(word.as_bytes()), word.contains(char::is_numeric))).collect();
        Self { title: page.title, is_noindex: page.is_noindex, words }
    }

    /// Of the page that `store` has at `url`, if it has one.
    pub fn stored(store: &Store, url: &Url) -> Result<Option<Self>> {
        Ok(store.body(url)?.map(|body| Self::of(url, &body)))
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    fn own<'a>(&'a self, common: &'a Common) -> impl Iterator<Item = &'a Word> {
        self.words.difference(&common.0)
    }

    /// Whether it has half of the words that set `old` apart from the site's `template`.
    pub fn keeps(&self, old: &Self, template: &Common) -> bool {
        let own: Vec<&Word> = old.own(template).collect();
        let telling = if own.is_empty() { Vec::from_iter(&old.words) } else { own };
        telling.iter().filter(|word| self.words.contains(word)).count() * 2 >= telling.len()
    }

    /// Whether it says nothing but what is `common` to the new texts. `old` is the text that it replaces.
    pub fn is_stand_in(&self, common: &Common, old: Option<&Self>, template: &Common) -> bool {
        let (figures, words): (Vec<Word>, Vec<Word>) = self.own(common).partition(|(_, has_digit)| *has_digit);
        let Some(old) = old else { return words.is_empty() && figures.len() <= MAX_STRAY_WORDS };
        // Pages of prices or rates are alike too. They get new figures, but keep their wording.
        let wording = |text: &Self| text.words.iter().filter(|(_, has_digit)| !has_digit).count();
        let shared = self.words.intersection(&old.words).filter(|(_, has_digit)| !has_digit).count();
        let is_reworded = shared * 3 < wording(self) + wording(old);
        let has_shrunk = (words.len() + figures.len()) * 2 < old.own(template).count();
        let is_retitled = self.title != old.title;
        words.len() <= if is_retitled { MAX_STRAY_WORDS } else { 0 }
            && (is_reworded || has_shrunk || is_retitled && words.is_empty())
    }
}

impl Common {
    /// The words of a site's template are on most of its pages.
    pub fn template(texts: &[Text]) -> Self {
        Self::on_at_least(texts, texts.len() / 2 + 1)
    }

    /// A site may have a stand-in for each of a few languages.
    pub fn of_stand_ins(texts: &[Text]) -> Self {
        Self::on_at_least(texts, texts.len() / 4)
    }

    fn on_at_least(texts: &[Text], pages: usize) -> Self {
        let mut counts: HashMap<Word, usize> = HashMap::default();
        texts.iter().flat_map(|text| &text.words).for_each(|&word| *counts.entry(word).or_default() += 1);
        Self(counts.into_iter().filter(|&(_, count)| count >= pages.max(2)).map(|(word, _)| word).collect())
    }
}

/// Up to `count` of `urls`, as good as at random, but the same in each run.
pub fn sample(mut urls: Vec<Url>, count: usize) -> Vec<Url> {
    urls.sort_by_cached_key(|url| xxh3_64(url.as_str().as_bytes()));
    urls.truncate(count);
    urls
}
