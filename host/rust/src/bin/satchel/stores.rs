//! The flags that say where uploads are kept.

use satchel::stores::{PostgresJournal, S3Store};
use satchel::{Builder, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Stores {
    /// The folder for the journal, the sessions' files and the blobs
    #[arg(long, value_name = "DIR", required_unless_present = "journal")]
    #[arg(conflicts_with_all = ["journal", "store"])]
    data: Option<PathBuf>,

    /// In its place, a journal that processes share: postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(
        long,
        value_name = "URL",
        env = "SATCHEL_JOURNAL",
        hide_env_values = true,
        requires = "store"
    )]
    journal: Option<String>,

    /// Their files and blobs: s3://BUCKET/PREFIX, with the endpoint and keys of the AWS_ variables
    #[arg(long, value_name = "URL", env = "SATCHEL_STORE", requires = "journal")]
    store: Option<String>,
}

#[derive(Clone)]
pub struct Shared {
    pub journal: PostgresJournal,
    pub store: S3Store,
}

impl Stores {
    pub fn open(&self, builder: Builder) -> Result<(Builder, Option<Shared>)> {
        let Some((journal, store)) = self.journal.as_ref().zip(self.store.as_ref()) else {
            return Ok((builder.data_folder(self.data.clone().unwrap_or_default())?, None));
        };
        let (journal, store) = (PostgresJournal::connect(journal)?, S3Store::connect(store)?);
        let builder = builder.workspace(store.workspace()).blob_store(store.blobs());
        Ok((builder.journal(journal.clone()), Some(Shared { journal, store })))
    }
}
