//! A Markdown file's front matter is a record about that file, and has the same marks for drafts.

use super::record::Record;
use crate::skip::Skip;
use serde_json::{Map, Value};

/// The keys that are for readers. All others stay out, as they are mostly for the site's generator.
pub struct FrontMatter {
    pub title: Option<String>,
    pub authors: Vec<String>,
    pub language: Option<String>,
    pub date: Option<String>,
    /// The description and the tags, which are searched as text.
    pub summary: Vec<String>,
}

impl FrontMatter {
    pub fn read(object: &Map<String, Value>) -> Result<Self, Skip> {
        let record = Record::new(object, &[]);
        record.reason_to_skip().map_or(Ok(()), Err)?;
        let values = |names: &[&str]| -> Vec<String> {
            let is_wanted = |field: &str| names.iter().any(|name| name.eq_ignore_ascii_case(field));
            let fields = record.fields.iter().filter(|(field, _)| is_wanted(field));
            fields.flat_map(|(_, values)| values.texts.clone()).collect()
        };
        let own = |name| Some(record.own(name, " ")).filter(|text| !text.trim().is_empty());
        // The `toml` library hands over a date as an object with one text in it.
        let toml_date = || Some(object.get("date")?.as_object()?.values().next()?.as_str()?.to_owned());
        Ok(Self {
            title: own("title"),
            authors: values(&["author", "authors", "author.name", "authors.name"]),
            language: own("lang").or(values(&["language"]).pop()),
            date: values(&["date"]).pop().or_else(toml_date),
            summary: values(&["categories", "description", "keywords", "subtitle", "summary", "tags"]),
        })
    }
}
