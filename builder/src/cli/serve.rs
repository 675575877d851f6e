//! `findling serve`

use super::semantic_options::SemanticArguments;
use super::summary;
use crate::build::scratch::Scratch;
use crate::build::{BuildOptions, build, build_and_keep_corpus};
use crate::inspect::explain::Inspection;
use crate::search::Bundle;
use crate::serve::inspector::{self, Builds};
use crate::serve::{self, watch};
use crate::source::Source;
use anyhow::{Result, ensure};
use findling_index::corpus::PageChoice;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

const USUAL_PORT: u16 = 8321;

/// Build a site's search and try it in the browser. Nothing is written to the site
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  findling serve public\n  findling serve public --watch --port 8080\n  findling serve public --inspect"
)]
pub struct Arguments {
    /// As for `build`: a folder of pages or documents, one document, a CSV, JSON or WARC file, a crawl store, or a URL
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<OsString>,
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
    fn build(&self) -> Result<(Bundle, Option<Inspection>)> {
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
        Ok((Bundle::open(&self.out)?, inspection))
    }
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (sources, choice) = self.source_options.parse(&self.sources)?;
        let is_local = sources.iter().any(|source| source.path().is_some());
        ensure!(is_local || !self.watch, "--watch needs a source on this machine, not a URL");
        let listener = match self.port {
            Some(port) => serve::listen(port)?,
            None => serve::listen(USUAL_PORT).or_else(|_| serve::listen(0))?,
        };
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
        let (opened, inspection) = builder.build()?;
        let (opened, builds) = (Arc::new(Mutex::new(opened)), inspection.map(Builds::new));
        if watches {
            let (opened, builds) = (opened.clone(), builds.clone());
            watch::watch(&watched, move || {
                let outcome = builder.build().inspect_err(super::print_error).map(|(bundle, inspection)| {
                    *opened.lock().unwrap_or_else(PoisonError::into_inner) = bundle;
                    inspection
                });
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
        serve::serve(listener, &sources, bundle.path(), opened, builds)
    }
}
