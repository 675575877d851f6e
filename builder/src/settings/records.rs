//! `[records]`: how the columns of a table, or the keys of JSON objects, become pages.

use super::entry::Entry;
use super::refuse_stray_setting;
use anyhow::{Context, Result, ensure};
use findling_document::records::{RecordSettings, Template};
use findling_document::web::encoding;

/// One table, or several that are headed `[[records]]`.
pub fn read(entry: &Entry) -> Result<Vec<RecordSettings>> {
    let mut all: Vec<RecordSettings> = Vec::new();
    for table in entry.items() {
        let settings = read_table(&table)?;
        if all.iter().any(|other| other.file == settings.file) {
            return Err(table.error("each [[records]] needs a file of its own: file = \"books.csv\""));
        }
        all.push(settings);
    }
    Ok(all)
}

fn read_table(table: &Entry) -> Result<RecordSettings> {
    let mut settings = RecordSettings::default();
    for entry in table.table()? {
        refuse_stray_setting(&entry)?;
        match entry.known_as(&["file", "url", "title", "text", "lang", "fields", "split", "encoding"])? {
            "file" => settings.file = Some(entry.text()?.trim().replace('\\', "/").trim_start_matches("./").into()),
            "encoding" => settings.encoding = Some(entry.parsed(parse_encoding)?),
            "fields" => {
                for field in entry.table()? {
                    settings.keys.push((field.name.clone(), templates(&field)?));
                }
            }
            "split" => {
                for column in entry.table()? {
                    let separator = column.text()?;
                    ensure!(!separator.is_empty(), column.error("give the text between the values, such as \";\""));
                    settings.lists.push((column.name.clone(), separator.into()));
                }
            }
            key => settings.keys.push((key.into(), templates(&entry)?)),
        }
    }
    Ok(settings)
}

fn templates(entry: &Entry) -> Result<Vec<Template>> {
    entry.items().iter().map(|item| item.parsed(Template::parse)).collect()
}

fn parse_encoding(name: &str) -> Result<&'static encoding_rs::Encoding> {
    encoding::named(name).with_context(|| format!("\"{name}\" is no encoding such as windows-1251 or gbk"))
}
