//! Which columns of a table, or keys of JSON objects, make a record's address, title and text.

use super::record::rule_for;
use crate::rules::FieldRule;
use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;
use findling_common::some_of;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};
use std::path::{Path, PathBuf};

/// The headings that are taken for each of a record's own keys, the best first.
const USUAL_HEADINGS: [(&str, &str); 4] = [
    ("url", "url link permalink uri href ссылка 网址 链接"),
    ("title", "title name название заглавие заголовок наименование 标题 题名 书名 名称"),
    ("text", "text content body description abstract summary текст описание аннотация 正文 内容 简介 摘要 描述"),
    ("lang", "lang"),
];
/// As in RFC 6570, `{Name}` encodes all but the unreserved characters, and `{+Name}` leaves an address as it is.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const MAX_NAMES_IN_MESSAGE: usize = 20;

/// The owner's settings for files of records.
#[derive(Clone, Default)]
pub struct RecordSettings {
    /// The end of the path of the file that they are for. Without it, they are for all others.
    pub file: Option<PathBuf>,
    /// Each key that is to be made, such as `title` or a field's name, with what it is made of.
    pub keys: Vec<(String, Vec<Template>)>,
    /// The columns that hold lists, each with the text between its values.
    pub lists: Vec<(String, String)>,
    /// Of a table with no byte order mark.
    pub encoding: Option<&'static Encoding>,
}

impl RecordSettings {
    pub fn for_file<'a>(all: &'a [Self], path: &Path) -> Option<&'a Self> {
        let named = all.iter().find(|it| it.file.as_ref().is_some_and(|file| path.ends_with(file)));
        named.or(all.iter().find(|it| it.file.is_none()))
    }
}

#[derive(Clone)]
pub enum Template {
    /// The value of a column, which then is no field of its own.
    Column(String),
    Pieces(Vec<Piece>),
}

#[derive(Clone)]
pub enum Piece {
    Text(String),
    Column { name: String, is_verbatim: bool },
}

impl Template {
    /// The name of a column, or text with such names in braces.
    pub fn parse(text: &str) -> Result<Self> {
        if !text.contains(['{', '}']) {
            return Ok(Self::Column(text.into()));
        }
        let mut parts = text.split('{');
        let mut pieces = vec![Piece::Text(parts.next().unwrap_or_default().into())];
        for part in parts {
            let Some((name, after)) = part.split_once('}') else { bail!("a {{ is not closed in \"{text}\"") };
            let column =
                Piece::Column { name: name.trim_start_matches('+').into(), is_verbatim: name.starts_with('+') };
            pieces.extend([column, Piece::Text(after.into())]);
        }
        Ok(Self::Pieces(pieces))
    }

    fn columns(&self) -> Vec<&str> {
        match self {
            Self::Column(name) => vec![name],
            Self::Pieces(pieces) => pieces.iter().filter_map(Piece::column).collect(),
        }
    }

    /// An address needs all its columns filled, and other text needs one.
    fn fill(&self, object: &Map<String, Value>, is_address: bool) -> Option<Value> {
        let pieces = match self {
            Self::Column(name) => return find(object, name).cloned(),
            Self::Pieces(pieces) => pieces,
        };
        let (mut text, mut is_filled) = (String::new(), false);
        for piece in pieces {
            match (piece, piece.column().and_then(|name| as_text(find(object, name)?))) {
                (Piece::Text(fixed), _) => text += fixed,
                (_, None) if is_address => return None,
                (_, None) => {}
                (Piece::Column { is_verbatim, .. }, Some(value)) => {
                    let is_encoded = is_address && !is_verbatim;
                    text += &if is_encoded { utf8_percent_encode(&value, RESERVED).to_string() } else { value };
                    is_filled = true;
                }
            }
        }
        is_filled.then_some(text.into())
    }

    fn starts_as_address(&self) -> bool {
        let starts_so = |text: &str| text.starts_with('/') || text.contains("://");
        matches!(self, Self::Pieces(pieces) if matches!(&pieces[0], Piece::Text(text) if starts_so(text)))
    }
}

impl Piece {
    fn column(&self) -> Option<&str> {
        if let Self::Column { name, .. } = self { Some(name) } else { None }
    }
}

