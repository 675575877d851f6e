//! The output folder. At every moment it holds a working bundle, the old one or the new, and no
//! file in it that Findling did not write is ever touched.

use super::entry::{self, MARKER, SCRIPT_NAME};
use super::files::{self, UNFINISHED_NAME, ensure_free_or_ours};
use crate::report::Report;
use crate::similar;
use anyhow::{Context, Result};
use findling_common::files::FolderLock;
use findling_core::bundle::{FileName, Tag};
use foldhash::HashMap;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::{fs, io};
use xxhash_rust::xxh3::xxh3_128;
use xxhash_rust::xxh32::xxh32;

/// The second is for a folder that has an index page of its own.
pub(super) const PAGE_NAMES: [&str; 2] = ["index.html", "findling.html"];
/// Some disks take milliseconds to remove a file, but remove many at once.
const REMOVING_THREADS: usize = 16;
/// Data files are written when they add up to this.
const WAITING_BYTES: usize = 4 << 20;

pub struct OutputFolder {
    path: PathBuf,
    page_name: &'static str,
    /// The data files of this build, with their whole hashes.
    written: HashMap<[u8; 6], u128>,
    bytes: u64,
    new_bytes: u64,
    /// The folders that this build made. They go again if it leaves them empty.
    created: Vec<PathBuf>,
    /// The data files that this build added. They go again if it fails, which may be for lack of room.
    added: Vec<PathBuf>,
    waiting: Vec<(PathBuf, Vec<u8>)>,
    _lock: FolderLock,
}

/// With XXH32, which takes a few lines of JavaScript, so that a browser can verify a file before it saves it.
fn name_of(bytes: &[u8], tag: Tag) -> FileName {
    let [a, b, c, d] = xxh32(bytes, 0).to_be_bytes();
    FileName([a, b, c, d, tag[0], tag[1]])
}

/// Earlier versions of Findling named their files by the start of another hash.
fn is_named_by_content(name: FileName, bytes: &[u8]) -> bool {
    name_of(bytes, name.tag()) == name || xxh3_128(bytes).to_be_bytes()[..4] == name.0[..4]
}

impl OutputFolder {
    /// Fails now, and not after the long part of the build, if the folder cannot be used.
    pub fn open(path: &Path) -> Result<Self> {
        let cannot_write = || format!("cannot write to {}", path.display());
        let data = path.join("data");
        let created = data.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
        let lock = FolderLock::acquire(path).with_context(cannot_write)?;
        let mut folder = Self {
            path: path.into(),
            page_name: PAGE_NAMES[0],
            new_bytes: 0,
            written: HashMap::default(),
            bytes: 0,
            created,
            added: Vec::new(),
            waiting: Vec::new(),
            _lock: lock,
        };
        fs::create_dir_all(&data).and_then(|()| tempfile::tempfile_in(&data)).with_context(cannot_write)?;

        if ensure_free_or_ours(&path.join(PAGE_NAMES[0]), &files::page_mark()).is_err() {
            folder.page_name = PAGE_NAMES[1];
        }
        ensure_free_or_ours(&path.join(folder.page_name), &files::page_mark())?;
        for name in findling_dist::SCRIPTS.map(|(name, _)| name).into_iter().chain([SCRIPT_NAME]) {
            ensure_free_or_ours(&path.join(name), MARKER)?;
        }
        Ok(folder)
    }

    pub(crate) fn write_data(&mut self, bytes: Vec<u8>, tag: Tag) -> io::Result<FileName> {
        let hash = xxh3_128(&bytes);
        let name = name_of(&bytes, tag);
        match self.written.insert(name.0, hash) {
            None => {
                self.bytes += bytes.len() as u64;
                let is_due = self.bytes as usize % WAITING_BYTES < bytes.len();
                self.waiting.push((self.path.join(name.path()), bytes));
                if is_due {
                    self.write_waiting()?;
                }
            }
            Some(earlier) if earlier == hash => {}
            Some(_) => {
                return Err(io::Error::other(
                    "two files of the bundle got the same name: build with another --max-files",
                ));
            }
        }
        Ok(name)
    }

