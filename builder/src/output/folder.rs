//! The output folder. At every moment it holds a working bundle, the old one or the new, and no
//! file in it that Findling did not write is ever touched.

use super::entry::{MARKER, SCRIPT_NAME};
use crate::extract::GENERATOR;
use crate::report::Report;
use anyhow::{Context, Result, bail};
use findling_core::bundle::FileName;
use foldhash::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_128;

const ELEMENT_NAME: &str = "findling-ui.js";
const PAGE_SCRIPT_NAME: &str = "findling-page.js";
/// The second is for a folder that has an index page of its own.
const PAGE_NAMES: [&str; 2] = ["index.html", "findling.html"];
/// A file is written under this name and then renamed.
const UNFINISHED_NAME: &str = ".findling-unfinished";

pub struct OutputFolder {
    path: PathBuf,
    page_name: &'static str,
    /// The data files of this build, with their whole hashes.
    written: HashMap<[u8; 6], u128>,
    bytes: u64,
    /// The folders that this build made. They go again if it leaves them empty.
    created: Vec<PathBuf>,
    _lock: Option<File>,
}

fn name_of(hash: u128) -> FileName {
    FileName(*hash.to_be_bytes().first_chunk().expect("the hash is longer than a name"))
}

/// Whether there is no such file, or one that holds `mark`.
fn is_free_or_ours(path: &Path, mark: &str) -> bool {
    path.symlink_metadata().is_err() || fs::read_to_string(path).is_ok_and(|text| text.contains(mark))
}

impl OutputFolder {
    /// Fails now, and not after the long part of the build, if the folder cannot be used.
    pub fn open(path: &Path) -> Result<Self> {
        let cannot_write = || format!("cannot write to {}", path.display());
        let data = path.join("data");
        let created = data.ancestors().take_while(|folder| !folder.exists()).map(Path::to_owned).collect();
        fs::create_dir_all(path).with_context(cannot_write)?;
        // Two builds at once take turns. Windows cannot open a folder, so there they must not overlap.
        let lock = File::open(path).ok().filter(|folder| folder.lock().is_ok());
        let mut folder =
            Self { path: path.into(), page_name: "", written: HashMap::default(), bytes: 0, created, _lock: lock };
        fs::create_dir_all(&data).and_then(|()| tempfile::tempfile_in(&data)).with_context(cannot_write)?;

        let page_mark = format!(r#"<meta name="generator" content="{GENERATOR}""#);
        let page_name = PAGE_NAMES.into_iter().find(|name| is_free_or_ours(&path.join(name), &page_mark));
        folder.page_name = page_name.unwrap_or(PAGE_NAMES[1]);
        let scripts = [SCRIPT_NAME, ELEMENT_NAME, PAGE_SCRIPT_NAME].map(|name| (name, MARKER));
        for (name, mark) in scripts.into_iter().chain([(folder.page_name, page_mark.as_str())]) {
            if !is_free_or_ours(&path.join(name), mark) {
                bail!(
                    "{} was not written by Findling: move it away or choose another --out",
                    path.join(name).display()
                );
            }
        }
        Ok(folder)
    }

    pub fn write_data(&mut self, bytes: Vec<u8>) -> io::Result<FileName> {
        let hash = xxh3_128(&bytes);
        let name = name_of(hash);
        match self.written.insert(name.0, hash) {
            None => self.write(&name.path(), &bytes)?,
            Some(earlier) if earlier == hash => {}
            Some(_) => {
                return Err(io::Error::other(
                    "two files of the bundle got the same name: build with another --max-files",
                ));
            }
        }
        Ok(name)
    }

    /// A file that is already right stays as it is, so that a sync tool need not upload it again.
    fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.bytes += bytes.len() as u64;
        let path = self.path.join(name);
        if fs::read(&path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let unfinished = path.with_file_name(UNFINISHED_NAME);
        fs::write(&unfinished, bytes).and_then(|()| fs::rename(&unfinished, &path)).map_err(|error| {
            let _ = fs::remove_file(&unfinished);
            io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
        })
    }

    /// Switches to the new bundle by writing its entry script, and then clears away the old one.
    pub fn publish(mut self, script: &str, report: &mut Report) -> Result<()> {
        self.write(ELEMENT_NAME, format!("{MARKER}search element\n{}", findling_dist::ELEMENT).as_bytes())?;
        self.write(PAGE_SCRIPT_NAME, format!("{MARKER}search page\n{}", findling_dist::PAGE_SCRIPT).as_bytes())?;
        self.write(self.page_name, findling_dist::SEARCH_PAGE.as_bytes())?;
        self.write(SCRIPT_NAME, script.as_bytes())?;
        self.remove_old_files().with_context(|| format!("cannot clear the old bundle from {}", self.path.display()))?;
        (report.bytes, report.files) = (self.bytes, self.written.len() + super::ENTRY_FILES);
        report.search_page = self.path.join(self.page_name);
        Ok(())
    }

    /// A data file is known to be Findling's by having the hash that its name says.
    fn remove_old_files(&self) -> io::Result<()> {
        let _ = fs::remove_file(self.path.join(UNFINISHED_NAME));
        for entry in fs::read_dir(self.path.join("data"))? {
            let entry = entry?;
            let name = FileName::from_path(&format!("data/{}", entry.file_name().display()));
            let is_old = |name: FileName| {
                !self.written.contains_key(&name.0)
                    && fs::read(entry.path()).is_ok_and(|bytes| name_of(xxh3_128(&bytes)) == name)
            };
            if name.is_some_and(is_old) || entry.file_name() == UNFINISHED_NAME {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

impl Drop for OutputFolder {
    fn drop(&mut self) {
        // This fails for a folder that holds anything.
        self.created.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }
}
