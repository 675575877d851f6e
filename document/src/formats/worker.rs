//! Reads a binary document in a process of its own, which is this same program. A file that makes a library panic,
//! loop or fill the memory then costs only itself.

use super::{Document, Format};
use crate::skip::Skip;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{self, Command, Output, Stdio};
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{env, thread};

/// A worker's first argument. The second is the media type of its standard input.
const FLAG: &str = "--document-worker";
const MAX_TIME: Duration = Duration::from_secs(120);
const MAX_MEMORY_BYTES: usize = 1_000_000_000;
const TIME_BETWEEN_CHECKS: Duration = Duration::from_millis(10);
/// A worker's exit codes.
const OUT_OF_TIME: i32 = 10;
const OUT_OF_MEMORY: i32 = 11;

static PROGRAM: OnceLock<io::Result<PathBuf>> = OnceLock::new();

/// Call this first in `main`. In a worker it reads the document and exits. A program that does not call it reads
/// documents in its own process, with no limit on time or memory.
pub fn use_workers() {
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_some_and(|first| first == FLAG)
        && let Some(format) = arguments.next().and_then(|name| Format::of_media_type(name.to_str()?))
    {
        thread::spawn(enforce_limits);
        process::exit(work(format).is_err().into());
    }
    PROGRAM.get_or_init(env::current_exe);
}

/// The worker watches itself, so that it also ends if the build was killed.
fn enforce_limits() {
    let start = Instant::now();
    while start.elapsed() < MAX_TIME {
        if memory_stats::memory_stats().is_some_and(|used| used.physical_mem > MAX_MEMORY_BYTES) {
            process::exit(OUT_OF_MEMORY);
        }
        thread::sleep(TIME_BETWEEN_CHECKS);
    }
    process::exit(OUT_OF_TIME);
}

fn work(format: Format) -> anyhow::Result<()> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let mut stdout = io::stdout();
    stdout.write_all(&postcard::to_allocvec(&format.read(&bytes, None))?)?;
    Ok(stdout.flush()?)
}

pub fn read(format: Format, bytes: &[u8]) -> Result<Document, Skip> {
    let Some(program) = PROGRAM.get() else { return format.read(bytes, None) };
    let run = || -> io::Result<Output> {
        let mut command = Command::new(program.as_ref().map_err(io::Error::kind)?);
        command.args([FLAG, format.media_type()]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut worker = command.spawn()?;
        // If this fails, the worker has ended, and its exit code tells why.
        let _ = worker.stdin.take().expect("it is piped").write_all(bytes);
        worker.wait_with_output()
    };
    let output = run().map_err(|error| Skip::Unreadable(format!("cannot start a process to read it: {error}")))?;
    let cause = match (output.status.code(), postcard::from_bytes(&output.stdout)) {
        (Some(0), Ok(read)) => return read,
        (Some(OUT_OF_TIME), _) => format!("it takes longer to read than the limit of {} s", MAX_TIME.as_secs()),
        (Some(OUT_OF_MEMORY), _) => "reading it takes more memory than the limit of 1 GB".into(),
        _ => format!("the process that read it failed ({}), so it may be damaged", output.status),
    };
    Err(Skip::Unreadable(cause))
}
