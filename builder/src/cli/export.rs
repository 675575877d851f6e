//! `findling export`

use super::summary;
use crate::build::BuildOptions;
use crate::cluster::{Layout, export_to_cluster, export_to_files};
use crate::settings::parse_base_url;
use crate::source::Source;
use anyhow::{Context, Result, bail};
use findling_crawl::{Store, warc};
use indicatif::HumanCount;
use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// Send pages to OpenSearch or Elasticsearch, or write a crawl store's pages to a WARC file
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("destination").required(true).args(["opensearch", "bulk_files", "store"])))]
#[command(after_help = "Examples:\n  findling export --store crawl sites.warc.gz\n  \
    findling export --store crawl all.warc --include-private\n  findling export public --bulk-files bulk")]
pub struct Arguments {
    /// The sources, as for `build`. With --store, the file to write, ending in .warc or .warc.gz
    #[arg(required = true, value_name = "SOURCE|FILE")]
    paths: Vec<OsString>,
    /// The cluster and the name to search by, as in https://localhost:9200/library. Repeat it for more nodes
    #[arg(long, value_name = "URL/INDEX")]
    opensearch: Vec<String>,
    /// Write the mappings and the bulk requests for a cluster to this new folder
    #[arg(long, value_name = "DIR")]
    bulk_files: Option<PathBuf>,
    /// Write the pages of this crawl store to a WARC file
    #[arg(long, value_name = "DIR")]
    store: Option<PathBuf>,
    /// Also export the pages from behind a login
    #[arg(long)]
    include_private: bool,
    /// The address of a folder's root [default: the root of the site that shows the hits]
    #[arg(long, value_name = "URL", value_parser = parse_base_url, conflicts_with = "store")]
    base_url: Option<String>,
    /// [default: one for each two million pages]
    #[arg(long, value_name = "N", conflicts_with = "store")]
    shards: Option<NonZeroU16>,
    /// [default: 1, or 0 on a cluster of one node]
    #[arg(long, value_name = "N", conflicts_with = "store")]
    replicas: Option<u16>,
    /// Print only warnings and errors
    #[arg(long, short, conflicts_with = "store")]
    quiet: bool,
    #[command(flatten)]
    settings: super::SettingsArguments,
    #[command(flatten)]
    source_options: super::source_options::SourceArguments,
}

impl Arguments {
    pub fn run(mut self) -> Result<()> {
        self.source_options.publish_private |= self.include_private;
        if let Some(store) = &self.store {
            let [file] = &self.paths[..] else { bail!("with --store, name one file to write") };
            return write_warc(store, file.as_ref(), self.source_options.publish_private);
        }
        let network = self.source_options.network();
        let (sources, choice) = self.source_options.parse(&self.paths)?;
        let mut options = BuildOptions {
            show_progress: !self.quiet,
            ..self.settings.load(sources.iter().filter_map(Source::folder))?
        };
        options.corpus.choice = choice;
        options.corpus.base_url = self.base_url.or(options.corpus.base_url);
        let (layout, start) =
            (Layout { shards: self.shards.map(NonZeroU16::get), replicas: self.replicas }, Instant::now());
        let (report, outcome) = match &self.bulk_files {
            Some(folder) => {
                (export_to_files(&sources, &options, layout, folder)?, format!("Wrote {}", folder.display()))
            }
            None => {
                let exported = export_to_cluster(&sources, &options, layout, &self.opensearch, &network);
                let (report, index) =
                    exported.context("the export has failed, and the cluster serves what it did before")?;
                (report, format!("The cluster now serves {index}"))
            }
        };
        summary::tell(&report, start, !self.quiet)?;
        if !self.quiet {
            writeln!(io::stdout(), "{outcome}")?;
        }
        Ok(())
    }
}

fn write_warc(store: &Path, file: &Path, includes_private: bool) -> Result<()> {
    let exported = warc::export(&Store::open(store)?, file, includes_private)?;
    exported.damaged.iter().for_each(|url| eprintln!("warning: skipped {url}: damaged in the store"));
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "Pages written to {}: {}", file.display(), HumanCount(exported.pages))?;
    if exported.withheld > 0 {
        let count = HumanCount(exported.withheld);
        writeln!(stdout, "Left out as fetched with credentials: {count}. --include-private lets them in")?;
    }
    Ok(())
}
