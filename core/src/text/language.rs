//! Picks a stemmer by the script of a word and the language of its page.

use super::chars::fold_char;
use super::platform;
use frostem::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

/// A language that has a Snowball stemmer, by its two-letter code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Language([u8; 2]);

impl Language {
    /// Stems Latin words as English and Cyrillic ones as Russian. The English stemmer is in the engine.
    pub const DEFAULT: Self = Self(*b"en");
    /// No page has this language, since every page's Cyrillic words are stemmed as Russian. It names the stemmer.
    pub const RUSSIAN: Self = Self(*b"ru");

    /// The language for a page's `lang`, in small letters.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn of_page(tag: &str) -> Self {
        match *primary_subtag(tag).as_bytes() {
            [b'n', b'b' | b'n'] => Self(*b"no"),
            [a, b] if [a, b] != *b"ru" && Algorithm::from_name(primary_subtag(tag)).is_ok() => Self([a, b]),
            _ => Self::DEFAULT,
        }
    }

    pub fn code(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }

    /// Whether it writes compounds as one word.
    pub fn has_compounds(self) -> bool {
        matches!(&self.0, b"da" | b"de" | b"et" | b"fi" | b"hu" | b"nl" | b"no" | b"sv")
    }

    fn is_written_in(self, script: Script) -> bool {
        match &self.0 {
            b"sr" => script != Script::Other,
            b"uk" => script == Script::Cyrillic,
            b"ar" | b"el" | b"fa" | b"hi" | b"hy" | b"ne" | b"ta" | b"yi" => script == Script::Other,
            _ => script == Script::Latin,
        }
    }
}

/// `pt` for `pt-br`.
pub fn primary_subtag(tag: &str) -> &str {
    tag.split(['-', '_']).next().unwrap_or(tag)
}

pub const SIMPLIFIED_CHINESE: &str = "zh-CN";
const TRADITIONAL_CHINESE: &str = "zh-TW";

/// Which of the two ways to write Chinese a tag in small letters names, by its script or else by its region.
pub fn chinese_variant(tag: &str) -> Option<&'static str> {
    match tag.as_bytes().strip_prefix(b"zh")?.split(|byte| matches!(byte, b'-' | b'_')).nth(1)? {
        b"hans" | b"cn" | b"sg" | b"my" => Some(SIMPLIFIED_CHINESE),
        b"hant" | b"tw" | b"hk" | b"mo" => Some(TRADITIONAL_CHINESE),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Latin,
    Cyrillic,
    Other,
}

/// The script of a form that is a plain word. Numbers and names from code have none.
fn script(form: &str) -> Option<Script> {
    if form.bytes().any(|byte| byte.is_ascii() && !byte.is_ascii_lowercase()) {
        return None;
    }
    match form.chars().next()? {
        ..'\u{250}' => Some(Script::Latin),
        '\u{400}'..'\u{530}' => Some(Script::Cyrillic),
        '\u{370}'..'\u{E00}' => Some(Script::Other),
        _ => None,
    }
}

/// The term for `token`, whose form is `form`, on a page in `language`.
pub fn stem(token: &str, form: &str, language: Language) -> String {
    let stem = match script(form) {
        Some(script) if language != Language::DEFAULT && language.is_written_in(script) => {
            stem_accented(token, form, language)
        }
        Some(Script::Latin) => Some(Stemmer::new(Algorithm::English).stem(form).into_owned()),
        Some(Script::Cyrillic) => stem_russian(form),
        _ => None,
    };
    stem.filter(|stem| !stem.is_empty()).unwrap_or_else(|| form.into())
}

/// Snowball leaves the vowel that comes and goes in рисунок and рисунка, ячеек and ячейка, or
/// узел and узла. It is dropped from every stem that could have one, so all forms agree.
fn stem_russian(form: &str) -> Option<String> {
    let mut stem = platform::stem(Language::RUSSIAN.code(), form)?;
    // One pass takes система to систем, but систем to сист.
    if stem.chars().count() >= 5 {
        stem = platform::stem(Language::RUSSIAN.code(), &stem)?;
    }
    let mut letters = stem.chars();
    if let (Some(last @ ('к' | 'ц' | 'л')), Some('о' | 'е' | 'ь' | 'й')) = (letters.next_back(), letters.next_back())
        && letters.as_str().len() >= 4
    {
        stem.truncate(letters.as_str().len());
        stem.push(last);
    }
    Some(stem)
}

/// Most stemmers know endings by their accents, so those come off only afterwards.
fn stem_accented(token: &str, form: &str, language: Language) -> Option<String> {
    // In scripts other than Latin, Greek and Cyrillic, folding only unifies spellings that must stem alike.
    let is_plain = !token.is_ascii()
        && token
            .chars()
            .all(|c| !matches!(c, '-' | '‐' | '‑' | '\'' | '’' | 'ʼ' | ' ' | '\u{530}'..'\u{1E00}' | '\u{2000}'..));
    let word = if is_plain { platform::lowercase(token) } else { form.into() };
    let mut stem = String::new();
    platform::stem(language.code(), &word)?.chars().for_each(|c| fold_char(c, &mut stem));
    Some(stem)
}
