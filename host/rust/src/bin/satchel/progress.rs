//! A progress bar on a terminal's stderr.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use satchel::Options;
use std::ops::ControlFlow;

/// Draws nothing unless stderr is a terminal, and clears itself when the last clone is dropped.
pub fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{msg:12} {wide_bar} {percent:>3}%");
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub fn shown_on(bar: &ProgressBar, options: Options) -> Options {
    let bar = bar.clone();
    options.on_progress(move |progress| {
        bar.set_message(progress.stage.clone());
        bar.set_length(progress.total.max(1));
        bar.set_position(if progress.total == 0 { 0 } else { progress.done });
        ControlFlow::Continue(())
    })
}
