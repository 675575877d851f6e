//! `findling serve`

use super::build::build_and_tell;
use crate::{BuildOptions, Source, serve};
use anyhow::{Context, Result};
use std::ffi::OsString;

const USUAL_PORT: u16 = 8321;

/// Build a site's search and try it in the browser. Nothing is written to the site
#[derive(clap::Args)]
#[command(after_help = "Example:\n  findling serve public")]
pub struct Arguments {
    /// A folder of HTML pages, a crawl store, or the URL of a site to crawl
    source: OsString,
    /// The port on 127.0.0.1. With 0, any that is free [default: 8321 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    #[command(flatten)]
    settings: super::SettingsArguments,
    #[command(flatten)]
    source_options: crate::SourceOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let source = Source::parse(&self.source, &self.source_options)?;
        let listener = match self.port {
            Some(port) => serve::listen(port)?,
            None => serve::listen(USUAL_PORT).or_else(|_| serve::listen(0))?,
        };
        let bundle =
            tempfile::Builder::new().prefix("findling-").tempdir().context("cannot make a temporary folder")?;
        let options = BuildOptions { show_progress: true, base_url: None, ..self.settings.load(source.folder())? };
        build_and_tell(std::slice::from_ref(&source), bundle.path(), &options)?;
        let address = listener.local_addr()?;
        println!(
            "\nSite:   http://{address}/\nSearch: http://{address}/findling/\nAPI:    http://{address}/api/search?q=\n\nPress Ctrl-C to stop."
        );
        serve::serve(listener, source.folder(), bundle.path())
    }
}
