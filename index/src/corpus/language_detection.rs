//! Gives a language to each page that names none, from its text.

use super::{Page, sample};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_common::is_common_hanzi;
use findling_core::text::{is_han, primary_subtag};
use findling_document::{ExtractedPage, Format, PageText, Role};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use whatlang::{Detector, Lang, Script};

/// The text that is looked at: the start of this many paragraphs, from all over the page.
const PARAGRAPHS: usize = 12;
const PARAGRAPH_BYTES: usize = 150;
/// A shorter paragraph is a label or a name, which says little about the language.
const MIN_PARAGRAPH_BYTES: usize = 40;
/// Of less text, only the script is trusted.
const MIN_BYTES: usize = 100;
const SAMPLE_PAGES: usize = 50;

/// How a page's language is known.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Evidence {
    /// From the page or the owner. Only such a language may decide how a date or a number is read.
    Declared,
    Detected,
    /// The page alone does not tell, so it has the commonest language of its script until [`settle`] runs.
    Script,
}

/// A page's language tag in small letters. It is empty if the page has no letters. If `is_ruled`, the owner has set it.
pub fn of_page(page: &ExtractedPage, format: Format, is_ruled: bool) -> (String, Evidence) {
    let (lang, own_hreflang) = (page.lang.as_str(), page.hreflang.as_deref().filter(|_| !is_ruled));
    let text = || prose(&page.title, &page.content);
    let is_detected = |tag| detect(&text()).is_some_and(|detected| detected == primary_subtag(tag));
    let (tag, evidence) = match own_hreflang {
        // `zh-tw` says more than `zh`. And a theme may write one `lang` on all of a site's translations.
        Some(tag) if tag.starts_with(lang) => (tag, Evidence::Declared),
        Some(tag) if primary_subtag(tag) != primary_subtag(lang) && is_detected(tag) => (tag, Evidence::Declared),
        // A word processor declares the language of its template, whatever is then typed. PDFs inherit that.
        _ if !lang.is_empty() && format.is_binary() && !is_ruled => match detect(&text()) {
            Some(detected) if detected != primary_subtag(lang) => (detected, Evidence::Detected),
            _ => (lang, Evidence::Declared),
        },
        _ if !lang.is_empty() => (lang, Evidence::Declared),
        _ => {
            // A catalogue has too many records to look closely at each.
            let text = text();
            let detected = (format != Format::Record).then(|| detect(&text)).flatten();
            detected.map_or_else(|| (by_script(&text), Evidence::Script), |tag| (tag, Evidence::Detected))
        }
    };
    (if tag == "zh" && is_traditional(&text()) { "zh-hant" } else { tag }.into(), evidence)
}

/// Decides for the pages of which only the script is known. Each is in the script's commonest language, in one that other
/// pages of its site are in, or in the one that such pages show when they are read together.
pub fn settle(pages: &mut [Page], spool: &Spool) -> Result<()> {
    let mut undecided: HashMap<(u32, Lang), Vec<usize>> = HashMap::default();
    let mut decided: HashSet<(u32, &str)> = HashSet::default();
    for (number, page) in pages.iter().enumerate() {
        match (page.lang_evidence, &*page.lang) {
            (Evidence::Script, "en") => undecided.entry((page.site, Lang::Eng)).or_default().push(number),
            (Evidence::Script, "ru") => undecided.entry((page.site, Lang::Rus)).or_default().push(number),
            (_, lang) => _ = decided.insert((page.site, primary_subtag(lang))),
        }
    }
    let text_of = |page: &Page| anyhow::Ok(prose(&page.title, &spool.load(&page.content)?));
    let mut changes = Vec::new();
    for ((site, commonest), numbers) in undecided {
        let sampled = sample(numbers.iter().map(|&number| &pages[number]), SAMPLE_PAGES);
        let text = sampled.into_iter().map(text_of).collect::<Result<String>>()?;
        let (script, together) = (if commonest == Lang::Rus { Script::Cyrillic } else { Script::Latin }, detect(&text));
        let is_candidate =
            |lang: &Lang| *lang == commonest || Some(code(*lang)) == together || decided.contains(&(site, code(*lang)));
        let candidates = script.langs().iter().copied().filter(is_candidate).collect_vec();
        if candidates.len() == 1 {
            continue;
        }
        let detector = Detector::with_allowlist(candidates);
        let choose = |text: &str| detector.detect(text).filter(|it| it.confidence() > 0.5).map(|it| code(it.lang()));
        let usual = together.or_else(|| choose(&text)).unwrap_or(code(commonest));
        let of_page = |number: usize| {
            let own = (pages[number].format != Format::Record).then(|| text_of(&pages[number])).transpose()?;
            Ok((number, own.and_then(|text| choose(&text)).unwrap_or(usual)))
        };
        changes.extend(numbers.into_par_iter().map(of_page).collect::<Result<Vec<_>>>()?);
    }
    changes.into_iter().for_each(|(number, code)| pages[number].lang = code.into());
    Ok(())
}

