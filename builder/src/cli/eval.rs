//! `findling eval`

use super::printable;
use crate::build::{BuildOptions, ReadSite};
use crate::evaluate::{self, Judgment, Outcome, tune};
use crate::search::Bundle;
use crate::settings::named_weights;
use crate::source::Source;
use anyhow::{Result, ensure};
use std::io::{self, Write};
use std::path::PathBuf;

/// Measure how well the search finds the right pages, and fit its weights
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  findling eval public judgments.csv\n  findling eval public judgments.csv --tune")]
pub struct Arguments {
    /// A site, as for `build`, or a bundle
    source: PathBuf,
    /// A table or a JSON Lines file. Each row is a query and its right pages
    judgments: PathBuf,
    /// Fit the weights to two thirds of the queries, and try them on the rest
    #[arg(long)]
    tune: bool,
    #[command(flatten)]
    semantic: super::semantic_options::SemanticArguments,
    #[command(flatten)]
    settings: super::SettingsArguments,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        if Bundle::is_at(&self.source) {
            ensure!(!self.tune, "--tune rebuilds the index: name the site's folder instead of its bundle");
            let mut bundle = Bundle::open(&self.source)?;
            let judgments = evaluate::read_judgments(&self.judgments, &mut bundle, &[])?;
            return report(&mut bundle, &judgments);
        }
        let source = Source::parse(self.source.as_os_str(), &Default::default())?;
        let mut options =
            BuildOptions { show_progress: true, ..self.semantic.add_to(self.settings.load(source.folder())?) };
        options.index.max_files = Some(1);
        let site = ReadSite::read(&[source], &options)?;
        let folder = tempfile::tempdir()?;
        let built = site.write(folder.path(), &options.index, options.progress())?;
        let mut bundle = Bundle::open(folder.path())?;
        let judgments = evaluate::read_judgments(&self.judgments, &mut bundle, &built.skipped)?;
        report(&mut bundle, &judgments)?;
        if self.tune { print_tuned(tune::tune(&site, &options, &judgments)?) } else { Ok(()) }
    }
}

fn report(bundle: &mut Bundle, judgments: &[Judgment]) -> Result<()> {
    let outcomes = evaluate::evaluate(bundle, judgments)?;
    let mut misses: Vec<&Outcome> = outcomes.iter().filter(|outcome| outcome.first_right != Some(1)).collect();
    misses.sort_by(|a, b| a.ndcg.total_cmp(&b.ndcg));
    let mut out = io::stdout().lock();
    for Outcome { judgment, first_right, top_url, .. } in &misses {
        let place = first_right.map_or("not in the first ten".into(), |place| format!("at place {place}"));
        let wanted = judgment.pages.keys().take(3).map(|page| format!("/{page}")).collect::<Vec<_>>().join(", ");
        let line =
            format!("Miss: {}: {wanted} {place}; first is {}", judgment.query, top_url.as_deref().unwrap_or("nothing"));
        writeln!(out, "{}", printable(&line))?;
    }
    let right = outcomes.len() - misses.len();
    Ok(writeln!(
        out,
        "nDCG@10 {:.3} on {} queries; {right} have a right page first",
        evaluate::mean(&outcomes),
        outcomes.len()
    )?)
}

fn print_tuned(mut tuned: tune::Tuned) -> Result<()> {
    let mut out = io::stdout().lock();
    let (fitted_before, fitted_after) = (tuned.before.fitted, tuned.after.fitted);
    let (before, after) = (tuned.before.held_out, tuned.after.held_out);
    writeln!(out, "\nFitted queries:  nDCG@10 {fitted_before:.3} → {fitted_after:.3}")?;
    writeln!(
        out,
        "Held out ({} queries): nDCG@10 {before:.3} → {after:.3} ({:+.3})",
        tuned.held_out_queries,
        after - before
    )?;
    let advice = if after > before {
        "Put this in findling.toml:"
    } else {
        "They gain nothing on the held-out queries, so keep what you have. The fitted weights:"
    };
    writeln!(out, "\n{advice}\n\n[weights]")?;
    for (name, weight) in named_weights(&mut tuned.weights) {
        writeln!(out, "{name} = {weight:?}")?;
    }
    Ok(())
}
