//! Reads JSON Lines: one record a line, with `url`, `title`, `text` and any other fields.
//! Each record becomes a small HTML page, so that it is indexed as any other.

use super::{FOLDER_ROOT, Format, MAX_PAGE_BYTES, RawPage, Visitor, too_large};
use crate::extract::{Field, links};
use crate::progress::Progress;
use crate::report::Skip;
use anyhow::{Context, Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use foldhash::{HashMap, HashSet};
use htmlize::{escape_attribute, escape_text};
use rayon::prelude::*;
use serde_json::{Map, Value};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use url::Url;

/// A field with no more different values than this, none of them long, is a filter.
const MAX_FILTER_VALUES: usize = 100;
const MAX_FILTER_VALUE_BYTES: usize = 100;

type Record = Map<String, Value>;

pub fn is_records(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ["jsonl", "ndjson"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// The lines that are not blank, with their numbers. One that is too long is cut one byte past the limit.
fn lines(path: &Path) -> io::Result<impl Iterator<Item = io::Result<(usize, Vec<u8>)>> + Send> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(File::open(path)?);
    let mut reader = BufReader::new(decoded);
    let mut next = move |number| {
        let mut line = Vec::new();
        if (&mut reader).take(MAX_PAGE_BYTES + 1).read_until(b'\n', &mut line)? as u64 > MAX_PAGE_BYTES
            && !line.ends_with(b"\n")
        {
            reader.skip_until(b'\n')?;
        }
        Ok((!line.is_empty()).then_some((number, line)))
    };
    Ok((1..)
        .map_while(move |number| next(number).transpose())
        .filter(|line| !line.as_ref().is_ok_and(|(_, line)| json_of(line).is_empty())))
}

/// A line without what joining files, or writing them as one JSON list, puts around a record.
fn json_of(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii();
    if matches!(line, b"[" | b"]") { b"" } else { line.strip_suffix(b",").unwrap_or(line) }
}

/// One cause for the whole file is better than a warning for each of its lines.
fn check_layout(first_line: &[u8]) -> Result<()> {
    let json = json_of(first_line);
    ensure!(!json.starts_with(b"[{"), "this is one JSON list: `jq -c '.[]'` writes it with a record on each line");
    ensure!(json != b"{", "a record must stand on one line: `jq -c 'arrays[] // .'` writes them so");
    ensure!(!json.contains(&b'\r'), "its lines end in a bare CR: save it with LF or CRLF");
    Ok(())
}

fn parse(line: &[u8]) -> Result<Record> {
    ensure!(line.len() as u64 <= MAX_PAGE_BYTES, too_large());
    match serde_json::from_slice(json_of(line)) {
        // `Title` and `URL` are meant as `title` and `url`.
        Ok(Value::Object(record)) => {
            Ok(record.into_iter().map(|(name, value)| (own_name(&name).map_or(name, String::from), value)).collect())
        }
        Ok(_) => bail!("a line must be one JSON object"),
        Err(error) => bail!("not JSON: {}", error.to_string().replace(" at line 1 ", " at ")),
    }
}

fn own_name(name: &str) -> Option<&'static str> {
    ["url", "title", "text", "lang", "noindex", "robots"].into_iter().find(|own| own.eq_ignore_ascii_case(name.trim()))
}

/// A field's values as text. Objects and `null` have none.
fn values(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Number(_) | Value::Bool(_) => vec![value.to_string()],
        Value::Array(items) => items.iter().flat_map(values).collect(),
        Value::Object(_) | Value::Null => Vec::new(),
    }
}

pub fn read(path: &Path, progress: Progress, visit: &Visitor) -> Result<()> {
    let cannot_read = || format!("cannot read {}", path.display());
    let mut count = 0;
    let mut seen: HashMap<String, Option<HashSet<String>>> = HashMap::default();
    for line in lines(path).with_context(cannot_read)? {
        let (number, line) = line.with_context(cannot_read)?;
        if count == 0 {
            check_layout(&line).with_context(|| format!("{}:{number}", path.display()))?;
        }
        count += 1;
        for (name, value) in parse(&line).unwrap_or_default().into_iter().filter(|(name, _)| own_name(name).is_none()) {
            let few = seen.entry(name).or_insert_with(|| Some(HashSet::default()));
            few.iter_mut().for_each(|few| few.extend(values(&value)));
            few.take_if(|few| {
                value.is_number()
                    || few.len() > MAX_FILTER_VALUES
                    || few.iter().any(|value| value.len() > MAX_FILTER_VALUE_BYTES)
            });
        }
    }
    let is_filter = |name: &str| seen.get(name).is_some_and(Option::is_some);

    let bar = progress.bar("Reading", count);
    lines(path).with_context(cannot_read)?.par_bridge().try_for_each(|line| {
        let (number, line) = line.with_context(cannot_read)?;
        bar.inc(1);
        let page = parse(&line).and_then(|record| to_page(&record, &is_filter));
        visit(format!("{}:{number}", path.display()), page.map_err(|error| Skip::Unreadable(error.to_string())))
    })
}

/// `/img/a` and `img/a.png` are, but not `TCP/IP` or `2021/03/04`.
fn is_address(text: &str) -> bool {
    let has_ending = text.rsplit_once('/').is_some_and(|(_, name)| name.contains('.'));
    !text.contains(' ') && (has_ending || text.starts_with('/') || text.contains("://") || text.starts_with("data:"))
}

fn to_page(record: &Record, is_filter: &dyn Fn(&str) -> bool) -> Result<RawPage> {
    let text = |name| record.get(name).map(values).unwrap_or_default().join("\n");
    let href =
        record.get("url").and_then(Value::as_str).filter(|url| !url.trim().is_empty()).context("it has no \"url\"")?;
    let mut url = links::resolve(&Url::parse(FOLDER_ROOT)?, href)
        .context("its \"url\" is neither a path nor an http(s) address")?;
    url.set_fragment(href.trim().split_once('#').map(|(_, fragment)| fragment));
    ensure!(!(text("title") + &text("text")).trim().is_empty(), "it has neither \"title\" nor \"text\"");

    let is_noindex = !["", "false", "no", "0"].contains(&text("noindex").trim().to_lowercase().as_str());
    let mut html = format!(
        "<html lang=\"{}\"><meta name=robots content=\"{}\"><title>{}</title><main>",
        escape_attribute(text("lang")),
        escape_attribute(if is_noindex { "noindex".into() } else { text("robots") }),
        escape_text(text("title"))
    );
    let mut paragraphs = text("text").replace("\r\n", "\n");
    let mut fields = Vec::new();
    for (name, value) in record.iter().filter(|(name, _)| own_name(name).is_none()) {
        let values = values(value);
        // Words such as an author's name are searched too. An address of an image is not words.
        for words in values.iter().filter(|text| !value.is_boolean() && !is_address(text)) {
            paragraphs.extend(["\n\n", words]);
        }
        fields.push(Field { name: name.clone(), values, is_filter: is_filter(name), is_sort: !value.is_array() });
    }
    paragraphs.split("\n\n").for_each(|paragraph| html.extend(["<p>", &escape_text(paragraph)]));
    Ok(RawPage { url, format: Format::Html, bytes: html.into(), charset: Some("utf-8".into()), category: None, fields })
}
