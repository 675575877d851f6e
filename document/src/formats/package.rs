//! A ZIP archive of XML files, as DOCX, ODT and EPUB all are. The files in it are called *parts*.

use crate::size::{MAX_PAGE_BYTES, too_large};
use crate::web::encoding;
use anyhow::{Context, Result, bail, ensure};
use encoding_rs::UTF_8;
use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use roxmltree::{Node, ParsingOptions};
use std::io::{Cursor, Read};
use zip::ZipArchive;

const MAX_NODES: u32 = 4_000_000;
/// The readers recurse into elements.
const MAX_DEPTH: usize = 200;
/// Of Microsoft's older container, in which Office also keeps a document that has a password.
const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// Each part's index in the archive, by its [`key`].
    indexes: HashMap<String, usize>,
    /// The limit holds for all parts together, as a small archive can unpack to any size.
    bytes_left: u64,
}

/// Names are compared without regard to letter case, and some programs on Windows write them with `\`.
fn key(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches('/').to_lowercase()
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        if bytes.starts_with(COMPOUND_FILE_SIGNATURE) {
            bail!("an encrypted document, or one in the old .doc format under another name");
        }
        let archive = ZipArchive::new(Cursor::new(bytes)).context("a damaged document")?;
        let names = archive.file_names().zip(0..).filter_map(|(name, index)| Some((key(&name.ok()?), index)));
        let names = Vec::from_iter(names);
        // Some books were packed together with the folder around them.
        let folder = names.iter().find_map(|(name, _)| name.strip_suffix("meta-inf/container.xml")).unwrap_or_default();
        let folder = if names.iter().all(|(name, _)| name.starts_with(folder)) { folder.len() } else { 0 };
        let indexes = names.iter().map(|(name, index)| (name[folder..].into(), *index)).collect();
        Ok(Self { indexes, archive, bytes_left: MAX_PAGE_BYTES })
    }

    /// `None` if there is no such part.
    pub fn bytes(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(&index) = self.indexes.get(&key(name)) else { return Ok(None) };
        let damaged = || format!("a damaged document: cannot unpack {name}");
        let mut bytes = Vec::new();
        let part = self.archive.by_index(index).with_context(damaged)?;
        let size = part.take(self.bytes_left + 1).read_to_end(&mut bytes).with_context(damaged)?;
        let left = self.bytes_left.checked_sub(size as u64);
        self.bytes_left = left.with_context(|| format!("when unpacked, it is {}", too_large()))?;
        Ok(Some(bytes))
    }

    /// A part that is missing reads as XML with nothing in it.
    pub fn optional(&mut self, name: &str) -> Result<Part> {
        let bytes = self.bytes(name)?.unwrap_or_else(|| b"<none/>".into());
        let text = encoding::in_xml_declaration(&bytes).unwrap_or(UTF_8).decode(&bytes).0.trim_start().into();
        Ok(Part { name: name.into(), text })
    }

    pub fn required(&mut self, name: &str) -> Result<Part> {
        ensure!(
            self.indexes.contains_key(&key(name)),
            "a damaged document, or one in another format: it has no {name}"
        );
        self.optional(name)
    }
}

pub struct Part {
    name: String,
    text: String,
}

impl Part {
    pub fn parse(&self) -> Result<roxmltree::Document<'_>> {
        let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..ParsingOptions::default() };
        let xml = match roxmltree::Document::parse_with_options(&self.text, options) {
            Err(roxmltree::Error::NodesLimitReached) => {
                bail!("it has more elements and texts than the limit of 4 million")
            }
            parsed => parsed.with_context(|| format!("a damaged document: {} is not XML", self.name))?,
        };
        let is_too_deep = xml.descendants().any(|node| node.ancestors().nth(MAX_DEPTH).is_some());
        ensure!(!is_too_deep, "its XML is nested deeper than the limit of {MAX_DEPTH}");
        Ok(xml)
    }
}

/// The name of the part that a link in the part `from` leads to.
pub fn resolve(from: &str, href: &str) -> String {
    let path = percent_decode_str(href.split('#').next().unwrap_or_default()).decode_utf8_lossy();
    let mut segments: Vec<&str> = if path.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    segments.pop();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}

/// Finds elements and attributes by their local names, as each format has several versions with namespaces of their own.
pub trait Element<'a>: Sized {
    fn name(self) -> &'a str;
    fn get(self, attribute: &str) -> Option<&'a str>;
    fn child(self, name: &str) -> Option<Self>;
    /// The elements of this name at any depth below.
    fn all(self, name: &str) -> impl Iterator<Item = Self>;

    /// The texts of [`all`](Self::all), without those that are blank.
    fn texts(self, name: &str) -> impl Iterator<Item = String>;
}

impl<'a> Element<'a> for Node<'a, 'a> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn get(self, attribute: &str) -> Option<&'a str> {
        self.attributes().find(|found| found.name() == attribute).map(|found| found.value())
    }

    fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }

    fn all(self, name: &str) -> impl Iterator<Item = Self> {
        self.descendants().filter(move |node| node.name() == name)
    }

    fn texts(self, name: &str) -> impl Iterator<Item = String> {
        self.all(name).filter_map(|node| node.text()).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
    }
}
