//! Tells when the files of a source have changed.

use anyhow::{Context, Result};
use notify::{EventKind, RecursiveMode, Watcher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

/// A site generator writes many files. It is taken to be done after this long without a change.
const QUIET: Duration = Duration::from_millis(150);

/// Calls `on_change` from another thread after each burst of changes under `paths`. A file among them need not exist yet.
pub fn watch(paths: &[PathBuf], mut on_change: impl FnMut() + Send + 'static) -> Result<()> {
    let paths = paths.iter().map(|path| real_path(path)).collect::<io::Result<Vec<PathBuf>>>()?;
    let (sender, changes) = mpsc::channel();
    let watched = paths.clone();
    let report = move |event: notify::Result<notify::Event>| {
        let is_watched = |path: &PathBuf| {
            watched
                .iter()
                .filter_map(|root| path.strip_prefix(root).ok())
                .any(|inside| !inside.iter().any(crate::source::is_hidden))
        };
        // The build's own reading must not set off the next.
        if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_watched)) {
            let _ = sender.send(());
        }
    };
    let mut watcher = notify::recommended_watcher(report)?;
    // Editors replace a file, and generators a whole folder, so the folder above is watched as well.
    for parent in paths.iter().filter_map(|path| path.parent()) {
        watcher
            .watch(parent, RecursiveMode::NonRecursive)
            .with_context(|| format!("cannot watch {}", parent.display()))?;
    }
    let mut watch_folders = move || {
        paths.iter().filter(|path| path.is_dir()).try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))
    };
    watch_folders().context("cannot watch the source")?;
    std::thread::spawn(move || {
        while changes.recv().is_ok() {
            while changes.recv_timeout(QUIET).is_ok() {}
            if let Err(error) = watch_folders() {
                eprintln!("warning: cannot watch the source: {error}");
            }
            on_change();
        }
    });
    Ok(())
}

fn real_path(path: &Path) -> io::Result<PathBuf> {
    let in_real_folder = |_| Ok(path.with_file_name(".").canonicalize()?.join(path.file_name().unwrap_or_default()));
    path.canonicalize().or_else(in_real_folder)
}
