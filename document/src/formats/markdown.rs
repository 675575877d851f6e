//! Markdown, as CommonMark with GitHub's extensions, and its *front matter*: the block of names and values at its top.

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

/// A sentence that only mentions one of these would turn all the text after it into that element's content.
const RAW_TEXT_TAGS: [&str; 7] =
    ["<iframe>", "<noscript>", "<script>", "<style>", "<template>", "<textarea>", "<title>"];

/// The comments of Liquid, of Hugo's templates and MDX, and of Obsidian. Markdown itself takes them for text.
static TEMPLATE_COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let liquid = r"\{%-?\s*comment\s*-?%\}.*?\{%-?\s*endcomment\s*-?%\}";
    let pattern = format!(r"(?s){liquid}|\{{?\{{/\*.*?\*/\}}\}}?|%%[^\n]+?%%|(?m:^%%$.*?^%%$)");
    Regex::new(&pattern).expect("the pattern is valid")
});

pub fn read(input: Input) -> Result<Document> {
    let text = text::decode(&input)?;
    let (front_matter, markdown) = split(&text)?;
    let FrontMatter { title, authors, language, date, summary } = FrontMatter::read(&front_matter)?;
    let markdown = without_comments(markdown);
    let unclosed: Vec<&str> =
        RAW_TEXT_TAGS.into_iter().filter(|tag| !markdown.contains(&format!("</{}", &tag[1..]))).collect();
    let events = || {
        Parser::new_ext(&markdown, EXTENSIONS).map(|event| match event {
            Event::InlineHtml(tag) if unclosed.contains(&&*tag) => Event::Text(tag),
            other => other,
        })
    };
    let mut body = String::new();
    pulldown_cmark::html::push_html(&mut body, events());
    summary.iter().for_each(|text| body.extend(["<p>", &escape_text(text)]));
    let title = title.or_else(|| top_heading(events()));
    Ok(Document { title, authors, languages: Vec::from_iter(language), date, body })
}

/// What looks like a comment in a sample of code is a part of that sample.
fn without_comments(markdown: &str) -> String {
    let mut masked = markdown.to_owned();
    for (event, range) in Parser::new_ext(markdown, EXTENSIONS).into_offset_iter() {
        if matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))) {
            masked.replace_range(range.clone(), &" ".repeat(range.len()));
        }
    }
    let (mut kept, mut at) = (String::new(), 0);
    for comment in TEMPLATE_COMMENT.find_iter(&masked) {
        kept += &markdown[std::mem::replace(&mut at, comment.end())..comment.start()];
    }
    kept + &markdown[at..]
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
    // Hugo also takes a JSON object, and Pelican lines such as `Title: Tea` with no fence.
    let mut json = serde_json::Deserializer::from_str(text).into_iter();
    if let Some(Ok(front_matter)) = json.next() {
        return Ok((front_matter, &text[json.byte_offset()..]));
    }
    let (head, markdown) = text.split_once("\n\n").unwrap_or((text, ""));
    let pair = |line: &str| line.split_once(':').map(|(name, value)| (name.into(), value.trim().into()));
    if head.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("title:"))
        && let Some(front_matter) = head.lines().map(pair).collect()
    {
        return Ok((front_matter, markdown));
    }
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
