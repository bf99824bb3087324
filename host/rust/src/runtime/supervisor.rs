//! Runs a preprocessor on a thread of its own, so that one that panics or blocks fails alone.

use super::watch::{GracePeriod, Watch};
use crate::{Code, Error, Result};
use std::{sync::mpsc, thread, time::Duration};

/// How soon a cancelled call notices, and a run that only waits gives up its slot.
const POLL: Duration = Duration::from_millis(50);
/// As much as a main thread has, which is what native libraries are tested on.
pub const STACK_BYTES: usize = 8 << 20;

pub fn supervise<T: Send + 'static>(
    watch: &Watch,
    deadline: u64,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let (answer, answered) = mpsc::channel();
    let worker = thread::Builder::new().name("satchel-preprocessor".into()).stack_size(STACK_BYTES);
    let worker = worker.spawn(move || answer.send(work()).ok())?;
    let mut grace = GracePeriod::default();
    loop {
        match answered.recv_timeout(POLL) {
            Ok(outcome) => return outcome,
            Err(mpsc::RecvTimeoutError::Timeout) => {
                grace.check(watch, Some(deadline))?;
                watch.release_slot();
            }
            Err(mpsc::RecvTimeoutError::Disconnected) => {
                let panic = worker.join().err();
                let cause = panic.as_ref().and_then(|panic| {
                    let text = panic.downcast_ref::<String>().map(String::as_str);
                    text.or(panic.downcast_ref::<&str>().copied())
                });
                let message = format!("A preprocessor panicked: {}.", cause.unwrap_or("no reason"));
                return Err(Error::new(Code::Crashed, message));
            }
        }
    }
}
