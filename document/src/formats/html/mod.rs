//! Reads one HTML page as a reader sees it: `parse` builds its tree, `metadata` reads what it says about itself, and
//! `walk` gathers its paragraphs, sections and links.

mod appearance;
mod cards;
mod conventions;
mod css;
mod elements;
mod fields;
mod generator_marks;
mod hreflang;
mod layout;
mod limits;
mod metadata;
mod open_tag;
mod openers;
mod outline;
mod outlinks;
mod parse;
mod picture;
mod redirect;
mod seams;
mod structured;
mod technical;
mod tex;
mod text;
mod visibility;
mod walk;

pub use conventions::has_word;
pub use metadata::GENERATOR;
pub use parse::parse;
pub use picture::GUESS_MARK;
pub use structured::DECLARED_FIELDS;

use super::RawPage;
use crate::page::ExtractedPage;
use crate::rules::Rules;
use crate::skip::{Skip, Skipped};
use metadata::Metadata;
use parse::Parsed;
use visibility::Visibility;

/// Fails for a page that is not to be indexed, such as a redirect or one that is marked `noindex`.
pub fn extract(raw: &RawPage, rules: &Rules) -> Result<ExtractedPage, Skipped> {
    let Parsed { html, encoding, warning } = parse(&raw.bytes, raw.charset.as_deref()).map_err(Skip::Unreadable)?;
    let metadata = Metadata::read(&html, &raw.url, encoding, rules);
    if let Some(skipped) = metadata.reason_to_skip() {
        return Err(skipped);
    }
    let mut walked = walk::walk(&html, &metadata);
    if let Some(skipped) = redirect::by_script(&html, &metadata, &walked.content, &walked.links)
        && !rules.is_let_in
    {
        return Err(skipped);
    }
    let visibility = Visibility { html: &html, metadata: &metadata, placements: walked.placements };
    let found = fields::read(&visibility, &rules.fields, &raw.fields);
    walked.content.meta = found.meta;
    let warnings: Vec<&str> = [warning.as_deref(), walked.warning, found.warning].into_iter().flatten().collect();
    let title = found.title.unwrap_or(metadata.title);
    let used = rules.selectors().map(|(_, selector)| selector).filter(|it| it.select(&html).next().is_some());
    if title.is_empty() && walked.content.text.is_empty() {
        return Err(Skip::Empty.into());
    }
    Ok(ExtractedPage {
        title,
        first_heading: walked.first_heading,
        lang: rules.language.clone().unwrap_or(metadata.lang),
        hreflang: metadata.hreflang,
        first_alternate: metadata.first_alternate,
        link: found.link,
        used_selectors: used.map(|selector| selector.text.clone()).collect(),
        canonical: metadata.canonical,
        has_marked_body: metadata.has_marked_body,
        content: walked.content,
        links: walked.links,
        fields: found.fields,
        hidden_text: walked.hidden_text,
        warning: (!warnings.is_empty()).then(|| warnings.join("; ")),
    })
}
