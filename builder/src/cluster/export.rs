//! Sends a corpus to a cluster.

use super::bulk::{self, Batch, Batcher, Kind};
use super::client::{Cluster, Patience};
use super::generations::Generation;
use super::{lexicon, schema};
use crate::build::scratch::Scratch;
use crate::build::{BuildOptions, read_corpus};
use crate::source::Source;
use anyhow::{Result, ensure};
use findling_core::bundle::ranking::Ranking;
use findling_crawl::NetworkOptions;
use findling_index::{BuildCache, Document, DocumentSink, IndexOptions, OutputFolder, Report, Warning};
use reqwest::Method;
use serde_json::{Value, json};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

const PATIENCE: Patience = Patience {
    timeout: Duration::from_secs(300),
    when_busy: Duration::from_secs(600),
    when_down: Duration::from_secs(30),
};
/// A shard is searched by one thread, and its size should be some tens of gigabytes at most.
const PAGES_PER_SHARD: usize = 2_000_000;
/// No file of a lexicon is to pass the 4 GB that an offset can reach.
const LEXICON_FILES: usize = 40;

/// How the index of pages is spread over the nodes. What is `None` goes by the number of pages, or of nodes.
#[derive(Clone, Copy)]
pub struct Layout {
    pub shards: Option<u16>,
    pub replicas: Option<u16>,
}

impl Layout {
    pub(super) fn replica_settings(self) -> Value {
        match self.replicas {
            Some(count) => json!({ "number_of_replicas": count }),
            None => json!({ "auto_expand_replicas": "0-1" }),
        }
    }
}

/// Where an export goes.
pub(super) trait Destination: Sync {
    /// `definition` has the index's settings and mapping.
    fn create(&self, kind: Kind, definition: Value) -> Result<()>;
    fn deliver(&self, batch: Batch) -> Result<()>;
}

struct Sink<'a> {
    destination: &'a dyn Destination,
    layout: Layout,
    batcher: &'a Batcher<'a>,
    pages: AtomicUsize,
}

impl DocumentSink for Sink<'_> {
    fn start(&self, pages: usize, sort_fields: &[&str]) -> Result<()> {
        self.pages.store(pages, Relaxed);
        let mut definition = schema::mapping(sort_fields);
        definition["settings"]["number_of_shards"] =
            self.layout.shards.map_or(pages.div_ceil(PAGES_PER_SHARD), usize::from).into();
        self.destination.create(Kind::Pages, definition)?;
        self.destination.create(Kind::Lexicon, lexicon::mapping())
    }

    fn add(&self, document: Document) -> Result<()> {
        let (id, name) = (document.number.to_string(), document.page.name());
        self.batcher.add(Kind::Pages, &id, &schema::source(document)?, name)
    }
}

/// Also gives how many documents the index of pages has got.
pub(super) fn export(
    sources: &[Source],
    options: &BuildOptions,
    layout: Layout,
    destination: &dyn Destination,
) -> Result<(Report, usize)> {
    ensure!(
        options.index.ranking != Ranking::Classic,
        "a cluster cannot rank by \"classic\": choose \"cosine\" or \"bm25\""
    );
    let (mut report, scratch) = (Report::default(), Scratch::new()?);
    for (name, is_set) in [("similar", options.index.similar), ("semantic", options.index.semantic.is_some())] {
        report.warnings.extend(is_set.then(|| Warning::new(name, "this setting has no effect on a cluster")));
    }
    let index =
        IndexOptions { similar: false, semantic: None, max_files: Some(LEXICON_FILES), ..options.index.clone() };
    let corpus = read_corpus(sources, options, &[], &BuildCache::default(), &mut report)?;
    let produce = |batcher: &Batcher| {
        let (sink, folder) =
            (Sink { destination, layout, batcher, pages: 0.into() }, OutputFolder::open(scratch.path())?);
        findling_index::export(corpus, &sink, folder, &index, options.progress(), &mut report)?;
        lexicon::upload(scratch.path(), batcher)?;
        Ok(sink.pages.into_inner())
    };
    let pages = bulk::pipe(|batch| destination.deliver(batch), produce)?;
    Ok((report, pages))
}

struct NewIndexes<'a> {
    cluster: &'a Cluster,
    generation: Generation<'a>,
}

impl NewIndexes<'_> {
    fn name(&self, kind: Kind) -> &str {
        if kind == Kind::Pages { &self.generation.pages } else { &self.generation.lexicon }
    }

    /// Makes them ready for readers, and checks that they have all `pages`.
    fn finish(&self, layout: Layout, pages: usize) -> Result<()> {
        let (cluster, both) = (self.cluster, format!("{},{}", self.generation.pages, self.generation.lexicon));
        cluster.send::<Value>(Method::POST, &format!("{both}/_refresh"), None)?;
        let count = cluster.get::<Value>(&format!("{}/_count", self.generation.pages))?["count"].take();
        ensure!(
            count == pages,
            "the cluster has {count} of the {pages} pages that it took. Is another export running?"
        );
        let mut settings = layout.replica_settings();
        settings["refresh_interval"] = Value::Null;
        cluster.json::<Value>(Method::PUT, &format!("{both}/_settings"), &json!({ "index": settings }))?;
        // The old indexes serve until the replicas are filled. A replica that has no node is not waited for.
        let health = format!("_cluster/health/{both}?wait_for_events=languid&timeout=60s");
        while cluster.get::<Value>(&health)?["initializing_shards"] != 0 {
            std::thread::sleep(Duration::from_millis(200));
        }
        Ok(())
    }
}

impl Destination for NewIndexes<'_> {
    /// While nobody searches an index, replicas and refreshes only slow it down.
    fn create(&self, kind: Kind, mut definition: Value) -> Result<()> {
        definition["settings"]["number_of_replicas"] = 0.into();
        definition["settings"]["refresh_interval"] = "-1".into();
        self.generation.create(self.name(kind), definition)
    }

    fn deliver(&self, batch: Batch) -> Result<()> {
        bulk::send(self.cluster, self.name(batch.kind), batch)
    }
}

/// `addresses` are as `--opensearch` takes them. Also gives the name of the new index of pages.
pub fn export_to_cluster(
    sources: &[Source],
    options: &BuildOptions,
    layout: Layout,
    addresses: &[String],
    network: &NetworkOptions,
) -> Result<(Report, String)> {
    let cluster = &Cluster::new(addresses, network, PATIENCE)?;
    let new = NewIndexes { cluster, generation: Generation::new(cluster)? };
    let published = export(sources, options, layout, &new).and_then(|(report, pages)| {
        new.finish(layout, pages)?;
        new.generation.publish().map(|()| report)
    });
    // If this fails too, the next export clears them away.
    let mut report = published.inspect_err(|_| drop(new.generation.discard()))?;
    let kept = new.generation.delete_earlier().err();
    report.warnings.extend(kept.map(|error| Warning::new("cannot delete the old indexes", format!("{error:#}"))));
    Ok((report, new.generation.pages))
}
