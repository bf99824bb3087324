//! What the stores on a network share: their clients are async, and the stores' traits block.

use crate::Result;
use rustls::crypto::CryptoProvider;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use tokio::runtime::{Builder, Runtime};

/// Runs one store's requests, and counts them.
pub struct Network {
    /// None only while it is dropped.
    runtime: Option<Runtime>,
    requests: AtomicU64,
}

impl Network {
    pub fn new() -> Result<Arc<Self>> {
        tls_provider();
        let mut runtime = Builder::new_multi_thread();
        let runtime =
            runtime.worker_threads(1).thread_name("satchel-store").enable_all().build()?;
        Ok(Arc::new(Self { runtime: Some(runtime), requests: AtomicU64::new(0) }))
    }

    pub fn request<T>(&self, request: impl Future<Output = T>) -> T {
        self.requests.fetch_add(1, Relaxed);
        self.runtime.as_ref().expect("it is there until the drop").block_on(request)
    }

    pub fn requests(&self) -> u64 {
        self.requests.load(Relaxed)
    }
}

/// The last handle may go in async code, where waiting for the threads would panic.
impl Drop for Network {
    fn drop(&mut self) {
        self.runtime.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

/// The first to install a provider decides, so a program's own choice stays.
#[allow(deprecated, reason = "the post-quantum provider takes minutes to build")]
pub fn tls_provider() -> Arc<CryptoProvider> {
    let ring = rustls::crypto::ring::default_provider();
    ring.clone().install_default().ok();
    CryptoProvider::get_default().map_or_else(|| ring.into(), Arc::clone)
}

/// An error with its causes, which often say all that matters.
pub fn explain(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(error.source(), |cause| cause.source());
    causes.map(ToString::to_string).fold(error.to_string(), |text, cause| {
        if text.contains(&cause) { text } else { format!("{text}: {cause}") }
    })
}
