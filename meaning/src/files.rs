//! Where a model's files are: in a folder, or on the Hugging Face Hub, from which they are downloaded once.
//!
//! The crate hf-hub is not used for this. It fails on mirrors that send no `ETag` with a range, and brings a second HTTP client.

use anyhow::{Context, Result, anyhow, bail, ensure};
use findling_common::Progress;
use findling_common::files::FolderLock;
use std::env;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

const HUB: &str = "https://huggingface.co";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// A mirror may fetch a whole file itself before it answers.
const READ_TIMEOUT: Duration = Duration::from_secs(300);
const MEGABYTE: u64 = 1_000_000;

pub enum Files {
    Folder(PathBuf),
    Hub { name: String, progress: Progress },
}

impl Files {
    /// `model` is a folder, or a name on the Hub. A name without an owner is one of sentence-transformers' own.
    pub fn of(model: &str, progress: Progress) -> Result<Self> {
        if Path::new(model).is_dir() {
            return Ok(Self::Folder(model.into()));
        }
        let is_name = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let (owner, name) = model.split_once('/').unwrap_or(("sentence-transformers", model));
        ensure!(is_name(owner) && is_name(name), "there is no such folder");
        Ok(Self::Hub { name: format!("{owner}/{name}"), progress })
    }

    /// The path of one of the files. Only one that is not on this machine yet needs the network.
    pub fn get(&self, file: &str) -> Result<PathBuf> {
        let (name, progress) = match self {
            Self::Folder(folder) => {
                let path = Some(folder.join(file)).filter(|path| path.is_file());
                return path.with_context(|| format!("it has no {file}"));
            }
            Self::Hub { name, progress } => (name, *progress),
        };
        let models = cache_folder()?.join("models");
        let path = models.join(name).join(file);
        // A second build waits for the first one's download.
        let lock = (!path.is_file()).then(|| FolderLock::acquire(&models)).transpose();
        let _lock = lock.with_context(|| format!("cannot write to {}", models.display()))?;
        if !path.is_file() {
            let is_on = |value: String| ["1", "on", "yes", "true"].contains(&value.to_lowercase().as_str());
            ensure!(
                !env::var("HF_HUB_OFFLINE").is_ok_and(is_on),
                "{file} is not on this machine, and HF_HUB_OFFLINE forbids downloading it"
            );
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
            runtime.block_on(download(name, file, &path, progress))?;
        }
        Ok(path)
    }
}

/// Where models and their vectors are kept.
pub fn cache_folder() -> Result<PathBuf> {
    let named = env::var_os("FINDLING_CACHE_DIR").map(PathBuf::from);
    named
        .or_else(|| Some(dirs::cache_dir()?.join("findling")))
        .context("there is no cache folder: set FINDLING_CACHE_DIR")
}

async fn download(name: &str, file: &str, path: &Path, progress: Progress) -> Result<()> {
    let unreachable = |error: reqwest::Error| {
        let cause = anyhow!(error).root_cause().to_string();
        anyhow!(
            "cannot download {file} from Hugging Face: {cause}. Without a network, give --model a folder that holds the model"
        )
    };
    let hub = env::var("HF_ENDPOINT").unwrap_or(HUB.into());
    let client = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).read_timeout(READ_TIMEOUT);
    let url = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
    let mut request = client.build().map_err(unreachable)?.get(url);
    if let Some(token) = env::var("HF_TOKEN").ok().filter(|token| !token.is_empty()) {
        // It does not follow a redirect to another host.
        request = request.bearer_auth(token);
    }
    let mut response = request.send().await.map_err(unreachable)?;
    match response.status().as_u16() {
        200 => {}
        // The Hub does not tell a model that is missing from one that is private.
        401 | 403 | 404 => bail!(
            "Hugging Face has no {file} for `{name}` ({}). Check the name, and set HF_TOKEN if the model is private",
            response.status()
        ),
        _ => bail!("cannot download {file}: Hugging Face answers {}", response.status()),
    }

    let megabytes = response.content_length().unwrap_or(0) / MEGABYTE;
    if progress.is_shown && megabytes > 0 {
        eprintln!("Downloading {file} of {name} ({megabytes} MB)");
    }
    let bar = progress.bar("Download", megabytes as usize);
    let (partial, unwritable) = (path.with_extension("partial"), || format!("cannot write {}", path.display()));
    path.parent().map(fs::create_dir_all).transpose().with_context(unwritable)?;
    let (mut out, mut bytes) = (File::create(&partial).with_context(unwritable)?, 0);
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        out.write_all(&chunk).with_context(unwritable)?;
        bytes += chunk.len() as u64;
        bar.set_position(bytes / MEGABYTE);
    }
    out.sync_all().with_context(unwritable)?;
    drop(out);
    fs::rename(partial, path).with_context(unwritable)
}
