//! Cuts a WARC file (ISO 28500) into records, and finds the next one after any damage.

use anyhow::{Context, Result};
use findling_document::{MAX_PAGE_BYTES, too_large};
use flate2::bufread::GzDecoder;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

const MAX_HEAD_BYTES: u64 = 1 << 20;
/// So much blank space after a block shows its end, whatever follows.
const MAX_GAP_BYTES: usize = 1000;
const GZIP: [u8; 3] = [0x1F, 0x8B, 8];

/// The named fields of a record or of an HTTP message.
#[derive(Default)]
pub struct Headers(Vec<(String, String)>);

impl Headers {
    /// Reads up to a blank line. Lines that are no field, such as a status line, are passed over.
    pub fn read(input: &mut impl BufRead) -> io::Result<Self> {
        let mut fields = Vec::new();
        for line in input.take(MAX_HEAD_BYTES).split(b'\n') {
            match String::from_utf8_lossy(&line?).trim() {
                "" => break,
                line => {
                    fields.extend(line.split_once(':').map(|(name, value)| (name.trim().into(), value.trim().into())))
                }
            }
        }
        Ok(Self(fields))
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Empty if there is none.
    pub fn get(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Record {
    pub fields: Headers,
    pub block: Vec<u8>,
    /// Why the block is not whole.
    pub fault: Option<String>,
}

impl Record {
    fn damaged(fields: Headers, cause: impl std::fmt::Display) -> Self {
        Self { fields, block: Vec::new(), fault: Some(format!("a damaged WARC record ({cause})")) }
    }
}

type RecordSink<'a> = dyn FnMut(Record) -> Result<()> + 'a;

pub fn read(path: &Path, take: &mut RecordSink) -> Result<()> {
    let cannot_read = || format!("cannot read {}", path.display());
    let mut file = BufReader::with_capacity(1 << 16, File::open(path).with_context(cannot_read)?);
    let start = file.fill_buf().with_context(cannot_read)?;
    if start.starts_with(b"WARC/") || !(start.starts_with(&GZIP) || path.extension().is_some_and(|end| end == "gz")) {
        return records(file, false, take).map(drop);
    }
    // Most archives give each record a gzip member of its own, so damage ends with that member.
    let mut is_resyncing = false;
    while !file.fill_buf().with_context(cannot_read)?.is_empty() {
        let start = file.stream_position()?;
        is_resyncing = !records(BufReader::new(GzDecoder::new(&mut file)), is_resyncing, take)?;
        if is_resyncing {
            file.seek(SeekFrom::Start(start + 1))?;
            seek_member(&mut file).with_context(cannot_read)?;
        }
    }
    Ok(())
}

fn seek_member(file: &mut BufReader<File>) -> io::Result<()> {
    let mut last = [0; 3];
    for byte in Read::by_ref(file).bytes() {
        last = [last[1], last[2], byte?];
        if last == GZIP {
            return file.seek_relative(-3);
        }
    }
    Ok(())
}

/// Returns whether the stream could be read to its end. `is_resyncing` holds from a damaged record until the start of
/// the next sound one, so that each damaged place is reported once.
fn records(input: impl BufRead, mut is_resyncing: bool, take: &mut RecordSink) -> Result<bool> {
    let mut input = Lookahead { ahead: VecDeque::new(), rest: input };
    loop {
        let mut record = Record::default();
        match next(&mut input, &mut record, &mut is_resyncing) {
            Ok(false) => return Ok(true),
            Ok(true) => take(record)?,
            Err(_) if is_resyncing => return Ok(false),
            Err(error) => return take(Record::damaged(record.fields, error)).map(|()| false),
        }
    }
}

fn line(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    input.take(MAX_HEAD_BYTES).read_until(b'\n', &mut line).map(|_| line)
}

/// A record that was cut short has the next one start in the middle of a line.
fn starts_record(line: &[u8]) -> bool {
    [b"WARC/1.0", b"WARC/1.1"].iter().any(|version| line.trim_ascii_end().ends_with(*version))
}

/// A stream with the bytes that were read from it ahead of time.
struct Lookahead<R> {
    ahead: VecDeque<u8>,
    rest: R,
}

/// Fills `record`, or returns false at the end.
fn next(input: &mut Lookahead<impl BufRead>, record: &mut Record, is_resyncing: &mut bool) -> io::Result<bool> {
    let Lookahead { ahead, rest } = input;
    let input = &mut Read::chain(&mut *ahead, &mut *rest);
    loop {
        match line(input)? {
            line if line.is_empty() => return Ok(false),
            line if starts_record(&line) => break,
            line if *is_resyncing || line.trim_ascii().is_empty() => {}
            _ => {
                (*record, *is_resyncing) = (Record::damaged(Headers::default(), "it does not start with WARC/1"), true);
                return Ok(true);
            }
        }
    }
    *is_resyncing = false;
    record.fields = Headers::read(input)?;
    let length = record.fields.get("Content-Length").parse::<u64>();
    let Some(&length) = length.as_ref().ok().filter(|&&length| length <= MAX_PAGE_BYTES) else {
        record.fault = Some(length.map_or("a damaged WARC record (it has no length)".into(), |_| too_large()));
        *is_resyncing = true;
        return Ok(true);
    };
    if ends_after(length as usize, ahead, rest)? {
        ahead.take(length).read_to_end(&mut record.block)?;
    } else {
        (*record, *is_resyncing) = (Record::damaged(std::mem::take(&mut record.fields), "its length is wrong"), true);
    }
    Ok(true)
}

/// Only what follows a block shows whether its length is right. Reading on also checks a gzip member's sum.
/// Nothing leaves the queue, so a wrong length costs no second reading.
fn ends_after(length: usize, ahead: &mut VecDeque<u8>, rest: &mut impl BufRead) -> io::Result<bool> {
    let mut peek = |at: usize| {
        while ahead.len() <= at && !rest.fill_buf()?.is_empty() {
            let count = ahead.write(rest.fill_buf()?)?;
            rest.consume(count);
        }
        io::Result::Ok(ahead.get(at).copied())
    };
    if length > 0 && peek(length - 1)?.is_none() {
        return Ok(false);
    }
    let mut after = Vec::new();
    let mut gap = 0;
    while after.len() < gap + b"WARC/".len() && gap < MAX_GAP_BYTES {
        let Some(byte) = peek(length + after.len())? else { break };
        gap += usize::from(gap == after.len() && byte.is_ascii_whitespace());
        after.push(byte);
    }
    let (gap, next) = after.split_at(gap);
    Ok(next.is_empty() || next == b"WARC/" || matches!(gap, b"\r\n\r\n" | b"\n\n"))
}
