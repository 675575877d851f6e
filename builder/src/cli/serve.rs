//! `findling serve`

use super::semantic_options::SemanticArguments;
use super::summary;
use crate::build::scratch::Scratch;
use crate::build::{BuildOptions, build, build_and_keep_corpus};
use crate::cluster::ClusterSearcher;
use crate::inspect::explain::Inspection;
use crate::search::{Pool, Searcher};
use crate::serve::inspector::{self, Builds};
use crate::serve::{self, watch, without_bundle};
use crate::source::Source;
use anyhow::{Result, ensure};
use findling_index::corpus::PageChoice;
use std::ffi::OsString;
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

const USUAL_PORT: u16 = 8321;
/// How many searches run at once. Each has a cache of its own. One on a cluster mostly waits.
const SEARCHES_PER_CORE: usize = 2;
const SEARCHES_PER_CORE_ON_CLUSTER: usize = 8;

/// Build a site's search and try it in the browser. Nothing is written to the site
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  findling serve public\n  findling serve public --watch --port 8080\n  findling serve public --inspect"
)]
pub struct Arguments {
    /// As for `build`: a folder of pages or documents, one document, a CSV, JSON or WARC file, a crawl store, or a URL
    #[arg(required_unless_present = "opensearch", value_name = "SOURCE")]
    sources: Vec<OsString>,
    /// Answer from what `export` has sent to this cluster, in place of building. Repeat it for more nodes
    #[arg(long, value_name = "URL/INDEX", conflicts_with_all = ["sources", "watch", "inspect", "semantic", "model", "config"])]
    opensearch: Vec<String>,
    /// The port on 127.0.0.1. With 0, any that is free [default: 8321 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Build again whenever a source or the settings change
    #[arg(long)]
    watch: bool,
    /// Also serve a page that shows why hits rank as they do, and what was left out. It watches too
    #[arg(long)]
    inspect: bool,
    #[command(flatten)]
    semantic: SemanticArguments,
    #[command(flatten)]
    settings: super::SettingsArguments,
    #[command(flatten)]
    source_options: super::source_options::SourceArguments,
}

/// All that it takes to build again.
struct Builder {
    sources: Vec<Source>,
    choice: PageChoice,
    semantic: SemanticArguments,
    settings: super::SettingsArguments,
    out: PathBuf,
    cache: Option<PathBuf>,
    inspects: bool,
}

impl Builder {
    fn build(&self) -> Result<Option<Inspection>> {
        let settings = self.semantic.add_to(self.settings.load(self.sources.iter().filter_map(Source::folder))?);
        let mut options = BuildOptions { show_progress: true, cache: self.cache.clone(), ..settings };
        options.corpus.choice = self.choice.clone();
        // Hits lead to this server. Rules may still name pages by where they will be published.
        options.corpus.is_preview = true;
        let (start, mut inspection) = (Instant::now(), None);
        if self.inspects {
            let (report, corpus) = build_and_keep_corpus(&self.sources, &self.out, &options)?;
            summary::tell(&report, start, true)?;
            inspection = Some(Inspection { sources: self.sources.clone(), options, corpus: Some(corpus), report });
        } else {
            summary::tell(&build(&self.sources, &self.out, &options)?, start, true)?;
        }
        Ok(inspection)
    }
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        if self.opensearch.is_empty() { self.serve_sources() } else { self.serve_cluster() }
    }

    fn serve_cluster(self) -> Result<()> {
        let searcher: Arc<dyn Searcher> =
            Arc::new(ClusterSearcher::connect(&self.opensearch, &self.source_options.network())?);
        let listener = listen(self.port)?;
        let root = format!("http://{}", listener.local_addr()?);
        println!("Search:  {root}/findling/\nAPI:     {root}/api/search?q=\n\nPress Ctrl-C to stop.");
        let searches = SEARCHES_PER_CORE_ON_CLUSTER * rayon::current_num_threads();
        serve::serve(listener, without_bundle::routes(searcher.clone()), &searcher, searches)
    }

    fn serve_sources(self) -> Result<()> {
        let (sources, choice) = self.source_options.parse(&self.sources)?;
        let is_local = sources.iter().any(|source| source.path().is_some());
        ensure!(is_local || !self.watch, "--watch needs a source on this machine, not a URL");
        let listener = listen(self.port)?;
        let watches = self.watch || self.inspect;
        let (bundle, cache) = (Scratch::new()?, watches.then(Scratch::new).transpose()?);
        let mut watched = self.settings.places(sources.iter().filter_map(Source::folder));
        watched.extend(sources.iter().filter_map(Source::path).map(PathBuf::from));
        let builder = Builder {
            sources: sources.clone(),
            choice,
            semantic: self.semantic,
            settings: self.settings,
            out: bundle.path().into(),
            cache: cache.as_ref().map(|folder| folder.path().into()),
            inspects: self.inspect,
        };
        let builds = builder.build()?.map(Builds::new);
        let pool = Arc::new(Pool::open(bundle.path())?);
        if watches {
            let (pool, builds) = (pool.clone(), builds.clone());
            watch::watch(&watched, move || {
                let outcome = builder.build().inspect_err(super::print_error).inspect(|_| pool.renew());
                if let Some((builds, outcome)) = builds.as_ref().zip(outcome.transpose()) {
                    Builds::add(builds, outcome.map_err(|error| format!("{error:#}")));
                }
            })?;
        }
        let root = format!("http://{}", listener.local_addr()?);
        let inspect = if self.inspect { format!("Inspect: {root}{}\n", inspector::PATH) } else { String::new() };
        println!(
            "\nSite:    {root}/\nSearch:  {root}/findling/\nAPI:     {root}/api/search?q=\n{inspect}\nPress Ctrl-C to stop."
        );
        let routes = serve::site_routes(&sources, bundle.path(), builds)?;
        serve::serve(listener, routes, &(pool as _), SEARCHES_PER_CORE * rayon::current_num_threads())
    }
}

fn listen(port: Option<u16>) -> Result<TcpListener> {
    port.map_or_else(|| serve::listen(USUAL_PORT).or_else(|_| serve::listen(0)), serve::listen)
}
