//! The entry script, `findling.js`: the JS API with the engine and the head inside it, so that a
//! reader gets all three in one round trip. Its first line tells the CLI where the head lies.

use crate::indexer::SortNames;
use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use findling_core::bundle::{Address, FORMAT_VERSION, FileName};
use findling_core::text::Language;
use xxhash_rust::xxh32::xxh32;

pub const SCRIPT_NAME: &str = "findling.js";
/// How each of the bundle's scripts starts.
pub const MARKER: &str = "// Findling ";

/// The lists that the API gives as `index.languages` and so on, as a JavaScript object.
pub fn names(languages: &[String], sorts: &SortNames, has_similar: bool) -> String {
    // Escaped, so that no name can end its string, or the `<script>` element of a standalone file.
    let escaped = |c: char| if c.is_ascii_alphanumeric() { c.into() } else { c.escape_unicode().to_string() };
    let list = |names: &[String]| {
        Vec::from_iter(names.iter().map(|name| format!("\"{}\"", String::from_iter(name.chars().map(escaped)))))
            .join(",")
    };
    let [languages, sorts, numbers, dates] = [languages, &sorts.all, &sorts.numbers, &sorts.dates].map(list);
    let similar = if has_similar { ",hasSimilar:true" } else { "" };
    format!("{{languages:[{languages}],sorts:[{sorts}],numbers:[{numbers}],dates:[{dates}]{similar}}}")
}

pub fn script(address: Address, head: &[u8], languages: &[Language], names: &str) -> String {
    let stemmers =
        findling_dist::STEMMERS.iter().filter(|(code, _)| languages.iter().any(|language| language.code() == *code));
    let stemmers: String =
        stemmers.map(|(code, wasm)| format!("{code}:\"{}\",", BASE64_STANDARD.encode(wasm))).collect();
    let Address { offset, length, .. } = address;
    let file = address.file.path();
    let (head, engine) = (BASE64_STANDARD.encode(head), BASE64_STANDARD.encode(findling_dist::ENGINE));
    let body = format!(
        "const BUNDLE={{file:\"{file}\",offset:{offset},names:{names},head:\"{head}\",engine:\"{engine}\",stemmers:{{{stemmers}}}}};\n{}",
        findling_dist::API
    );
    format!("{MARKER}bundle {FORMAT_VERSION} {file} {offset} {length} {}\n{body}", checksum(&body))
}

/// Another of the bundle's scripts. By the checksum, a browser tells it from an error page before saving it.
pub fn marked(name: &str, body: &str) -> String {
    format!("{MARKER}{name} {}\n{body}", checksum(body))
}

/// By lines, as git on Windows changes their ends.
fn checksum(body: &str) -> u32 {
    body.lines().fold(0, |sum, line| xxh32(line.as_bytes(), sum))
}

/// The line of an entry script that declares the bundle's constants.
pub fn constants(script: &str) -> &str {
    script.lines().nth(1).unwrap_or_default()
}

/// What [`names`] gave for this entry script. Its names have no comma or colon but in escapes.
pub fn names_in(script: &str) -> Option<&str> {
    Some(constants(script).split_once(",names:")?.1.split_once(",head:")?.0)
}

/// Checks the script, and gives the head's address.
pub fn head_address(script: &str) -> Result<Address> {
    let (first_line, body) = script.split_once('\n').unwrap_or_default();
    let fields: Vec<&str> = first_line.strip_prefix(MARKER).unwrap_or_default().split_whitespace().collect();
    let ["bundle", version, address @ ..] = fields.as_slice() else {
        bail!("it was not written by Findling, or it is damaged")
    };
    if version.parse() != Ok(FORMAT_VERSION) {
        bail!("it has format {version} and this Findling reads format {FORMAT_VERSION}: rebuild the bundle");
    }
    let read = || {
        let [file, offset, length, sum] = address else { return None };
        sum.parse().ok().filter(|&sum: &u32| sum == checksum(body))?;
        Some(Address { file: FileName::from_path(file)?, offset: offset.parse().ok()?, length: length.parse().ok()? })
    };
    read().context("it is damaged: rebuild the bundle or upload it again")
}
