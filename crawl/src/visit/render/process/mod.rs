//! Starts and ends Chromium.
//!
//! It is driven through a pipe, and ends when that closes, so even a killed crawl leaves no browser.
//! It can resolve no name or address: all that a page gets, the crawler fetches for it.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use anyhow::{Context, Result};
use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;
use tempfile::TempDir;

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

pub struct Process {
    child: Child,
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
    system::places().into_iter().find(|path| path.is_file()).with_context(|| {
        format!("--render needs Chromium: {}, or set FINDLING_CHROMIUM to its path", system::HOW_TO_INSTALL)
    })
}

/// Also gives the two ends of the pipe: the one for commands, and the one for replies.
pub fn start() -> Result<(Running, PipeWriter, PipeReader)> {
    let (mut browser, profile) =
        (Command::new(find()?), tempfile::Builder::new().prefix("findling-browser").tempdir()?);
    browser.args(FLAGS).arg(OsString::from_iter(["--user-data-dir=".as_ref(), profile.path().as_os_str()]));
    let ((its_input, input), (output, its_output)) = (io::pipe()?, io::pipe()?);
    let running = Running::default();
    end_on_interrupt(running.clone())?;
    let mut slot = running.lock().expect("it is new");
    let mut child = system::spawn(browser, profile.path(), its_input, its_output).context("cannot start Chromium")?;
    let mut errors = child.stderr.take().expect("it is piped");
    let (sender, log) = mpsc::channel();
    std::thread::spawn(move || {
        let mut start = Vec::new();
        let _ = errors.by_ref().take(1 << 16).read_to_end(&mut start).and(io::copy(&mut errors, &mut io::sink()));
        sender.send(String::from_utf8_lossy(&start).trim().lines().last().unwrap_or("it printed nothing").to_owned())
    });
    *slot = Some(Process { child, log, _profile: profile });
    drop(slot);
    Ok((running, input, output))
}

/// Returns the last line that the browser printed.
pub fn end(running: &Running) -> Option<String> {
    let mut slot = running.lock().ok()?;
    let mut process = slot.take()?;
    system::kill(&mut process.child);
    let _ = process.child.wait();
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
