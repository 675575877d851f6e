//! The entry script, `findling.js`: the JS API with the engine and the head inside it, so that a
//! reader gets all three in one round trip. Its first line tells the CLI where the head lies.

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use findling_core::bundle::{Address, FORMAT_VERSION, FileName};
use findling_core::text::Language;

pub const SCRIPT_NAME: &str = "findling.js";
/// How each of the bundle's scripts starts.
pub const MARKER: &str = "// Findling ";

pub fn script(address: Address, head: &[u8], languages: &[Language]) -> String {
    let stemmers =
        findling_dist::STEMMERS.iter().filter(|(code, _)| languages.iter().any(|language| language.code() == *code));
    let stemmers: String =
        stemmers.map(|(code, wasm)| format!("{code}:\"{}\",", BASE64_STANDARD.encode(wasm))).collect();
    let Address { offset, length, .. } = address;
    let file = address.file.path();
    let (head, engine) = (BASE64_STANDARD.encode(head), BASE64_STANDARD.encode(findling_dist::ENGINE));
    format!(
        "{MARKER}bundle {FORMAT_VERSION} {file} {offset} {length}\n\
         const BUNDLE={{file:\"{file}\",offset:{offset},head:\"{head}\",engine:\"{engine}\",stemmers:{{{stemmers}}}}};\n{}",
        findling_dist::API
    )
}

/// The line of an entry script that declares the bundle's constants.
pub fn constants(script: &str) -> &str {
    script.lines().nth(1).unwrap_or_default()
}

pub fn head_address(first_line: &str) -> Result<Address> {
    let fields: Vec<&str> = first_line.strip_prefix(MARKER).unwrap_or_default().split_whitespace().collect();
    let ["bundle", version, address @ ..] = fields.as_slice() else {
        bail!("it was not written by Findling, or it is damaged")
    };
    if version.parse() != Ok(FORMAT_VERSION) {
        bail!("it has format {version} and this Findling reads format {FORMAT_VERSION}: rebuild the bundle");
    }
    let read = || {
        let [file, offset, length] = address else { return None };
        Some(Address { file: FileName::from_path(file)?, offset: offset.parse().ok()?, length: length.parse().ok()? })
    };
    read().context("its first line is damaged")
}
