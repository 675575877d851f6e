//! Writes the requests of an export to files, for whoever loads them by other means.

use super::bulk::{Batch, Kind};
use super::export::{Destination, Layout, export};
use crate::build::BuildOptions;
use crate::source::Source;
use anyhow::{Context, Result, ensure};
use findling_index::Report;
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

struct Files<'a> {
    folder: &'a Path,
    layout: Layout,
    batches: AtomicUsize,
}

impl Files<'_> {
    fn write(&self, kind: Kind, ending: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.join(format!("{}{ending}", if kind == Kind::Pages { "pages" } else { "lexicon" }));
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }
}

impl Destination for Files<'_> {
    fn create(&self, kind: Kind, mut definition: Value) -> Result<()> {
        for (name, value) in self.layout.replica_settings().as_object().into_iter().flatten() {
            definition["settings"][name] = value.clone();
        }
        self.write(kind, ".json", &serde_json::to_vec_pretty(&definition)?)
    }

    fn deliver(&self, batch: Batch) -> Result<()> {
        self.write(batch.kind, &format!("-{:06}.ndjson", self.batches.fetch_add(1, Relaxed)), &batch.lines)
    }
}

/// `folder` gets all files at once, as a part of them would load without a fault.
pub fn export_to_files(sources: &[Source], options: &BuildOptions, layout: Layout, folder: &Path) -> Result<Report> {
    let cannot_write = || format!("cannot write to {}", folder.display());
    fs::create_dir_all(folder).with_context(cannot_write)?;
    ensure!(fs::remove_dir(folder).is_ok(), "{} is not empty: name a new folder", folder.display());
    let unfinished = tempfile::Builder::new().prefix(".findling-unfinished").tempdir_in(folder.with_file_name(""));
    let unfinished = unfinished.with_context(cannot_write)?;
    let (report, _) =
        export(sources, options, layout, &Files { folder: unfinished.path(), layout, batches: 0.into() })?;
    fs::rename(unfinished.path(), folder).with_context(cannot_write)?;
    Ok(report)
}
