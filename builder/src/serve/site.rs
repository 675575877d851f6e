//! Serves the files of the folders among the sources.

use super::redirect;
use crate::source::{Folder, is_public};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use percent_encoding::percent_decode_str;
use std::path::{Path, PathBuf};
use tower_http::services::ServeFile;

/// A folder or a single file, and where in the site that is.
#[derive(Clone)]
pub struct Mount {
    /// Decoded, with no slash at either end.
    url_path: String,
    /// Canonical.
    root: PathBuf,
}

impl Mount {
    /// `None` for a folder that is published on another host.
    pub fn of(folder: &Folder) -> Option<std::io::Result<Self>> {
        let url_path = percent_decode_str(folder.path_in_site()?.trim_matches('/')).decode_utf8_lossy().into();
        Some(folder.named_path().canonicalize().map(|root| Self { url_path, root }))
    }

    /// Where the file for a URL's decoded path would lie.
    fn locate(&self, url_path: &str) -> Option<PathBuf> {
        let relative = Path::new(url_path.trim_start_matches('/')).strip_prefix(&self.url_path).ok()?;
        // A source that is one file is served without the folder around it.
        let is_only_file = self.root.is_file() && self.root.file_name() == Some(relative.as_os_str());
        Some(if is_only_file { self.root.clone() } else { self.root.join(relative) })
    }
}

pub async fn file(State(mounts): State<Vec<Mount>>, request: Request) -> Response {
    let url_path = request.uri().path();
    for mount in &mounts {
        let Some(path) = mount.locate(&percent_decode_str(url_path).decode_utf8_lossy()) else { continue };
        if !url_path.ends_with('/') && path.is_dir() && is_public(&mount.root, &path) {
            // With one slash in front, as two would name another host.
            return redirect(&format!("/{}/", url_path.trim_start_matches(['/', '\\'])), request.uri());
        }
        let candidates = [path.join("index.html"), path.with_added_extension("html"), path];
        if let Some(file) = candidates.iter().rev().find(|file| file.is_file() && is_public(&mount.root, file)) {
            return ServeFile::new(file).try_call(request).await.map_err(|_| StatusCode::NOT_FOUND).into_response();
        }
    }
    if url_path == "/" {
        redirect("/findling/", request.uri())
    } else {
        (StatusCode::NOT_FOUND, "Not found.\n").into_response()
    }
}
