//! Tells the host why the guest is about to trap, since a trap itself carries no reason.

use crate::monitor;
use satchel_io::Code;
use std::sync::Once;

/// Every export calls this first: a component has no start-up code of its own.
pub fn report_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        std::panic::set_hook(Box::new(|panic| {
            let cause = panic.payload_as_str().unwrap_or("no reason given");
            let place = panic.location().map(|at| format!(" at {at}")).unwrap_or_default();
            monitor::last_words(Code::Crashed.as_str(), &format!("Panic{place}: {cause}."));
        }));
    });
}
