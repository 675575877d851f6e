//! Starts and ends Chromium.
//!
//! It is driven through a pipe, and ends when that closes, so even a killed crawl leaves no browser.
//! It can resolve no name or address: all that a page gets, the crawler fetches for it.

use anyhow::{Context, Result};
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use tempfile::TempDir;

const NAMES: [&str; 5] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

const FLAGS: [&str; 13] = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--disable-gpu",
    "--disable-extensions",
    "--disable-sync",
    "--disable-component-update",
    "--disable-background-networking",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
];

/// Chromium wants its pipe as the descriptors 3 and 4. The shell also clears up after a crawl that was killed.
const SCRIPT: &str = r#""$@" --user-data-dir="$0" 3<&0 4>&1 </dev/null >/dev/null; rm -rf "$0"; kill -s KILL 0"#;

pub struct Process {
    shell: Child,
    /// What the browser printed last. It comes when all of its processes have ended.
    log: mpsc::Receiver<String>,
    _profile: TempDir,
}

/// Empty once the browser has been ended.
pub type Running = Arc<Mutex<Option<Process>>>;

fn find() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("FINDLING_CHROMIUM").map(PathBuf::from) {
        anyhow::ensure!(path.is_file(), "FINDLING_CHROMIUM names no Chromium: {} is not a file", path.display());
        return Ok(path);
    }
    let folders: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let mut paths = NAMES.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    paths.find(|path| path.is_file()).context(
        "--render needs Chromium: install it with `apt-get install chromium`, or set FINDLING_CHROMIUM to its path",
    )
}

pub fn start() -> Result<(Running, ChildStdin, ChildStdout)> {
    anyhow::ensure!(cfg!(unix), "--render works on Linux and macOS only");
    let (program, profile) = (find()?, tempfile::Builder::new().prefix("findling-browser").tempdir()?);
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT]).arg(profile.path()).arg(program).args(FLAGS);
    command.env("TMPDIR", profile.path()).env("XDG_CONFIG_HOME", profile.path());
    #[cfg(unix)]
    {
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        // Its sandbox refuses to run as root.
        if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata()?) == 0 {
            command.arg("--no-sandbox");
        }
    }
    let running = Running::default();
    end_on_interrupt(running.clone())?;
    let mut slot = running.lock().expect("it is new");
    let mut shell = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let pipes = shell.stdin.take().zip(shell.stdout.take()).zip(shell.stderr.take());
    let ((input, output), mut errors) = pipes.expect("they are piped");
    let (sender, log) = mpsc::channel();
    std::thread::spawn(move || {
        let mut start = Vec::new();
        let _ = errors.by_ref().take(1 << 16).read_to_end(&mut start).and(io::copy(&mut errors, &mut io::sink()));
        sender.send(String::from_utf8_lossy(&start).trim().lines().last().unwrap_or("it printed nothing").to_owned())
    });
    *slot = Some(Process { shell, log, _profile: profile });
    drop(slot);
    Ok((running, input, output))
}

/// Returns the last line that the browser printed.
pub fn end(running: &Running) -> Option<String> {
    let mut slot = running.lock().ok()?;
    let mut process = slot.take()?;
    // The shell has not been waited for, so the number of its group cannot have passed to another.
    let kill = format!("kill -s KILL -- -{}", process.shell.id());
    let _ = Command::new("/bin/sh").args(["-c", &kill]).stderr(Stdio::null()).status();
    let _ = process.shell.wait();
    process.log.recv_timeout(Duration::from_secs(5)).ok()
}

/// Ctrl-C would end this process a moment before the browser. A handler cannot be taken back, so it stays.
fn end_on_interrupt(running: Running) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    std::thread::spawn(move || {
        if runtime.block_on(tokio::signal::ctrl_c()).is_ok() {
            super::devtools::IS_INTERRUPTED.store(true, std::sync::atomic::Ordering::SeqCst);
            end(&running);
            std::process::exit(130);
        }
    });
    Ok(())
}
