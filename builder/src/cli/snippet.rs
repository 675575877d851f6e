//! The lines of HTML that a build tells its owner to paste.

use std::fmt;
use std::path::Path;

/// Stands for an address that only the owner knows.
const UNKNOWN_URL: &str = "BUNDLE_URL";

pub struct Snippet {
    /// Where the bundle will most likely be once it is published, ending in `/`. `None` if nothing tells.
    folder_url: Option<String>,
    /// `--base-url` is how an owner prepares a bundle for a CDN.
    may_be_elsewhere: bool,
}

impl Snippet {
    pub fn new(site_folder: Option<&Path>, out: &Path, base_url: Option<&str>) -> Self {
        let out = out.canonicalize().unwrap_or_else(|_| out.into());
        let inside = site_folder.and_then(|site| out.strip_prefix(site.canonicalize().ok()?).ok());
        // The base URL says where the pages are, and so nothing about a bundle that does not lie among them.
        let beside = base_url.is_none().then(|| Path::new(out.file_name().unwrap_or_default()));
        let folder_url = inside.or(beside).map(|path| {
            let path = crate::source::url_path(path);
            format!("{}{path}{}", base_url.unwrap_or("/"), if path.is_empty() { "" } else { "/" })
        });
        Self { folder_url, may_be_elsewhere: base_url.is_some() }
    }
}

impl fmt::Display for Snippet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let url = self.folder_url.clone().unwrap_or_else(|| format!("{UNKNOWN_URL}/"));
        writeln!(f, "To add a search box, paste this into a page:\n")?;
        writeln!(f, "  <script type=\"module\" src=\"{url}findling-ui.js\"></script>")?;
        writeln!(f, "  <findling-search></findling-search>")?;
        if self.may_be_elsewhere {
            let advice = match self.folder_url {
                Some(_) => "If you upload the bundle to a CDN, write its address there instead of",
                None => "Write the address that you upload the bundle to, on your site or a CDN, instead of",
            };
            writeln!(f, "\n{advice} {}", url.trim_end_matches('/'))?;
            writeln!(f, "A CDN must send the header Access-Control-Allow-Origin.")?;
        }
        Ok(())
    }
}
