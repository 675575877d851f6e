//! What every format of document is read into, and the HTML page that is made of that.

use crate::page::PageText;
use crate::rules::Rules;
use htmlize::{escape_attribute, escape_text};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::Url;

const MAX_TITLE_CHARS: usize = 120;
/// What programs put where nobody has typed a name.
const NO_AUTHORS: [&str; 11] = [
    "admin",
    "administrator",
    "anonymous",
    "author",
    "microsoft office user",
    "python-docx",
    "unknown",
    "user",
    "windows user",
    "пользователь",
    "пользователь windows",
];

/// It depends on a file's bytes alone, so a cache can keep it whatever the settings are.
#[derive(Default, Serialize, Deserialize)]
pub struct Document {
    pub(super) title: Option<String>,
    pub(super) authors: Vec<String>,
    /// The language tags that the file declares, the likeliest first.
    pub(super) languages: Vec<String>,
    pub(super) date: Option<String>,
    /// HTML.
    pub(super) body: String,
}

impl Document {
    pub(super) fn to_html(&self, rules: &Rules) -> String {
        let scripts = ScriptCounts::of(&self.body);
        let language = self.languages.iter().find(|tag| scripts.suit(tag)).map_or("", String::as_str);
        let title = escape_text(self.title.as_deref().unwrap_or_default());
        let mut html = format!("<!doctype html><html lang=\"{}\"><title>{title}</title>", escape_attribute(language));
        let authors = self.authors.iter().map(|name| name.trim()).filter(|name| is_a_name(name));
        let authors = Vec::from_iter(authors).join(", ");
        for (property, value) in [("author", authors.as_str()), ("published_time", self.date.as_deref().unwrap_or(""))]
        {
            html += &format!("<meta property=article:{property} content=\"{}\">", escape_attribute(value));
        }
        let is_held_back = rules.fields.iter().any(|rule| rule.covers("author") && !rule.is_published);
        // The names are searched too. They come last, so that an excerpt shows them only if they match.
        html + &format!("<main>{}<p>{}</main>", self.body, escape_text(if is_held_back { "" } else { &authors }))
    }
}

/// Mail addresses, paths and the names of accounts such as `OFFICE\heron` are not for readers.
fn is_a_name(author: &str) -> bool {
    !(author.is_empty() || author.contains(['@', '/', '\\']) || NO_AUTHORS.contains(&author.to_lowercase().as_str()))
}

/// Many programs put the name of the file that they printed in a document's title.
pub fn is_meaningful(title: &str) -> bool {
    const ENDINGS: [&str; 10] = [".doc", ".docx", ".dvi", ".indd", ".odt", ".pdf", ".ps", ".rtf", ".tex", ".txt"];
    let title = title.trim().to_lowercase();
    let is_file = ENDINGS.iter().any(|ending| title.ends_with(ending)) || title.contains(":\\");
    !(is_file || matches!(title.as_str(), "" | "untitled" | "unknown") || title.starts_with("microsoft word - "))
}

/// The first of `lines` that has a letter, if it is short enough for a title.
pub fn first_line<'a>(mut lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let line = lines.find(|line| line.contains(char::is_alphabetic))?.trim();
    (line.chars().count() <= MAX_TITLE_CHARS).then(|| line.into())
}

/// A document without a title goes by its first paragraph, or else by its file's name.
pub fn fallback_title(url: &Url, content: &PageText) -> String {
    let paragraphs = content.paragraphs.iter().filter(|paragraph| paragraph.is_prose());
    first_line(paragraphs.map(|paragraph| content.text_of(paragraph))).unwrap_or_else(|| {
        let name = percent_decode_str(url.path().rsplit('/').next().unwrap_or_default()).decode_utf8_lossy();
        name.replace(char::is_control, " ")
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Latin,
    Cyrillic,
    Cjk,
    Other,
}

/// How many letters a text has of each [`Script`]. Word processors declare their template's language, mostly English,
/// whatever is then typed. So a declared language counts only if the text is written in its script.
struct ScriptCounts([usize; 4]);

impl ScriptCounts {
    fn of(html: &str) -> Self {
        let mut counts = [0; 4];
        let parts = html.split('<').filter(|part| !part.starts_with("style") && !part.starts_with("script"));
        let texts = parts.map(|part| part.split_once('>').map_or(part, |(_, text)| text));
        for letter in texts.flat_map(str::chars).filter(|c| c.is_alphabetic()) {
            let (script, weight) = match letter {
                ..'\u{370}' | '\u{1E00}'..='\u{1EFF}' => (Script::Latin, 1),
                '\u{400}'..='\u{52F}' => (Script::Cyrillic, 1),
                // Such a character says about as much as three letters.
                '\u{2E80}'..='\u{D7FF}' => (Script::Cjk, 3),
                _ => (Script::Other, 1),
            };
            counts[script as usize] += weight;
        }
        Self(counts)
    }

    fn suit(&self, tag: &str) -> bool {
        let language = findling_core::text::primary_subtag(tag).to_ascii_lowercase();
        let is_in = |tags: &str| tags.split(' ').any(|known| known == language);
        let script = match () {
            () if language.len() < 2 || is_in("mul und zxx") => return false,
            () if is_in("ba be bg kk ky mk mn ru sr tg tt uk") => Script::Cyrillic,
            () if is_in("ja ko zh") => Script::Cjk,
            () if is_in("am ar bn el fa gu he hi hy ka km kn lo ml mr my ne pa si ta te th ur yi") => Script::Other,
            () => Script::Latin,
        };
        // Code and names put Latin letters in texts of any language.
        self.0[script as usize] * if script == Script::Latin { 2 } else { 5 } >= self.0.iter().sum()
    }
}
