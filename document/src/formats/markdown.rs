//! Markdown, as CommonMark with GitHub's extensions, and its *front matter*: the YAML or TOML block at its top.

use super::records::FrontMatter;
use super::{Document, Input, text};
use anyhow::{Result, anyhow};
use htmlize::escape_text;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use regex::Regex;
use serde_json::{Map, Value};
use std::sync::LazyLock;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_HEADING_ATTRIBUTES)
    .union(Options::ENABLE_DEFINITION_LIST)
    .union(Options::ENABLE_GFM);

/// The comments of Liquid, of Hugo's templates and MDX, and of Obsidian. Markdown itself takes them for text.
static TEMPLATE_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let liquid = r"\{%-?\s*comment\s*-?%\}.*?\{%-?\s*endcomment\s*-?%\}";
    Regex::new(&format!(r"(?s){liquid}|\{{?\{{/\*.*?\*/\}}\}}?|\n%%\n.*?\n%%\n")).expect("the pattern is valid")
});

pub fn read(input: Input) -> Result<Document> {
    let text = text::decode(&input)?;
    let (front_matter, markdown) = split(&text)?;
    let FrontMatter { title, authors, language, date, summary } = FrontMatter::read(&front_matter)?;
    let markdown = TEMPLATE_COMMENT.replace_all(markdown, "\n");
    let events = || Parser::new_ext(&markdown, EXTENSIONS);
    let mut body = String::new();
    pulldown_cmark::html::push_html(&mut body, events());
    summary.iter().for_each(|text| body.extend(["<p>", &escape_text(text)]));
    let title = title.or_else(|| top_heading(events()));
    Ok(Document { title, authors, languages: Vec::from_iter(language), date, body })
}

fn top_heading<'a>(events: impl Iterator<Item = Event<'a>>) -> Option<String> {
    let mut from_heading = events.skip_while(|event| !matches!(event, Event::Start(Tag::Heading { .. })));
    from_heading.next().filter(|start| matches!(start, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })))?;
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => text.into_string(),
        Event::SoftBreak => " ".into(),
        _ => String::new(),
    };
    Some(from_heading.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_)))).map(text).collect())
}

/// The front matter and the rest. Front matter that cannot be read is an error, as it may mark a draft.
fn split(text: &str) -> Result<(Map<String, Value>, &str)> {
    let none = Ok((Map::new(), text));
    let (fence, rest) = text.trim_start().split_once('\n').unwrap_or_default();
    let fence = fence.trim_end();
    if !matches!(fence, "---" | "+++") {
        return none;
    }
    let is_end = |line: &str| line.trim_end() == fence || (fence == "---" && line.trim_end() == "...");
    let length: usize = rest.split_inclusive('\n').take_while(|line| !is_end(line)).map(str::len).sum();
    // The block keeps its line numbers for messages.
    let block = "\n".repeat(text[..text.len() - rest.len()].matches('\n').count()) + &rest[..length];
    let markdown = rest[length..].split_once('\n').map_or("", |(_, markdown)| markdown);
    let parsed = if fence == "+++" {
        let line =
            |error: &toml::de::Error| 1 + block[..error.span().map_or(0, |span| span.start)].matches('\n').count();
        toml::from_str(&block).map_err(|error| format!("TOML: line {}: {}", line(&error), error.message()))
    } else {
        serde_saphyr::from_str(&block).map_err(|error| format!("YAML: {error}"))
    };
    // `---` is also a ruled line, after which any text may follow.
    let first_word = block.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).next();
    match parsed {
        Ok(Value::Object(front_matter)) => Ok((front_matter, markdown)),
        Ok(Value::Null) if length < rest.len() => Ok((Map::new(), markdown)),
        _ if fence == "---" && !first_word.is_some_and(|word| word.contains([':', '：'])) => none,
        Ok(_) => Err(anyhow!("its front matter is not YAML: write each line as `name: value`")),
        Err(cause) => Err(anyhow!("its front matter is not {}", cause.lines().next().unwrap_or_default())),
    }
}
