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

/// A PDF with a line of text on each page. `trailer` is added to its trailer's dictionary.
pub fn pdf(pages: &[&str], trailer: &str) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 4 + 2 * page)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]/MediaBox[0 0 600 800]>>", pages.len()),
        "<</Title(Tea & <Cups>)>>".to_owned(),
    ];
    for text in pages {
        let font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
        objects.push(format!("<</Type/Page/Parent 2 0 R/Resources{font}/Contents {} 0 R>>", objects.len() + 2));
        let stream = format!("BT /F 12 Tf 50 700 Td ({text}) Tj ET");
        objects.push(format!("<</Length {}>>stream\n{stream}\nendstream", stream.len()));
    }
    let (mut file, mut table) = (String::from("%PDF-1.4\n"), String::from("0000000000 65535 f \n"));
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    let trailer = format!("trailer<</Size {size}/Root 1 0 R/Info 3 0 R{trailer}>>");
    format!("{file}xref\n0 {size}\n{table}{trailer}\nstartxref\n{start}\n%%EOF\n").into()
}

/// A file that a real program has saved: see `samples/README.md`.
pub fn sample(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)).unwrap()
}
