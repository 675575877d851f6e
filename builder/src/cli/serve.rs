//! `findling serve`

use super::build::build_and_report;
use crate::build::BuildOptions;
use crate::build::scratch::Scratch;
use crate::search::Bundle;
use crate::serve::{self, watch};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::sync::{Arc, Mutex, PoisonError};

const USUAL_PORT: u16 = 8321;

/// Build a site's search and try it in the browser. Nothing is written to the site
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  findling serve public\n  findling serve public --watch --port 8080")]
pub struct Arguments {
    /// A folder of pages or documents, one document, a CSV, JSON or WARC file, a crawl store, or the URL of a site to crawl
    source: OsString,
    /// The port on 127.0.0.1. With 0, any that is free [default: 8321 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Build again whenever the source or the settings change
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    settings: super::SettingsArguments,
    #[command(flatten)]
    source_options: super::source_options::SourceArguments,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (mut sources, choice) = self.source_options.parse(&[self.source])?;
        let source = sources.remove(0);
        let listener = match self.port {
            Some(port) => serve::listen(port)?,
            None => serve::listen(USUAL_PORT).or_else(|_| serve::listen(0))?,
        };
        let (bundle, cache_folder) = (Scratch::new()?, self.watch.then(Scratch::new).transpose()?);
        let cache = cache_folder.as_ref().map(|folder| folder.path().to_owned());
        let settings_file = self.settings.find(source.folder())?;
        let (built, out) = (source.clone(), bundle.path().to_owned());
        let build = move || {
            let settings = self.settings.load(built.folder())?;
            let mut options = BuildOptions { show_progress: true, cache: cache.clone(), ..settings };
            (options.corpus.base_url, options.corpus.choice) = (None, choice.clone());
            build_and_report(std::slice::from_ref(&built), &out, &options)?;
            Bundle::open(&out)
        };
        let opened = Arc::new(Mutex::new(build()?));
        if self.watch {
            let path = source.path().context("--watch needs a source on this machine, not a URL")?;
            let opened = opened.clone();
            watch::watch(
                &[path].into_iter().chain(settings_file.as_deref()).collect::<Vec<_>>(),
                move || match build() {
                    Ok(bundle) => *opened.lock().unwrap_or_else(PoisonError::into_inner) = bundle,
                    Err(error) => super::print_error(&error),
                },
            )?;
        }
        let address = listener.local_addr()?;
        println!(
            "\nSite:   http://{address}/\nSearch: http://{address}/findling/\nAPI:    http://{address}/api/search?q=\n\nPress Ctrl-C to stop."
        );
        serve::serve(listener, source.folder().and(source.path()), bundle.path(), opened)
    }
}
