//! Progress bars. They draw only on a terminal, and leave nothing behind.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

#[derive(Clone, Copy)]
pub struct Progress {
    pub is_shown: bool,
}

impl Progress {
    pub fn bar(self, stage: &'static str, steps: usize) -> ProgressBar {
        if !self.is_shown {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{prefix:>9.bold} [{bar:30}] {human_pos}/{human_len} {wide_msg}")
            .expect("the template is valid")
            .progress_chars("=> ");
        ProgressBar::new(steps as u64).with_style(style).with_prefix(stage).with_finish(ProgressFinish::AndClear)
    }
}
