//! The workspace and the blobs in an S3 bucket, laid out as `docs/servers.md` says.

mod blobs;
mod folder;
mod object;

pub use blobs::S3Blobs;
pub use folder::S3Folder;

use super::network::{Network, explain};
use super::paths::join;
use crate::{Code, Error, Result};
use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey};
use object_store::{ObjectStore, RetryConfig, path::Path};
use std::{sync::Arc, time::Duration};

const MAX_KEY_BYTES: usize = 1024;
const KEYS_PER_DELETE: usize = 1000;

/// A place in a bucket that any number of processes share. Clones share their connections.
#[derive(Clone)]
pub struct S3Store {
    client: AmazonS3,
    network: Arc<Network>,
    prefix: String,
}

impl S3Store {
    /// Opens `s3://BUCKET/PREFIX`. The endpoint, the region and the keys are those of the `AWS_`
    /// variables, or of the machine's role.
    pub fn connect(url: &str) -> Result<Self> {
        let wrong = || Error::new(Code::InvalidArgument, "A store is named s3://BUCKET/PREFIX.");
        let place = url.strip_prefix("s3://").ok_or_else(wrong)?;
        let (bucket, prefix) = place.split_once('/').unwrap_or((place, ""));
        let mut builder = AmazonS3Builder::from_env().with_bucket_name(bucket);
        let endpoints = [AmazonS3ConfigKey::Endpoint, AmazonS3ConfigKey::S3Endpoint];
        // An endpoint that is written with http:// asks for no TLS.
        if endpoints
            .iter()
            .filter_map(|key| builder.get_config_value(key))
            .any(|it| it.starts_with("http://"))
        {
            builder = builder.with_allow_http(true);
        }
        Self::new(builder, prefix)
    }

    /// For a client that you configure yourself. Fails unless the bucket can be listed.
    pub fn new(builder: AmazonS3Builder, prefix: &str) -> Result<Self> {
        // The component has retries of its own, and a caller is waiting.
        let retry_timeout = Duration::from_secs(20);
        let retry = RetryConfig { max_retries: 3, retry_timeout, ..RetryConfig::default() };
        let (network, prefix) = (Network::new()?, join("", prefix.trim_matches('/'))?);
        let store =
            Self { client: builder.with_retry(retry).build().map_err(failed)?, network, prefix };
        store
            .network
            .request(store.client.list_with_delimiter(Some(&store.key("none")?)))
            .map_err(failed)?;
        Ok(store)
    }

    /// The sessions' files, under `sessions/`.
    pub fn workspace(&self) -> S3Folder {
        S3Folder { store: self.clone(), path: "sessions".into() }
    }

    /// The blobs, under `blobs/`.
    pub fn blobs(&self) -> S3Blobs {
        S3Blobs(self.clone())
    }

    /// The requests that it has made. Retries and a list's further pages are not counted.
    pub fn requests(&self) -> u64 {
        self.network.requests()
    }

    /// A path is its key as it stands, with nothing escaped.
    fn key(&self, path: &str) -> Result<Path> {
        let key = Path::parse(join(&self.prefix, path)?).ok();
        key.filter(|key| key.as_ref().len() <= MAX_KEY_BYTES).ok_or_else(|| {
            let message = "A path in S3 has 1,024 bytes at most, and no control character.";
            Error::new(Code::Forbidden, message)
        })
    }

    fn delete(&self, keys: &[Path]) -> Result<()> {
        keys.chunks(KEYS_PER_DELETE).try_for_each(|keys| {
            let deleted = self.client.delete_stream(stream::iter(keys.to_vec()).map(Ok).boxed());
            self.network.request(deleted.try_collect::<Vec<_>>()).map(drop).map_err(failed)
        })
    }
}

fn failed(error: object_store::Error) -> Error {
    let message = format!("The S3 store failed: {}", explain(&error));
    let is_full = message.contains("507 Insufficient Storage");
    Error::of_store(message, is_full)
}
