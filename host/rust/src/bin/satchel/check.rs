//! `satchel check`.

use crate::stores::Stores;
use crate::terminal::print;
use satchel::{Code, Error, Result, Satchel};

/// Check that stores do all that Satchel needs of them
#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    stores: Stores,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let failures = self.stores.open(Satchel::builder())?.0.build()?.check_stores()?;
        if failures.is_empty() {
            return print(&b"The stores keep the contract.\n"[..]);
        }
        print(format!("{}\n", failures.join("\n")).as_bytes())?;
        Err(Error::new(Code::Storage, "The stores do not keep the contract."))
    }
}
