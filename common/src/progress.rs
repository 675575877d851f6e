//! Progress bars. They draw only on a terminal, and leave nothing behind.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

#[derive(Clone, Copy)]
pub struct Progress {
    pub is_shown: bool,
}

impl Progress {
    pub fn bar(self, stage: &'static str, steps: usize) -> ProgressBar {
        self.draw(stage, Some(steps as u64), "{prefix:>9.bold} [{bar:30}] {human_pos}/{human_len} {wide_msg}")
    }

    /// For a stage whose end is not known.
    pub fn counter(self, stage: &'static str) -> ProgressBar {
        self.draw(stage, None, "{prefix:>9.bold} {human_pos} pages in {elapsed}")
    }

    fn draw(self, stage: &'static str, steps: Option<u64>, template: &str) -> ProgressBar {
        if !self.is_shown {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ");
        ProgressBar::with_draw_target(steps, ProgressDrawTarget::stderr())
            .with_style(style)
            .with_prefix(stage)
            .with_finish(ProgressFinish::AndClear)
    }
}
