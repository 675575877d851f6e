//! `semantic = true`, or the table `[semantic]`: search by meaning.

use super::entry::Entry;
use super::refuse_stray_setting;
use anyhow::Result;
use findling_core::text::primary_subtag;
use findling_index::{SemanticOptions, check_language};

pub fn read(entry: &Entry) -> Result<Option<SemanticOptions>> {
    let mut options = SemanticOptions::default();
    if !entry.is_table() {
        return Ok(entry.flag()?.then_some(options));
    }
    for entry in entry.table()? {
        refuse_stray_setting(&entry)?;
        match entry.known_as(&["model", "languages", "words"])? {
            "model" => {
                let folder = entry.path().ok().filter(|path| path.is_dir());
                options.model = folder.map_or(entry.text()?.trim().into(), |path| path.to_string_lossy().into());
            }
            "languages" => {
                options.languages =
                    Some(entry.items().iter().map(|item| item.parsed(parse_language)).collect::<Result<_>>()?)
            }
            _ => options.words = entry.count()?,
        }
    }
    Ok(Some(options))
}

fn parse_language(tag: &str) -> Result<String> {
    let code = primary_subtag(tag).to_ascii_lowercase();
    check_language(&code).map(|()| code)
}
