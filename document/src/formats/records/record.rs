//! One record, with its nested values laid flat and without what must stay private.

use super::mapping::is_same_name;
use crate::formats::html::has_word;
use crate::rules::FieldRule;
use crate::skip::Skip;
use crate::web::robots::RobotsDirectives;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// These make the page. All other names are fields.
const OWN_NAMES: [&str; 6] = ["url", "title", "text", "lang", "noindex", "robots"];
/// A field with one of these words in its name is held back.
const PRIVATE_WORDS: [&str; 11] = [
    "apikey",
    "confidential",
    "credentials",
    "internal",
    "passwd",
    "password",
    "passwords",
    "private",
    "secret",
    "secrets",
    "token",
];
/// Objects that hold the record's own marks, as in `{"frontmatter": {"draft": true}}`.
const WRAPPERS: [&str; 7] = ["attributes", "data", "fields", "frontmatter", "meta", "metadata", "params"];
const MAX_NAME_BYTES: usize = 200;
/// Values of `status` or `visibility`.
const UNPUBLISHED: [&str; 9] =
    ["auto-draft", "draft", "future", "internal", "private", "trash", "unpublished", "черновик", "草稿"];

#[derive(Default)]
pub struct Record {
    /// By their names, with dots between the levels: `specs.origin`.
    pub fields: BTreeMap<String, Values>,
    own: BTreeMap<&'static str, Vec<String>>,
    /// The names of the fields that are held back, though the settings do not say so.
    pub private_fields: Vec<String>,
    /// The names of those that the settings hold back.
    pub excluded_fields: Vec<String>,
    pub is_draft: bool,
}

#[derive(Default)]
pub struct Values {
    pub texts: Vec<String>,
    pub is_list: bool,
    pub is_number: bool,
    pub is_flag: bool,
}

/// Where a value stands in its record.
#[derive(Clone, Copy)]
struct Location<'a> {
    name: &'a str,
    /// It is a part of one of [`OWN_NAMES`], as `title.rendered` is.
    own: Option<&'static str>,
    is_list: bool,
    /// The first of the names on the way to it that is private.
    private: Option<&'a str>,
}

impl Record {
    pub fn new(object: &Map<String, Value>, rules: &[FieldRule]) -> Self {
        let mut record = Self { is_draft: is_marked_as_draft(object), ..Self::default() };
        record.add_object(object, Location { name: "", own: None, is_list: false, private: None }, rules);
        record
    }

    /// One of [`OWN_NAMES`], with `separator` between its parts.
    pub fn own(&self, name: &str, separator: &str) -> String {
        self.own.get(name).map(|parts| parts.join(separator)).unwrap_or_default()
    }

    pub fn reason_to_skip(&self) -> Option<Skip> {
        let noindex = self.own("noindex", " ").trim().to_lowercase();
        let is_noindex = (!noindex.is_empty() && flag(&noindex) != Some(false))
            || RobotsDirectives::from_header(&self.own("robots", ",")).noindex;
        is_noindex.then_some(Skip::NoIndex).or(self.is_draft.then_some(Skip::Draft))
    }

    fn add_object(&mut self, object: &Map<String, Value>, outer: Location, rules: &[FieldRule]) {
        for (key, value) in object {
            let name = if outer.name.is_empty() { key.clone() } else { format!("{}.{key}", outer.name) };
            let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
            let private = match rule_for(name, rules) {
                Some(rule) if !rule.is_published => {
                    self.excluded_fields.push(rule.name.clone());
                    continue;
                }
                Some(_) => None,
                None => outer.private.or(is_private(key).then_some(name)),
            };
            // `Title` and `URL` are meant as `title` and `url`.
            let own = outer.own.or(OWN_NAMES.into_iter().find(|own| own.eq_ignore_ascii_case(name.trim())));
            self.add(value, Location { name, own, private, ..outer }, rules);
        }
    }

    fn add(&mut self, value: &Value, location: Location, rules: &[FieldRule]) {
        let text = match value {
            Value::Null => return,
            // A product's variant may be a draft too, and some shops list fields as `{"key": …, "value": …}`.
            Value::Object(object)
                if is_draft(object) || object.get("key").and_then(Value::as_str).is_some_and(is_private) =>
            {
                return self.private_fields.push(format!("a part of {}", location.name));
            }
            Value::Object(object) => return self.add_object(object, location, rules),
            Value::Array(items) => {
                return items.iter().for_each(|item| self.add(item, Location { is_list: true, ..location }, rules));
            }
            Value::String(text) => text.clone(),
            Value::Number(_) | Value::Bool(_) => value.to_string(),
        };
        if let Some(name) = location.private {
            // `"private": false` holds nothing that anyone would miss.
            self.private_fields.extend((!value.is_boolean()).then(|| name.into()));
        } else if let Some(own) = location.own {
            let is_stray_flag = value.is_boolean() && location.name.contains('.');
            self.own.entry(own).or_default().extend((!is_stray_flag).then_some(text));
        } else {
            let values = self.fields.entry(location.name.into()).or_default();
            values.texts.push(text);
            (values.is_list, values.is_number, values.is_flag) =
                (location.is_list, value.is_number(), value.is_boolean());
        }
    }
}

pub fn rule_for<'a>(name: &str, rules: &'a [FieldRule]) -> Option<&'a FieldRule> {
    rules.iter().find(|rule| is_same_name(&rule.name, name))
}

fn is_private(key: &str) -> bool {
    // Words may be run together, as in `accesstoken` and `internalnotes`.
    let letters = letters(key);
    key.split('.').any(|part| part.trim_start().starts_with('_'))
        || has_word(key, &PRIVATE_WORDS)
        || ["internal", "password", "private"].iter().any(|word| letters.starts_with(word))
        || ["apikey", "password", "secret", "token"].iter().any(|word| letters.ends_with(word))
}

fn letters(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn is_marked_as_draft(object: &Map<String, Value>) -> bool {
    let wrapped = object.iter().filter_map(|(key, value)| Some((key, value.as_object()?)));
    is_draft(object) || wrapped.filter(|(key, _)| WRAPPERS.contains(&letters(key).as_str())).any(|it| is_draft(it.1))
}

fn is_draft(object: &Map<String, Value>) -> bool {
    object.iter().any(|(key, value)| {
        let word = || value.as_str().map_or_else(|| value.to_string(), |text| text.trim().to_lowercase());
        match letters(key).trim_start_matches("is") {
            "draft" | "private" | "unpublished" | "черновик" | "草稿" => flag(&word()) == Some(true),
            "published" | "publish" | "public" | "опубликовано" => flag(&word()) == Some(false),
            "status" | "poststatus" | "visibility" | "статус" | "状态" => {
                UNPUBLISHED.contains(&word().as_str())
            }
            _ => false,
        }
    })
}

/// Spreadsheets and databases export true and false in many ways.
fn flag(word: &str) -> Option<bool> {
    match word {
        "true" | "t" | "yes" | "y" | "on" | "1" | "1.0" | "да" | "истина" | "是" => Some(true),
        "false" | "f" | "no" | "n" | "off" | "0" | "0.0" | "нет" | "ложь" | "否" => Some(false),
        _ => None,
    }
}
