//! Cuts a JSON Lines file into records, as people save such files.

use crate::size::{MAX_PAGE_BYTES, too_large};
use anyhow::{Result, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::{Map, Value};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

pub struct Line {
    /// From 1.
    pub number: usize,
    pub bytes: Vec<u8>,
}

/// The lines that are not blank. One that is too long is cut one byte past the limit.
pub fn lines(path: &Path) -> io::Result<impl Iterator<Item = io::Result<Line>> + Send> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(File::open(path)?);
    let mut reader = BufReader::new(decoded);
    let mut next = move |number| {
        let mut line = Vec::new();
        if (&mut reader).take(MAX_PAGE_BYTES + 1).read_until(b'\n', &mut line)? as u64 > MAX_PAGE_BYTES
            && !line.ends_with(b"\n")
        {
            reader.skip_until(b'\n')?;
        }
        Ok((!line.is_empty()).then_some(Line { number, bytes: line }))
    };
    Ok((1..)
        .map_while(move |number| next(number).transpose())
        .filter(|line| !line.as_ref().is_ok_and(|line| json_of(&line.bytes).is_empty())))
}

/// A line without what joining files, or writing them as one JSON list, puts around a record.
fn json_of(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line).trim_ascii();
    if matches!(line, b"[" | b"]") { b"" } else { line.strip_suffix(b",").unwrap_or(line) }
}

/// One cause for the whole file is better than a warning for each of its lines.
pub fn check_layout(first_line: &[u8]) -> Result<()> {
    let json = json_of(first_line);
    ensure!(!json.starts_with(b"[{"), "this is one JSON list: give the file a name that ends in .json");
    ensure!(json != b"{", "a record must stand on one line: `jq -c 'arrays[] // .'` writes them so");
    ensure!(!json.contains(&b'\r'), "its lines end in a bare CR: save it with LF or CRLF");
    Ok(())
}

pub fn parse(line: &[u8]) -> Result<Map<String, Value>> {
    ensure!(line.len() as u64 <= MAX_PAGE_BYTES, too_large());
    match serde_json::from_slice(json_of(line)) {
        Ok(Value::Object(record)) => Ok(record),
        Ok(_) => bail!("a record must be one JSON object"),
        Err(error) => bail!("not JSON: {}", error.to_string().replace(" at line 1 ", " at ")),
    }
}
