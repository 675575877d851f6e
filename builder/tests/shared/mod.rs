//! What the tests of the builder and of the crawler both need.

use findling_core::bundle::Block;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::LazyLock;

/// Every file under `folder`, by its relative path.
pub fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries =
        walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    entries.map(|entry| (entry.path().strip_prefix(folder).unwrap().into(), fs::read(entry.path()).unwrap())).collect()
}

/// All that can be read from a bundle: each file as it is, and each block inflated.
pub fn everything(bundle: &Path) -> String {
    let files = files(bundle);
    let mut bytes = files.values().cloned().collect::<Vec<_>>().concat();
    for (_, file) in files.iter().filter(|(name, _)| name.starts_with("data")) {
        let mut rest = file.as_slice();
        while !rest.is_empty() {
            let ((block, _checksum), after): ((Block, [u8; 4]), _) = postcard::take_from_bytes(rest).unwrap();
            // What a passage takes from the dictionary is in a block of its own as well.
            bytes.extend(block.plain(&[0; 32 << 10]).unwrap());
            rest = after;
        }
    }
    String::from_utf8_lossy(&bytes).into()
}

/// How often a test kills a run.
pub fn kills() -> usize {
    std::env::var("FINDLING_KILLS").map_or(15, |count| count.parse().unwrap())
}

/// A shell's background job ignores SIGINT, and so does every process that it starts.
static IS_SIGINT_IGNORED: LazyLock<bool> =
    LazyLock::new(|| Command::new("sh").args(["-c", "kill -s INT $$"]).status().is_ok_and(|status| status.success()));

/// Ends a process by one of the signals that users and their tools send. Returns whether it was still running.
pub fn kill(mut child: Child, round: usize) -> bool {
    match ["KILL", if *IS_SIGINT_IGNORED { "TERM" } else { "INT" }, "KILL", "TERM"][round % 4] {
        signal if signal != "KILL" && cfg!(unix) => {
            Command::new("sh").arg("-c").arg(format!("kill -s {signal} {}", child.id())).status().unwrap();
        }
        _ => child.kill().unwrap(),
    }
    let status = child.wait().unwrap();
    assert!(status.success() || status.code().is_none() || cfg!(windows), "{status}");
    !status.success()
}

/// `command` under the shell's `ulimit`. A file that reaches its limit then fails as on a full disk.
pub fn limited(command: &Command, limit: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("trap '' XFSZ; ulimit {limit}; exec \"$@\""), "sh"]);
    shell.arg(command.get_program()).args(command.get_args()).current_dir(command.get_current_dir().unwrap());
    shell.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell
}
