//! Gathers documents into requests of the bulk API, and sends those.

use super::client::{Backoff, Cluster, Unavailable, describe};
use anyhow::{Result, anyhow, bail, ensure};
use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;
use std::io::Write;
use std::mem::take;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, OnceLock};

/// Some hosted clusters take no request over 10 MB.
const BATCH_BYTES: usize = 4 << 20;
/// How many batches are under way at once. As many again may wait.
const SENDERS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Pages,
    Lexicon,
}

pub struct Batch {
    pub kind: Kind,
    /// Two lines for each document.
    pub lines: Vec<u8>,
    /// Where each ends, and its name for messages.
    items: Vec<(usize, String)>,
}

impl Batch {
    fn new(kind: Kind) -> Self {
        Self { kind, lines: Vec::new(), items: Vec::new() }
    }

    fn push(&mut self, lines: &[&[u8]], name: String) {
        lines.iter().for_each(|bytes| self.lines.extend_from_slice(bytes));
        self.items.push((self.lines.len(), name));
    }
}

/// Takes documents from any thread.
pub struct Batcher<'a> {
    open: Mutex<Batch>,
    queue: SyncSender<Batch>,
    has_failed: &'a OnceLock<anyhow::Error>,
}

impl Batcher<'_> {
    /// Waits while all senders are busy, which bounds the memory. With an `id`, a document that is sent twice is stored once.
    pub fn add(&self, kind: Kind, id: &str, source: &[u8], name: String) -> Result<()> {
        let mut action = Vec::new();
        writeln!(action, r#"{{"index":{{"_id":"{id}"}}}}"#)?;
        let mut open = self.open.lock().expect("no thread panicked");
        let is_full = open.kind != kind || open.lines.len() + source.len() > BATCH_BYTES;
        let full = is_full.then(|| std::mem::replace(&mut *open, Batch::new(kind)));
        open.push(&[&action, source, b"\n"], name);
        drop(open);
        full.map_or(Ok(()), |batch| self.enqueue(batch))
    }

    fn enqueue(&self, batch: Batch) -> Result<()> {
        let is_queued = batch.items.is_empty() || (self.has_failed.get().is_none() && self.queue.send(batch).is_ok());
        ensure!(is_queued, "a batch has failed");
        Ok(())
    }
}

/// Runs `produce`, while other threads give its batches to `deliver`. The first error ends both.
pub fn pipe<T>(deliver: impl Fn(Batch) -> Result<()> + Sync, produce: impl FnOnce(&Batcher) -> Result<T>) -> Result<T> {
    let (failure, (queue, waiting)) = (OnceLock::new(), sync_channel(SENDERS));
    let consume = |waiting: Arc<Mutex<Receiver<Batch>>>| {
        let next = || waiting.lock().expect("no thread panicked").recv().ok().filter(|_| failure.get().is_none());
        if let Err(error) = std::iter::from_fn(next).try_for_each(&deliver) {
            let _ = failure.set(error);
        }
    };
    let produced = std::thread::scope(|scope| {
        // Only the senders hold it, so a producer that waits is woken when the last of them has ended.
        std::iter::repeat_n(Arc::new(Mutex::new(waiting)), SENDERS)
            .for_each(|waiting| _ = scope.spawn(|| consume(waiting)));
        let batcher = Batcher { open: Mutex::new(Batch::new(Kind::Pages)), queue, has_failed: &failure };
        let produced = produce(&batcher)?;
        let last = std::mem::replace(&mut *batcher.open.lock().expect("no thread panicked"), Batch::new(Kind::Pages));
        batcher.enqueue(last).map(|()| produced)
    });
    failure.into_inner().map_or(produced, Err)
}

#[derive(Deserialize)]
struct Response {
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    index: Outcome,
}

#[derive(Deserialize)]
struct Outcome {
    status: u16,
    #[serde(default)]
    error: Value,
}

/// A bulk request succeeds even if its items fail. Those that the cluster was too busy for are sent again.
pub fn send(cluster: &Cluster, index: &str, mut batch: Batch) -> Result<()> {
    let (path, mut backoff) = (format!("{index}/_bulk?filter_path=items.*.status,items.*.error"), Backoff::new());
    loop {
        let Response { items } = cluster.send(Method::POST, &path, Some(("application/x-ndjson", &batch.lines)))?;
        ensure!(
            items.len() == batch.items.len(),
            "the cluster has answered for {} of {} documents",
            items.len(),
            batch.items.len()
        );
        let (mut again, mut start, mut reason) = (Batch::new(batch.kind), 0, String::new());
        for (Item { index: outcome }, (end, name)) in items.into_iter().zip(take(&mut batch.items)) {
            match outcome.status {
                200..300 => {}
                429 | 503 => {
                    again.push(&[&batch.lines[start..end]], name);
                    reason = describe(&outcome.error);
                }
                _ => return Err(anyhow!("the cluster refuses {name}: {}", describe(&outcome.error))),
            }
            start = end;
        }
        if again.items.is_empty() {
            return Ok(());
        }
        if !backoff.wait(cluster.patience().when_busy) {
            bail!(Unavailable(format!("the cluster stays too busy: {reason}")));
        }
        batch = again;
    }
}
