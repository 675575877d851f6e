//! `findling licenses`

use anyhow::Result;
use findling_dist::{BINARY_NOTICES, RUNTIME_NOTICES};
use std::io::{self, Write};

/// Print the licences of Findling and of the software and data in it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  findling licenses > NOTICES.txt\n  findling licenses --runtime")]
pub struct Arguments {
    /// Only those of what readers' browsers load
    #[arg(long)]
    runtime: bool,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        Ok(io::stdout().write_all(if self.runtime { RUNTIME_NOTICES } else { BINARY_NOTICES }.as_bytes())?)
    }
}
