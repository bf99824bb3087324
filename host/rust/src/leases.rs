//! Keeps the time for `wit/leases.wit`.

use crate::runtime::{Files, Services, Watch};
use crate::{Error, Result};
use std::{sync::Arc, thread, time::Duration};

const INTERVAL: Duration = Duration::from_secs(1);

/// Renews each run that is under way, on a thread that ends with the services.
pub fn renew_leases(files: Files, services: &Arc<Services>) -> Result<()> {
    let services = Arc::downgrade(services);
    thread::Builder::new().name("satchel-leases".into()).spawn(move || {
        while let Some(services) = services.upgrade() {
            renew_all(&files, &services);
            drop(services);
            thread::sleep(INTERVAL);
        }
    })?;
    Ok(())
}

fn renew_all(files: &Files, services: &Arc<Services>) {
    for run in services.runs.under_way() {
        let answer = files.call(services, Watch::new(services.max_memory, None), |call| {
            call.leases()?.call_renew(&mut *call.store, run.owner())
        });
        match answer.and_then(|answer| answer.map_err(Error::from)) {
            Ok(true) => {}
            Ok(false) => run.stop(),
            Err(error) => tracing::warn!(code = %error.code, "a lease was not renewed: {error}"),
        }
    }
}