fn as_text(value: &Value) -> Option<String> {
    let text = match value {
        Value::Null | Value::Object(_) => return None,
        Value::String(text) => text.trim().into(),
        Value::Array(items) => Vec::from_iter(items.iter().filter_map(as_text)).join(", "),
        other => other.to_string(),
    };
    Some(text).filter(|text| !text.is_empty())
}

pub fn is_same_name(a: &str, b: &str) -> bool {
    a.trim().chars().flat_map(char::to_lowercase).eq(b.trim().chars().flat_map(char::to_lowercase))
}

/// A name with dots leads into nested objects.
fn find<'a>(object: &'a Map<String, Value>, name: &str) -> Option<&'a Value> {
    let own = |name| object.iter().find(|(key, _)| is_same_name(key, name)).map(|(_, value)| value);
    own(name).or_else(|| name.split_once('.').and_then(|(outer, inner)| find(own(outer)?.as_object()?, inner)))
}

/// Settings that have been checked against the columns of one file. The default changes nothing.
#[derive(Default)]
pub struct Mapping {
    keys: Vec<(String, Vec<Template>)>,
    lists: Vec<(String, String)>,
}

impl Mapping {
    /// Fails if the settings name a column that is not among `columns`, or if no column gives what a page needs.
    pub fn new(settings: &RecordSettings, columns: &[String], rules: &[FieldRule]) -> Result<Self> {
        let has = |name: &str| columns.iter().any(|column| is_same_name(column, name));
        let listed = || format!("its columns are {}", some_of(columns, MAX_NAMES_IN_MESSAGE));
        let named = settings.keys.iter().flat_map(|(_, templates)| templates).flat_map(Template::columns);
        let named: Vec<&str> = named.chain(settings.lists.iter().map(|(name, _)| name.as_str())).collect();
        if let Some(missing) = named.iter().find(|name| !has(name) && !name.split('.').next().is_some_and(has)) {
            bail!("it has no column \"{missing}\", which [records] names: {}", listed());
        }
        let mut keys = settings.keys.clone();
        for (key, headings) in USUAL_HEADINGS.into_iter().filter(|(key, _)| settings.keys.iter().all(|it| it.0 != *key))
        {
            // A column that the owner has a use for, or holds back, is not taken for something else.
            let is_free =
                |name: &str| rule_for(name, rules).is_none() && !named.iter().any(|it| is_same_name(it, name));
            let heading = headings.split(' ').find(|&name| has(name) && (name == key || is_free(name)));
            keys.extend(heading.map(|name| (key.into(), vec![Template::Column(name.into())])));
        }
        let is_set = |key| keys.iter().any(|(set, _)| set == key);
        let advice =
            |example| format!("{}. Under [records] in findling.toml, write a line such as {example}", listed());
        ensure!(is_set("url"), "no column holds an address: {}", advice("url = \"https://example.org/item/{ID}\""));
        ensure!(is_set("title") || is_set("text"), "no column holds a title: {}", advice("title = \"Book\""));
        Ok(Self { keys, lists: settings.lists.clone() })
    }

    pub fn apply(&self, mut object: Map<String, Value>) -> Map<String, Value> {
        for (key, value) in &mut object {
            let separator = self.lists.iter().find(|(name, _)| is_same_name(name, key));
            if let Some(((_, separator), text)) = separator.zip(value.as_str()) {
                *value = text.split(separator).map(str::trim).filter(|item| !item.is_empty()).collect();
            }
        }
        let make = |(key, templates): &(String, Vec<Template>)| {
            let values = templates.iter().filter_map(|it| it.fill(&object, key == "url" || it.starts_as_address()));
            let mut values: Vec<Value> = values.collect();
            (key.clone(), if templates.len() == 1 { values.pop().into() } else { values.into() })
        };
        let made: Vec<(String, Value)> = self.keys.iter().map(make).collect();
        let is_used_up = |column: &str| {
            let is_taken =
                |template: &Template| matches!(template, Template::Column(name) if is_same_name(name, column));
            self.keys.iter().any(|(key, templates)| is_same_name(key, column) || templates.iter().any(is_taken))
        };
        object.retain(|column, _| !is_used_up(column));
        object.extend(made);
        object
    }
}
