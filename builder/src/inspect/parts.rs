//! A finding in words, for the terminal and for the owner's page alike.

use super::explain::{Finding, Indexed};
use serde::Serialize;

pub const MINOR_HEADING: &str = "counts for less";

#[derive(Serialize)]
pub struct Part {
    /// Empty for the first part.
    pub heading: String,
    pub lines: Vec<String>,
}

impl Finding {
    pub fn parts(&self) -> Vec<Part> {
        let line = match self {
            Self::Indexed(page) => return describe(page),
            Self::LeftOut(name, reason) => format!("{name} is left out: {reason}"),
            Self::Merged(name, original) => format!(
                "{name} is merged with {original}, which has the same text and fields. A search in its own category finds it"
            ),
        };
        vec![Part { heading: String::new(), lines: vec![line] }]
    }
}

fn describe(page: &Indexed) -> Vec<Part> {
    let mut lines = header(&page.url, &page.title, &page.meta);
    lines.extend((!page.language.is_empty()).then(|| format!("Lang:  {}", page.language)));
    lines.extend(page.boost.map(|boost| format!("Boost: {boost}")));
    if let Some(newest) = &page.newest_version {
        lines.push(format!("Note:  an older version. It is merged with {newest}, unless only it matches"));
    } else if page.is_superseded {
        lines.push("Note:  ranks lower, as it is from an older version or names another page as canonical".into());
    }
    let mut parts = vec![Part { heading: String::new(), lines }];
    let mut add = |heading: &str, lines: Vec<String>| {
        parts.extend((!lines.is_empty()).then(|| Part { heading: heading.into(), lines }));
    };
    for section in page.content.chunk_by(|a, b| a.0 == b.0) {
        add(&place(&section[0].0), section.iter().map(|(_, text)| text.clone()).collect());
    }
    add(MINOR_HEADING, page.minor.clone());
    let frame = page.frame.iter().map(|(text, owner)| format!("{text} → {owner}"));
    add("frames the site, and finds one page", frame.collect());
    add("left out: hidden, and nothing on the page opens it", page.hidden_text.iter().cloned().collect());
    parts
}

pub fn header(url: &str, title: &str, meta: &[(String, String)]) -> Vec<String> {
    let meta = meta.iter().map(|(name, value)| format!("Meta:  {name}: {value}"));
    [format!("URL:   {}", if url.is_empty() { "/" } else { url }), format!("Title: {title}")]
        .into_iter()
        .chain(meta)
        .collect()
}

pub fn place(anchor: &str) -> String {
    if anchor.is_empty() { "top of the page".into() } else { format!("#{anchor}") }
}
