//! How a bundle stores each page's similar pages, and how the CLI reads them. `web/src/related/` reads them in the browser.
//!
//! A page that only shows related posts should not have to download the engine. So this is a B-tree of its own, whose
//! nodes are JSON in zlib streams, which a browser reads by itself. Its root is a constant in `findling-related.js`.

use anyhow::Result;
use findling_core::bundle::block_index::{Child, Location, Sink};
use findling_core::bundle::{ALIGNMENT, Address as BlockAddress, FileName};
use findling_core::search::{Hit, Map, joined_url};
use findling_document::web::links::{FOLDER_ROOT, decoded};
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use std::io::{self, Read};
use url::{Position, Url};

pub const SCRIPT_NAME: &str = "findling-related.js";
/// How many similar pages are stored for each page, and how many are given by default.
pub const MAX_HITS: usize = 10;
pub const DEFAULT_HITS: usize = 5;
const CHILDREN_PER_NODE: usize = 48;
/// Of the parts of an address after its path, no more than this many are looked at.
const MAX_PARAMETERS: usize = 12;
const CONSTANT_START: &str = "const SIMILAR=";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this bundle has no similar pages: build it with --similar, or with similar = true in findling.toml")]
    NotBuilt,
    #[error("no page has the address \"{0}\"")]
    UnknownPage(String),
}

/// What a page is filed under.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Address {
    /// The URL from its path on: decoded, without the first slash, `index.html` or `.html`.
    pub key: String,
    /// Without `www.`. It is empty for a page of a folder, whose key counts from the site's root.
    host: String,
}

impl Address {
    /// `url` is whole, or relative to the site's root.
    pub(crate) fn of(url: &str) -> Self {
        let url = resolve(url, "/").expect("a page has a valid URL");
        Self { key: path_key(&decoded(url.path())[1..]) + &decoded(&url[Position::AfterPath..]), host: host_of(&url) }
    }

    pub(crate) fn cmp(&self, other: &Self) -> Ordering {
        compare_keys(&self.key, &other.key).then_with(|| self.host.cmp(&other.host))
    }
}

/// As JavaScript compares strings.
fn compare_keys(a: &str, b: &str) -> Ordering {
    a.encode_utf16().cmp(b.encode_utf16())
}

fn resolve(url: &str, root: &str) -> Option<Url> {
    Url::parse(FOLDER_ROOT).ok()?.join(root).ok()?.join(url).ok()
}

fn host_of(url: &Url) -> String {
    let host = if url.as_str().starts_with(FOLDER_ROOT) { "" } else { &url[Position::BeforeHost..Position::AfterPort] };
    host.strip_prefix("www.").unwrap_or(host).into()
}

fn path_key(path: &str) -> String {
    let path = [".html", ".htm"].iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path);
    path.strip_suffix("index").filter(|folder| folder.is_empty() || folder.ends_with('/')).unwrap_or(path).into()
}

/// The keys that `url` may mean, the likeliest first: with its parameters and then with ever fewer, from the site's root
/// and from the host's, and with and without a last slash.
fn keys_for(url: &Url, root: &Url) -> Vec<String> {
    let (path, rest) = (decoded(url.path()), decoded(&url[Position::AfterPath..]));
    let roots = [decoded(root.path()), "/".into()];
    let paths =
        roots.iter().filter_map(|root| path.strip_prefix(&**root).or((**root == format!("{path}/")).then_some("")));
    let both = |key: String| {
        let other = key.strip_suffix('/').map_or_else(|| format!("{key}/"), String::from);
        [key, other]
    };
    let paths: Vec<String> = paths.map(path_key).flat_map(both).collect();
    let ends = rest.match_indices(['?', '&', '#']).map(|(at, _)| at).take(MAX_PARAMETERS).chain([rest.len()]);
    let rests: Vec<&str> = ends.map(|end| &rest[..end]).collect();
    rests.iter().rev().flat_map(|rest| paths.iter().map(move |path| format!("{path}{rest}"))).collect()
}

#[derive(Serialize, Deserialize)]
pub struct StoredHit {
    /// As in a passage.
    pub url: String,
    pub title: String,
    pub excerpt: String,
    pub score: f64,
    pub meta: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    pub address: Address,
    pub hits: Vec<StoredHit>,
}

/// A child's first key, and its file, offset and length. Without a file, it lies in that of its parent.
#[derive(Serialize, Deserialize)]
struct Branch(String, Option<String>, u32, u32);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Node {
    Branches(Vec<Branch>),
    Entries(Vec<Entry>),
}

impl Node {
    /// The block is the zlib stream's length in four bytes, the stream, and zeros up to the alignment of all blocks.
    fn seal(&self) -> Vec<u8> {
        let json = serde_json::to_vec(self).expect("a node serialises");
        let mut block = vec![0; 4];
        let length = ZlibEncoder::new(&json[..], Compression::default()).read_to_end(&mut block);
        block[..4].copy_from_slice(&(length.expect("memory can be read") as u32).to_le_bytes());
        block.resize(block.len().next_multiple_of(ALIGNMENT as usize), 0);
        block
    }

