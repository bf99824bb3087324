//! Time as the WIT has it: milliseconds since the epoch.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub fn now() -> u64 {
    UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_millis() as u64)
}

pub fn system_time(epoch_ms: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_millis(epoch_ms)
}
