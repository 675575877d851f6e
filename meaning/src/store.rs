//! Keeps the vectors that a model has made in the user's cache folder, in one SQLite file for each model.

use crate::files::cache_folder;
use crate::model::Model;
use anyhow::{Context, Result};
use findling_common::Progress;
use findling_common::files::FolderLock;
use rusqlite::{Connection, OptionalExtension};
use std::path::Path;

/// Vectors are saved this many at a time, so a build that is killed loses some seconds of work.
const WORDS_PER_STEP: usize = 2048;
const MANY_WORDS: usize = 10_000;

/// The direction of each word's vector, as [`Model::dimensions`] numbers in a row. They are scaled so that the largest is ±127,
/// which changes a cosine by less than 0.001.
pub fn vectors(model: &Model, words: &[&str], progress: Progress) -> Result<Vec<i8>> {
    let folder = cache_folder()?.join("vectors");
    let path = folder.join(format!("{:032x}.sqlite", model.fingerprint()));
    let in_store = || format!("cannot keep word vectors in {}. If the file is damaged, delete it", path.display());
    // A second build waits for the first one's vectors, and does not make them again.
    let _lock = FolderLock::acquire(&folder).with_context(in_store)?;
    let mut store = Store::open(&path).with_context(in_store)?;

    let mut all = vec![0; words.len() * model.dimensions()];
    let mut rows: Vec<(&str, &mut [i8])> = words.iter().copied().zip(all.chunks_mut(model.dimensions())).collect();
    rows.sort_unstable_by_key(|(word, _)| *word);
    let mut missing = store.fill(rows).with_context(in_store)?;
    if missing.is_empty() {
        return Ok(all);
    }

    let encoder = model.encoder()?;
    // A log shows no bar, and would be silent for minutes.
    if progress.is_shown && missing.len() > MANY_WORDS {
        eprintln!("Making vectors for {} words. This is done once, and kept in {}", missing.len(), folder.display());
    }
    let bar = progress.bar("Embedding", missing.len());
    // Words of like length have like counts of tokens, and so fill the model's batches.
    missing.sort_by_key(|(word, _)| word.len());
    for step in missing.chunks_mut(WORDS_PER_STEP) {
        let vectors = encoder.encode(&step.iter().map(|(word, _)| *word).collect::<Vec<_>>())?;
        step.iter_mut().zip(vectors).for_each(|((_, row), vector)| quantize(&vector, row));
        store.put(step).with_context(in_store)?;
        bar.inc(step.len() as u64);
    }
    Ok(all)
}

fn quantize(vector: &[f32], row: &mut [i8]) {
    let scale = 127.0 / vector.iter().fold(0.0, |most, value| value.abs().max(most));
    row.iter_mut().zip(vector).for_each(|(stored, value)| *stored = (value * scale).round() as i8);
}

type Row<'a> = (&'a str, &'a mut [i8]);

struct Store(Connection);

impl Store {
    fn open(path: &Path) -> Result<Self> {
        let connection = Connection::open(path)?;
        connection.execute_batch("CREATE TABLE IF NOT EXISTS vectors (word TEXT PRIMARY KEY, vector BLOB NOT NULL)")?;
        Ok(Self(connection))
    }

    /// Fills in the rows that it has, and returns the others.
    fn fill<'a>(&mut self, rows: Vec<Row<'a>>) -> Result<Vec<Row<'a>>> {
        let transaction = self.0.transaction()?;
        let mut select = transaction.prepare("SELECT vector FROM vectors WHERE word = ?")?;
        let mut missing = Vec::new();
        for (word, row) in rows {
            match select.query_row([word], |found| found.get::<_, Vec<u8>>(0)).optional()? {
                Some(bytes) if bytes.len() == row.len() => {
                    row.iter_mut().zip(bytes).for_each(|(value, byte)| *value = byte.cast_signed())
                }
                _ => missing.push((word, row)),
            }
        }
        Ok(missing)
    }

    fn put(&mut self, rows: &[Row]) -> Result<()> {
        let transaction = self.0.transaction()?;
        for (word, row) in rows {
            let bytes: Vec<u8> = row.iter().map(|value| value.cast_unsigned()).collect();
            transaction.prepare_cached("REPLACE INTO vectors VALUES (?, ?)")?.execute((word, bytes))?;
        }
        Ok(transaction.commit()?)
    }
}