    fn open(block: &[u8]) -> Option<Self> {
        serde_json::from_reader(io::BufReader::new(ZlibDecoder::new(block.get(4..)?))).ok()
    }
}

pub(crate) fn seal_leaf(entries: Vec<Entry>) -> Vec<u8> {
    Node::Entries(entries).seal()
}

/// The root of the tree.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tree {
    base_url: Option<String>,
    /// The file of the branches that name none.
    file: String,
    branches: Vec<Branch>,
}

fn branches(sink: &dyn Sink, children: &[Child]) -> Vec<Branch> {
    let branch = |child: &Child| {
        let Location { file, offset, length } = sink.locate(child.block);
        Branch(String::from_utf8_lossy(&child.key).into(), file.map(|file| file.path()), offset, length)
    };
    children.iter().map(branch).collect()
}

/// Writes the nodes above the leaves in `blocks`, adds them to that list, and returns the root's children.
pub(crate) fn write_nodes(sink: &mut dyn Sink, blocks: &mut Vec<Child>) -> io::Result<Vec<Child>> {
    let mut level = blocks.clone();
    while level.len() > CHILDREN_PER_NODE {
        let node = |children: &[Child]| {
            let block = Node::Branches(branches(sink, children)).seal();
            Ok(Child { key: children[0].key.clone(), block: sink.push(&block)? })
        };
        level = level.chunks(CHILDREN_PER_NODE).map(node).collect::<io::Result<_>>()?;
        blocks.extend_from_slice(&level);
    }
    // The section's block index serves only to list the files, so any keys in order will do.
    blocks.iter_mut().zip(0u32..).for_each(|(block, number)| block.key = number.to_be_bytes().into());
    Ok(level)
}

impl Tree {
    /// `children` are what [`write_nodes`] gave. Those in the file that is still open get their name from [`Self::script`].
    pub(crate) fn new(sink: &dyn Sink, children: &[Child], base_url: Option<String>) -> Self {
        Self { base_url, file: String::new(), branches: branches(sink, children) }
    }

    /// The text of `findling-related.js` after its first line.
    pub(crate) fn script(self, last_file: FileName) -> String {
        let json = serde_json::to_string(&Self { file: last_file.path(), ..self }).expect("a tree serialises");
        format!("{CONSTANT_START}{json};\n{}", findling_dist::RELATED)
    }

    pub fn from_script(script: &str) -> Option<Self> {
        serde_json::from_str(script.lines().nth(1)?.strip_prefix(CONSTANT_START)?.strip_suffix(';')?).ok()
    }

    /// The pages most like the one at `url`. `read` gives the bytes of a block.
    pub fn similar(&self, url: &str, limit: usize, read: impl Fn(BlockAddress) -> Result<Vec<u8>>) -> Result<Vec<Hit>> {
        let unknown = || Error::UnknownPage(url.into());
        let root = self.base_url.as_deref().unwrap_or("/");
        let (whole, root_url) = resolve(url, root).zip(resolve("", root)).ok_or_else(unknown)?;
        // A path fits a page on any host, and a folder's page fits any host.
        let host = Url::parse(url).map(|_| host_of(&whole)).unwrap_or_default();
        let fits = |entry: &Entry| host.is_empty() || entry.address.host.is_empty();
        for key in keys_for(&whole, &root_url) {
            let entries = self.entries(&key, &read)?;
            let on_host = entries.iter().find(|entry| entry.address.host == host_of(&whole));
            let Some(entry) = on_host.or(entries.iter().find(|entry| fits(entry))) else { continue };
            let hit = |stored: &StoredHit| Hit {
                url: joined_url(root, &stored.url),
                title: stored.title.clone(),
                excerpt: stored.excerpt.clone(),
                section: None,
                score: stored.score,
                meta: Map(stored.meta.clone()),
                more: None,
                explain: None,
            };
            return Ok(entry.hits.iter().take(limit).map(hit).collect());
        }
        Err(unknown().into())
    }

    /// Those under `key`, one for each host.
    fn entries(&self, key: &str, read: impl Fn(BlockAddress) -> Result<Vec<u8>>) -> Result<Vec<Entry>> {
        let child = |branches: &[Branch], own: FileName| {
            let Branch(_, file, offset, length) = branches.iter().rfind(|it| compare_keys(&it.0, key).is_le())?;
            let file = file.as_deref().and_then(FileName::from_path).unwrap_or(own);
            Some(BlockAddress { file, offset: *offset, length: *length })
        };
        let mut next = child(&self.branches, FileName::from_path(&self.file).unwrap_or_default());
        while let Some(address) = next {
            match Node::open(&read(address)?).ok_or(findling_core::Error::Damaged(address.file))? {
                Node::Branches(branches) => next = child(&branches, address.file),
                Node::Entries(entries) => return Ok(entries.into_iter().filter(|it| it.address.key == key).collect()),
            }
        }
        Ok(Vec::new())
    }
}
