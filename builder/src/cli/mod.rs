//! The command line: a thin layer over the library, with one file for each command.

mod build;
mod completions;
mod crawl;
mod eval;
mod export;
mod inspect;
mod licenses;
mod search;
mod search_options;
mod semantic_options;
mod serve;
mod similar;
mod snippet;
mod source_options;
mod status;
mod summary;

use crate::build::BuildOptions;
use crate::settings;
use anyhow::Result;
use clap::error::ErrorKind;
use clap::{Parser, Subcommand};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A search engine for static sites and offline use.
#[derive(Parser)]
#[command(name = "findling", version)]
#[command(after_help = "Examples:\n  findling serve public\n  findling build public\n  \
    findling search public 'green tea'\n  findling help build")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Build(build::Arguments),
    Crawl(crawl::Arguments),
    Status(status::Arguments),
    Export(export::Arguments),
    Search(search::Arguments),
    Similar(similar::Arguments),
    Serve(serve::Arguments),
    Inspect(inspect::Arguments),
    Eval(eval::Arguments),
    Completions(completions::Arguments),
    #[command(alias = "licences")]
    Licenses(licenses::Arguments),
}

#[derive(clap::Args)]
struct SettingsArguments {
    /// The settings file [default: findling.toml here or in the source folder, if there is one]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl SettingsArguments {
    /// Where the settings file is, or may come to be.
    fn places<'a>(&self, site_folders: impl IntoIterator<Item = &'a Path>) -> Vec<PathBuf> {
        self.config.clone().map_or_else(|| settings::usual_places(site_folders).collect(), |file| vec![file])
    }

    fn find<'a>(&self, site_folders: impl IntoIterator<Item = &'a Path>) -> Result<Option<PathBuf>> {
        if self.config.is_some() { Ok(self.config.clone()) } else { settings::find(site_folders) }
    }

    fn load<'a>(&self, site_folders: impl IntoIterator<Item = &'a Path>) -> Result<BuildOptions> {
        self.find(site_folders)?.map_or_else(|| Ok(BuildOptions::default()), |path| settings::load(&path))
    }
}

/// Exits with 0 when done, 1 on failure and 2 on wrong usage.
pub fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            error.exit()
        }
        Err(error) => {
            eprintln!("{} (see --help)", usage_error_line(&error));
            return ExitCode::from(2);
        }
    };
    let outcome = match cli.command {
        Command::Build(arguments) => arguments.run(),
        Command::Crawl(arguments) => arguments.run(),
        Command::Status(arguments) => arguments.run(),
        Command::Export(arguments) => arguments.run(),
        Command::Search(arguments) => arguments.run(),
        Command::Similar(arguments) => arguments.run(),
        Command::Serve(arguments) => arguments.run(),
        Command::Inspect(arguments) => arguments.run(),
        Command::Eval(arguments) => arguments.run(),
        Command::Completions(arguments) => arguments.run(),
        Command::Licenses(arguments) => arguments.run(),
    };
    match outcome {
        // The reader of our output, such as `head`, has all that it wants.
        Err(error)
            if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe) =>
        {
            print_error(&error);
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn print_error(error: &anyhow::Error) {
    eprintln!("error: {}", printable(&format!("{error:#}")));
}

/// clap's message and its suggestion, without the usage text after them.
fn usage_error_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines =
        text.lines().map(str::trim).take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    printable(&lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ").replace(" tip:", ";"))
}

/// A page's or a file's name must not be able to steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{FFFD}")
}
