//! The journal in Postgres. `postgres.sql` has the table and the statements.

use super::network::{Network, explain, tls_provider};
use super::{Change, DueLog, Journal, Log, LogId};
use crate::{Code, Error, Result};
use deadpool_postgres::tokio_postgres::config::{Host, SslMode};
use deadpool_postgres::tokio_postgres::types::{ToSql, Type};
use deadpool_postgres::tokio_postgres::{self, Config, Row, error::SqlState};
use deadpool_postgres::{Client, Manager, Pool};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use std::{net::IpAddr, sync::Arc, time::Duration};
use tokio::time::timeout;
use tokio_postgres_rustls::MakeRustlsConnect;

const STATEMENTS: &str = include_str!("postgres.sql");
/// A statement takes a millisecond or two, and a database has a hundred connections by default.
const CONNECTIONS: usize = 10;
/// For a connection, and then for an answer.
const TIMEOUT: Duration = Duration::from_secs(20);

type Parameter<'a> = (&'a (dyn ToSql + Sync), Type);

/// A journal that any number of processes share, in the table `satchel_logs`. Clones share their
/// connections.
#[derive(Clone)]
pub struct PostgresJournal {
    pool: Pool,
    network: Arc<Network>,
}

impl PostgresJournal {
    /// Connects to `postgres://USER:PASSWORD@HOST/DATABASE`, and makes the table if it is missing.
    /// With TLS, the server's certificate is always checked against the system's roots.
    pub fn connect(url: &str) -> Result<Self> {
        let (config, network) = (config(url)?, Network::new()?);
        let tls = tls(config.get_ssl_mode()).map_err(|error| failed(&error))?;
        let pool = Pool::builder(Manager::new(config, MakeRustlsConnect::new(tls)));
        let pool = pool.max_size(CONNECTIONS).build().map_err(|error| failed(&error))?;
        let journal = Self { pool, network };
        journal.run("prepare", &[])?;
        Ok(journal)
    }

    /// The statements that it has sent.
    pub fn requests(&self) -> u64 {
        self.network.requests()
    }

    fn run(&self, name: &str, parameters: &[Parameter]) -> Result<Vec<Row>> {
        let mut statements = STATEMENTS.split("-- name: ").filter_map(|it| it.split_once('\n'));
        let (_, sql) = statements.find(|(known, _)| known.trim() == name).unwrap_or_default();
        self.network.request(async {
            let client = timeout(TIMEOUT, self.pool.get()).await.map_err(|late| failed(&late))?;
            let client = client.map_err(|error| failed(&error))?;
            match timeout(TIMEOUT, client.query_typed(sql, parameters)).await {
                Ok(rows) => rows.map_err(refused),
                Err(late) => {
                    // The next statement would wait behind this one.
                    drop(Client::take(client));
                    Err(failed(&late))
                }
            }
        })
    }
}

fn config(url: &str) -> Result<Config> {
    let url = ["verify-full", "verify-ca"].iter().fold(url.to_owned(), |url, mode| {
        url.replace(&format!("sslmode={mode}"), "sslmode=require")
    });
    let mut config: Config = url.parse().map_err(|error| {
        Error::new(
            Code::InvalidArgument,
            format!("The journal's URL is wrong: {}.", explain(&error)),
        )
    })?;
    let is_local = |host: &Host| match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse().is_ok_and(|it: IpAddr| it.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    };
    // A server on this machine seldom has a certificate that would pass.
    if config.get_ssl_mode() == SslMode::Prefer && config.get_hosts().iter().all(is_local) {
        config.ssl_mode(SslMode::Disable);
    }
    Ok(config)
}

fn tls(mode: SslMode) -> Result<ClientConfig, rustls::Error> {
    let builder = ClientConfig::builder_with_provider(tls_provider())
        .with_safe_default_protocol_versions()?;
    Ok(match mode {
        // A machine that needs no TLS may have no roots.
        SslMode::Disable => builder.with_root_certificates(RootCertStore::empty()),
        _ => builder.with_platform_verifier()?,
    }
    .with_no_client_auth())
}

fn failed(error: &dyn std::error::Error) -> Error {
    Error::of_store(format!("The journal failed: {}.", explain(error)), false)
}

fn refused(error: tokio_postgres::Error) -> Error {
    Error::of_store(failed(&error).message, error.code() == Some(&SqlState::DISK_FULL))
}

fn signed(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

fn text<'a>(value: &'a (impl ToSql + Sync)) -> Parameter<'a> {
    (value, Type::TEXT)
}

impl Journal for PostgresJournal {
    fn read(&self, id: &LogId) -> Result<Log> {
        let Some(row) = self.run("read", &[text(&id.session_id), text(&id.name)])?.pop() else {
            return Ok(Log { version: 0, events: Vec::new() });
        };
        let version: i64 = row.try_get(0).map_err(refused)?;
        Ok(Log { version: version as u64, events: row.try_get(1).map_err(refused)? })
    }

    fn append(&self, id: &LogId, version: u64, change: &Change) -> Result<bool> {
        let (version, due_at) = (signed(version), change.due_at.map(signed));
        let parameters: [Parameter; 6] = [
            text(&id.session_id),
            text(&id.name),
            (&version, Type::INT8),
            text(&change.tag),
            (&due_at, Type::INT8),
            (&change.events, Type::TEXT_ARRAY),
        ];
        let rows = match (version, change.replace, change.events.is_empty()) {
            (0, true, true) => return Ok(self.read(id)?.version == 0),
            (_, true, true) => self.run("remove", &parameters[..3]),
            (0, ..) => self.run("create", &parameters),
            (_, true, _) => self.run("replace", &parameters),
            (_, false, _) => self.run("append", &parameters),
        };
        Ok(!rows?.is_empty())
    }

    fn names(
        &self,
        session_id: &str,
        tag: Option<&str>,
        after: &str,
        limit: u32,
    ) -> Result<Vec<String>> {
        // Postgres takes no NUL, and no name has one.
        let (after, limit) = (after.split('\0').next(), i64::from(limit));
        let parameters = [text(&session_id), text(&after), (&limit, Type::INT8), text(&tag)];
        let rows = match tag {
            Some(_) => self.run("tagged", &parameters),
            None => self.run("names", &parameters[..3]),
        };
        rows?.iter().map(|row| row.try_get(0).map_err(refused)).collect()
    }

    fn due(&self, limit: u32) -> Result<Vec<DueLog>> {
        let lift = |row: &Row| {
            let id = LogId { session_id: row.try_get(0)?, name: row.try_get(1)? };
            Ok(DueLog { id, due_at: row.try_get::<_, i64>(2)? as u64 })
        };
        let rows = self.run("due", &[(&i64::from(limit), Type::INT8)])?;
        rows.iter().map(|row| lift(row).map_err(refused)).collect()
    }

    fn is_shared(&self) -> bool {
        true
    }
}