    /// On two threads, which create their files in different folders so as not to wait for each other.
    fn write_waiting(&mut self) -> io::Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        self.added.par_extend(waiting.par_iter().map(|(path, _)| path).filter(|path| !path.exists()).cloned());
        let write = |(files, folder): (&[(PathBuf, Vec<u8>)], &Path)| {
            let unfinished = folder.join(UNFINISHED_NAME);
            let new_bytes = |(path, bytes): &(PathBuf, Vec<u8>)| {
                Ok(if files::replace_through(&unfinished, path, bytes)? { bytes.len() as u64 } else { 0 })
            };
            files.iter().map(new_bytes).sum::<io::Result<u64>>()
        };
        let (first, second) = waiting.split_at(waiting.len() / 2);
        let (first, second) = rayon::join(|| write((first, &self.path)), || write((second, &self.path.join("data"))));
        self.new_bytes += first? + second?;
        Ok(())
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.bytes += bytes.len() as u64;
        self.new_bytes += if files::replace(&self.path.join(name), bytes)? { bytes.len() as u64 } else { 0 };
        Ok(())
    }

    /// Switches to the new bundle by writing its entry script, and then clears away the old one. `related` is the
    /// script of similar pages, if the bundle has those.
    pub(crate) fn publish(
        mut self,
        script: &str,
        related: Option<String>,
        language: &str,
        report: &mut Report,
    ) -> Result<()> {
        let related_path = self.path.join(similar::SCRIPT_NAME);
        let may_replace_related = ensure_free_or_ours(&related_path, MARKER);
        let is_stale = related.is_none() && may_replace_related.is_ok() && related_path.exists();
        if related.is_some() {
            may_replace_related?;
        }
        self.write_waiting()?;
        for (name, text) in findling_dist::SCRIPTS {
            self.write(name, entry::marked(name, text).as_bytes())?;
        }
        let page = findling_dist::SEARCH_PAGE.replacen("lang=\"en\"", &format!("lang=\"{language}\""), 1);
        self.write(SCRIPT_NAME, script.as_bytes())?;
        self.added.clear();
        if let Some(text) = &related {
            self.write(similar::SCRIPT_NAME, entry::marked(similar::SCRIPT_NAME, text).as_bytes())?;
        } else if is_stale {
            fs::remove_file(&related_path).with_context(|| format!("cannot remove {}", related_path.display()))?;
        }
        self.write(self.page_name, page.as_bytes())?;
        self.remove_old_files().with_context(|| format!("cannot clear the old bundle from {}", self.path.display()))?;
        (report.bytes, report.files) = (self.bytes, self.written.len() + super::ENTRY_FILES + related.iter().count());
        report.new_bytes = self.new_bytes;
        report.search_page = self.path.join(self.page_name);
        Ok(())
    }

    /// A data file is known to be Findling's by having the hash that its name says.
    fn remove_old_files(&self) -> io::Result<()> {
        let _ = fs::remove_file(self.path.join(UNFINISHED_NAME));
        let _ = fs::remove_file(self.path.join("data").join(UNFINISHED_NAME));
        let mut old = Vec::new();
        for entry in fs::read_dir(self.path.join("data"))? {
            let name = FileName::from_path(&format!("data/{}", entry?.file_name().display()));
            old.extend(name.filter(|name| !self.written.contains_key(&name.0)));
        }
        let remove = |name: &FileName| {
            let path = self.path.join(name.path());
            let is_ours = fs::read(&path).is_ok_and(|bytes| is_named_by_content(*name, &bytes));
            if is_ours { fs::remove_file(path) } else { Ok(()) }
        };
        let threads = ThreadPoolBuilder::new().num_threads(old.len().clamp(1, REMOVING_THREADS));
        threads.build().map_err(io::Error::other)?.install(|| old.par_iter().try_for_each(remove))
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        self.added.iter().for_each(|file| drop(fs::remove_file(file)));
        // This fails for a folder that holds anything.
        self.created.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}
