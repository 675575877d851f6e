//! The HTTP response in a record, as it came over the wire.

use super::reader::{Headers, Record};
use anyhow::{Context, Result, bail};
use findling_document::read_within_limit;
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use httparse::Status;
use std::io::Read;

pub struct Response<'a> {
    pub status: u16,
    pub content_type: String,
    pub headers: Headers,
    body: &'a [u8],
}

impl<'a> Response<'a> {
    /// A `resource` record is a body without a head.
    pub fn of(record: &'a Record) -> Result<Self> {
        let mut body = &record.block[..];
        if record.fields.get("WARC-Type") == "resource" {
            let content_type = record.fields.get("Content-Type").into();
            return Ok(Self { status: 200, content_type, headers: Headers::default(), body });
        }
        let code = body.split(u8::is_ascii_whitespace).nth(1).filter(|_| body.starts_with(b"HTTP/"));
        let status = code.and_then(|code| str::from_utf8(code).ok()?.parse().ok());
        let status = status.context("a damaged WARC record (it holds no HTTP response)")?;
        let headers = Headers::read(&mut body)?;
        Ok(Self { status, content_type: headers.get("Content-Type").into(), headers, body })
    }

    /// Some tools decode a body and keep the headers that say otherwise, so its first bytes count too.
    pub fn body(&self) -> Result<Vec<u8>> {
        let is_chunked = self.headers.get("Transfer-Encoding").eq_ignore_ascii_case("chunked")
            && matches!(httparse::parse_chunk_size(self.body), Ok(Status::Complete(_)) if self.body[0] != b'\r');
        let body =
            if is_chunked { join_chunks(self.body).context("its chunks are cut short")? } else { self.body.into() };
        let decoder: Box<dyn Read> = match self.headers.get("Content-Encoding").to_ascii_lowercase().as_str() {
            "gzip" | "x-gzip" if body.starts_with(&[0x1F, 0x8B]) => Box::new(MultiGzDecoder::new(&body[..])),
            _ if body.starts_with(b"<") => return Ok(body),
            "deflate" if body.starts_with(&[0x78]) => Box::new(ZlibDecoder::new(&body[..])),
            "deflate" => Box::new(DeflateDecoder::new(&body[..])),
            "br" => Box::new(brotli_decompressor::Decompressor::new(&body[..], 4096)),
            "zstd" => Box::new(zstd::Decoder::with_buffer(&body[..])?),
            "" | "identity" | "none" | "gzip" | "x-gzip" => return Ok(body),
            other => bail!("its Content-Encoding is unknown: {other}"),
        };
        read_within_limit(decoder).context("cannot decompress it")
    }
}

fn join_chunks(mut rest: &[u8]) -> Option<Vec<u8>> {
    let mut body = Vec::new();
    loop {
        let Ok(Status::Complete((start, size))) = httparse::parse_chunk_size(rest) else { return None };
        if size == 0 {
            return Some(body);
        }
        let (chunk, after) = rest[start..].split_at_checked(size.try_into().ok()?)?;
        body.extend(chunk);
        rest = after.strip_prefix(b"\r\n")?;
    }
}
