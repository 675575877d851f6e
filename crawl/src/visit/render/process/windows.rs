//! Running Chromium on Windows.

use std::io::{self, PipeReader, PipeWriter};
use std::os::windows::io::{AsHandle, AsRawHandle};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

pub const HOW_TO_INSTALL: &str = "install Chrome or Edge";
const NAMES: [&str; 3] = [
    r"Chromium\Application\chrome.exe",
    r"Google\Chrome\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];

/// Where the browser may be, the likeliest first.
pub fn places() -> Vec<PathBuf> {
    let folders = ["LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"].map(std::env::var_os);
    NAMES.iter().flat_map(|name| folders.iter().flatten().map(move |folder| Path::new(folder).join(name))).collect()
}

/// Chromium is told the numbers of its pipe's two handles, which it inherits.
pub fn spawn(mut browser: Command, _profile: &Path, input: PipeReader, output: PipeWriter) -> io::Result<Child> {
    browser.arg(format!("--remote-debugging-io-pipes={},{}", inheritable(&input)?, inheritable(&output)?));
    browser.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()
}

#[expect(unsafe_code, reason = "the standard library lets a child inherit only its three standard streams")]
fn inheritable(pipe: &impl AsHandle) -> io::Result<usize> {
    let handle = pipe.as_handle().as_raw_handle();
    // SAFETY: the handle is open while `pipe` is borrowed, and the call changes only a flag of it.
    match unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(handle as usize),
    }
}

/// Its other processes end with the first.
pub fn kill(browser: &mut Child) {
    let _ = browser.kill();
}