/// A sample of a page's sentences. Technical text in other scripts is full of Latin names, which are left out of it.
fn prose(title: &str, content: &PageText) -> String {
    let prose = content.paragraphs.iter().filter(|it| it.is_prose() && it.role != Role::Code).collect_vec();
    let long = prose.iter().copied().filter(|paragraph| paragraph.range.len() >= MIN_PARAGRAPH_BYTES).collect_vec();
    let paragraphs = if long.is_empty() { prose } else { long };
    let bytes_each = PARAGRAPH_BYTES * PARAGRAPHS / paragraphs.len().clamp(1, PARAGRAPHS);
    let sampled = paragraphs.iter().step_by(paragraphs.len().div_ceil(PARAGRAPHS).max(1));
    let texts = sampled.map(|paragraph| content.text_of(paragraph)).chain([title]);
    let words = texts.flat_map(|text| text[..text.floor_char_boundary(bytes_each)].split_whitespace());
    let (names, mut words): (Vec<_>, Vec<_>) = words.partition(|word| is_identifier(word));
    // Where there is nothing else, one name still tells the script.
    if !words.iter().any(|word| word.contains(char::is_alphabetic)) {
        words.extend(names.first());
    }
    let mut text: String = words.into_iter().flat_map(|word| [word, " "]).collect();
    let is_other_script = |c: &char| c.is_alphabetic() && matches!(c, '\u{370}'..'\u{1E00}' | '\u{2000}'..);
    let other_bytes: usize = text.chars().filter(is_other_script).map(char::len_utf8).sum();
    if other_bytes > text.bytes().filter(u8::is_ascii_alphabetic).count() {
        text.retain(|c| !c.is_ascii_alphabetic());
    }
    text
}

/// Such as `java.lang.Object` or `readLine`. It is in no language, but a page full of them reads as French or Latin.
fn is_identifier(word: &str) -> bool {
    let has_hump = |it: &[u8]| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase();
    let is_joined = |it: &[u8]| it[0].is_ascii_alphanumeric() && b"._".contains(&it[1]) && it[2].is_ascii_alphabetic();
    word.is_ascii() && (word.as_bytes().windows(2).any(has_hump) || word.as_bytes().windows(3).any(is_joined))
}

/// `None` unless it is sure.
fn detect(text: &str) -> Option<&'static str> {
    // A list of names looks like some language too. Sentences in the Latin script differ from it by their little words.
    let words = || text.split_whitespace().filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()));
    let is_list = words().filter(|word| word.len() <= 3).count() * 12 < words().count();
    let found = (text.len() >= MIN_BYTES && !is_list).then(|| whatlang::detect(text)).flatten()?;
    found.is_reliable().then(|| code(found.lang()))
}

fn by_script(text: &str) -> &'static str {
    let has_kana = || text.contains(|c| matches!(c, '\u{3041}'..='\u{30FA}'));
    match whatlang::detect_script(text) {
        None => "",
        Some(Script::Latin) => "en",
        Some(Script::Cyrillic) => "ru",
        Some(Script::Mandarin) if has_kana() => "ja",
        Some(script) => code(script.langs()[0]),
    }
}

/// The two letters that `lang` would have.
fn code(lang: Lang) -> &'static str {
    match lang {
        // ISO 639-1 has codes only for the families of these.
        Lang::Cmn => "zh",
        Lang::Pes => "fa",
        _ => isolang::Language::from_639_3(lang.code()).and_then(|it| it.to_639_1()).unwrap_or(lang.code()),
    }
}

/// About a quarter of the characters of a Traditional text are not in common use on the mainland.
fn is_traditional(text: &str) -> bool {
    let han = || text.chars().filter(|&c| is_han(c));
    han().filter(|&c| !is_common_hanzi(c)).count() * 10 > han().count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_of_names_alone_has_their_script() {
        assert_eq!(by_script(&prose("iPhone 15", &PageText::default())), "en");
    }

    #[test]
    fn names_from_code_are_told_from_words() {
        for name in ["java.lang.Object", "(readLine),", "max_length", "ConstantDescs"] {
            assert!(is_identifier(name), "{name}");
        }
        for word in ["Bonjour.", "l'été", "USA", "well-known", "调用readLine方法"] {
            assert!(!is_identifier(word), "{word}");
        }
    }
}
