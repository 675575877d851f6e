//! Real servers on loopback, and a private CA for them.

use crate::{Work, wait_until};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

/// A server that ends with its test.
pub struct Program {
    process: Child,
    pub port: u16,
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

impl Program {
    /// `line` is a command with spaces between its words.
    pub fn start(work: &Work, port: u16, line: &str) -> Self {
        let process = command(work, line).spawn().unwrap_or_else(|error| panic!("{line}: {error}"));
        wait_until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        Self { process, port }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

fn command(work: &Work, line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(work.path("")).stdout(Stdio::null());
    command
}

/// Writes `ca.pem`, and `server.pem` with `server.key` for 127.0.0.1.
pub fn make_certificates(work: &Work) {
    let request = "openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256";
    for rest in [
        "-subj /CN=CA -keyout ca.key -out ca.pem",
        "-subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ] {
        let output = command(work, &format!("{request} {rest}")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}
