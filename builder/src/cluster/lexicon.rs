//! Keeps a lexicon-only bundle in an index of its own, so that any number of servers need nothing but the cluster.

use super::bulk::{Batcher, Kind};
use super::client::Cluster;
use crate::search::Bundle;
use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use findling_core::bundle::FileName;
use findling_index::SCRIPT_NAME;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

/// The name of this index is that of the pages' index with this ending.
pub const ENDING: &str = "-lexicon";
const PIECE_BYTES: u64 = 1 << 20;
const LIST_ID: &str = "files";

pub fn mapping() -> Value {
    json!({ "settings": { "number_of_shards": 1 }, "mappings": { "dynamic": false } })
}

/// Each file's path, and how many pieces it has. The pieces are numbered through.
#[derive(Serialize, Deserialize, PartialEq)]
pub struct FileList {
    files: Vec<(String, usize)>,
}

#[derive(Serialize, Deserialize)]
struct Piece {
    base64: String,
}

#[derive(Deserialize, PartialEq)]
pub struct Stored<T> {
    /// The index's own name, where the request named an alias.
    #[serde(rename = "_index")]
    pub index: String,
    #[serde(rename = "_source")]
    source: T,
}

pub fn upload(folder: &Path, batcher: &Batcher) -> Result<()> {
    let (mut files, mut ids) = (Vec::new(), 0..);
    for path in Bundle::open(folder)?.data_files()?.into_iter().chain([SCRIPT_NAME.into()]) {
        let file = File::open(folder.join(&path))?;
        let pieces = file.metadata()?.len().div_ceil(PIECE_BYTES) as usize;
        for id in ids.by_ref().take(pieces) {
            let mut bytes = Vec::new();
            (&file).take(PIECE_BYTES).read_to_end(&mut bytes)?;
            let piece = serde_json::to_vec(&Piece { base64: BASE64_STANDARD.encode(bytes) })?;
            batcher.add(Kind::Lexicon, &id.to_string(), &piece, "the lexicon".into())?;
        }
        files.push((path, pieces));
    }
    batcher.add(Kind::Lexicon, LIST_ID, &serde_json::to_vec(&FileList { files })?, "the lexicon".into())
}

/// That of the export which is being served. Its files are named by their content, so it differs from any other lexicon's.
pub fn current(cluster: &Cluster) -> Result<Stored<FileList>> {
    cluster.get(&format!("{}{ENDING}/_doc/{LIST_ID}", cluster.name))
}

pub fn download(cluster: &Cluster, list: &Stored<FileList>, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder.join("data"))?;
    let mut ids = 0..;
    for (path, pieces) in &list.source.files {
        ensure!(
            path == SCRIPT_NAME || FileName::from_path(path).is_some(),
            "{} was not written by Findling",
            list.index
        );
        let mut file = File::create(folder.join(path))?;
        for id in ids.by_ref().take(*pieces) {
            let piece: Stored<Piece> = cluster.get(&format!("{}/_doc/{id}", list.index))?;
            file.write_all(
                &BASE64_STANDARD.decode(piece.source.base64).context("the lexicon is damaged: export again")?,
            )?;
        }
    }
    Ok(())
}
