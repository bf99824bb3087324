//! Bounds the work of libraries that take no budget, where nothing can interrupt them.
//!
//! The build looks for these two exports, and makes every loop of the module burn fuel.

use satchel_bindings::monitor;
use satchel_io::Code;
use std::cell::Cell;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

/// A unit of work is about 10 ns. A unit of fuel is one instruction, which is counted even if a
/// branch skips it.
const FUEL_PER_WORK: i64 = 120;

#[unsafe(export_name = "satchel_fuel")]
static FUEL: AtomicI64 = AtomicI64::new(i64::MAX);

thread_local! {
    static REFUSAL: Cell<&'static str> = const { Cell::new("") };
}

/// The module traps after this.
#[unsafe(no_mangle)]
extern "C" fn satchel_out_of_fuel() {
    FUEL.store(i64::MAX, Relaxed);
    monitor::last_words(Code::LimitExceeded.as_str(), REFUSAL.get());
}

/// `refusal` is the message of the error with which the call ends past `max_work`.
pub fn with_fuel<T>(max_work: u64, refusal: &'static str, run: impl FnOnce() -> T) -> T {
    REFUSAL.set(refusal);
    FUEL.store(i64::try_from(max_work).unwrap_or(i64::MAX).saturating_mul(FUEL_PER_WORK), Relaxed);
    let answer = run();
    FUEL.store(i64::MAX, Relaxed);
    answer
}
