//! Running Chromium on Linux and macOS.

use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub const HOW_TO_INSTALL: &str = "install it with `apt-get install chromium`";
const NAMES: [&str; 5] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

/// Chromium wants its pipe as the descriptors 3 and 4. The shell also clears up after a crawl that was killed.
const SCRIPT: &str = r#""$@" 3<&0 4>&1 </dev/null >/dev/null; rm -rf "$0"; kill -s KILL 0"#;

/// Where the browser may be, the likeliest first.
pub fn places() -> Vec<PathBuf> {
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    NAMES.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))).collect()
}

pub fn spawn(browser: Command, profile: &Path, input: PipeReader, output: PipeWriter) -> io::Result<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT]).arg(profile).arg(browser.get_program()).args(browser.get_args());
    // Its sandbox refuses to run as root.
    if profile.metadata()?.uid() == 0 {
        shell.arg("--no-sandbox");
    }
    shell.env("TMPDIR", profile).env("XDG_CONFIG_HOME", profile).process_group(0);
    shell.stdin(input).stdout(output).stderr(Stdio::piped()).spawn()
}

pub fn kill(shell: &mut Child) {
    // The shell has not been waited for, so the number of its group cannot have passed to another.
    let kill = format!("kill -s KILL -- -{}", shell.id());
    let _ = Command::new("/bin/sh").args(["-c", &kill]).stderr(Stdio::null()).status();
}
