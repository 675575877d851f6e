//! `findling completions`

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use std::io::{self, Write};

/// Print a script that lets a shell complete commands and options
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    findling completions bash > ~/.local/share/bash-completion/completions/findling\n  \
    findling completions zsh > ~/.zfunc/_findling\n  \
    findling completions fish > ~/.config/fish/completions/findling.fish")]
pub struct Arguments {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        // The generator panics on an output that fails, such as a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Cli::command(), "findling", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
