//! `sslmode` and `sslrootcert`, never weaker than in libpq.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use native_tls::{Certificate, Protocol, TlsConnector};
use postgres_native_tls::MakeTlsConnector;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};

use super::url::Url;

/// With these, libpq checks something that this client cannot. Beside each are the values that ask for nothing.
const FURTHER_CHECKS: [(&str, &[&str]); 9] = [
    ("PGGSSENCMODE", &["disable", "prefer"]),
    ("PGREQUIREAUTH", &[]),
    ("PGREQUIREPEER", &[]),
    ("PGSERVICE", &[]),
    ("PGSSLCERTMODE", &["disable", "allow"]),
    ("PGSSLCRL", &[]),
    ("PGSSLCRLDIR", &[]),
    ("PGSSLMINPROTOCOLVERSION", &["TLSv1", "TLSv1.1", "TLSv1.2"]),
    ("PGSSLNEGOTIATION", &["postgres"]),
];

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Mode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

enum Roots {
    System,
    File(PathBuf),
}

pub struct Tls {
    mode: Mode,
    /// With these, the server's certificate is checked in every mode.
    roots: Option<Roots>,
}

impl Tls {
    pub fn asked_by(url: &Url, server: &Config) -> Result<Self> {
        refuse_further_checks()?;
        let trusts_system = url.ssl_root.as_deref() == Some("system");
        let mode = match &url.ssl_mode {
            Some(name) => Mode::named(name)?,
            None if env::var("PGREQUIRESSL").is_ok_and(|value| value.starts_with('1')) => {
                Mode::Require
            }
            None if trusts_system => Mode::VerifyFull,
            None => Mode::Prefer,
        };
        ensure!(
            !trusts_system || mode == Mode::VerifyFull,
            "`sslrootcert=system` needs `sslmode=verify-full`, as anybody can get a public certificate"
        );
        if mode == Mode::Disable || is_local_socket(server) {
            return Ok(Self {
                mode: Mode::Disable,
                roots: None,
            });
        }
        let roots = match &url.ssl_root {
            Some(_) if trusts_system => Some(Roots::System),
            Some(path) => Some(Roots::File(path.into())),
            None => users_file("root.crt").map(Roots::File),
        };
        ensure!(
            roots.is_some() || mode < Mode::VerifyCa,
            "TLS cannot be verified without a root certificate: set `sslrootcert`, or add ~/.postgresql/root.crt"
        );
        ensure!(
            roots.is_none() || users_file("root.crl").is_none(),
            "a revocation list, as in ~/.postgresql/root.crl, is not supported"
        );
        Ok(Self { mode, roots })
    }

    /// How to connect, and how to try again if that fails.
    pub fn attempts(&self) -> (SslMode, Option<SslMode>) {
        match self.mode {
            Mode::Disable => (SslMode::Disable, None),
            Mode::Allow => (SslMode::Disable, Some(SslMode::Require)),
            Mode::Prefer => (SslMode::Prefer, Some(SslMode::Disable)),
            Mode::Require | Mode::VerifyCa | Mode::VerifyFull => (SslMode::Require, None),
        }
    }

    pub fn connector(&self) -> Result<MakeTlsConnector> {
        let mut tls = TlsConnector::builder();
        tls.min_protocol_version(Some(Protocol::Tlsv12));
        tls.danger_accept_invalid_certs(self.roots.is_none());
        tls.danger_accept_invalid_hostnames(self.mode < Mode::VerifyFull);
        if let Some(Roots::File(path)) = &self.roots {
            let unreadable = || format!("cannot read the sslrootcert {}", path.display());
            let pem = fs::read(path).with_context(unreadable)?;
            tls.disable_built_in_roots(true);
            for certificate in Certificate::stack_from_pem(&pem).with_context(unreadable)? {
                tls.add_root_certificate(certificate);
            }
        }
        Ok(MakeTlsConnector::new(tls.build()?))
    }
}

impl Mode {
    fn named(name: &str) -> Result<Self> {
        Ok(match name {
            "disable" => Self::Disable,
            "allow" => Self::Allow,
            "prefer" => Self::Prefer,
            "require" => Self::Require,
            "verify-ca" => Self::VerifyCa,
            "verify-full" => Self::VerifyFull,
            _ => {
                bail!("`sslmode` must be disable, allow, prefer, require, verify-ca or verify-full")
            }
        })
    }
}

fn refuse_further_checks() -> Result<()> {
    for (variable, harmless) in FURTHER_CHECKS {
        let value = env::var(variable).unwrap_or_default();
        ensure!(
            value.is_empty() || harmless.contains(&&*value),
            "{variable} may ask for a check that is not supported"
        );
    }
    Ok(())
}

fn is_local_socket(config: &Config) -> bool {
    config.get_hostaddrs().is_empty()
        && !config
            .get_hosts()
            .iter()
            .any(|host| matches!(host, Host::Tcp(_)))
}

fn users_file(name: &str) -> Option<PathBuf> {
    Some(env::home_dir()?.join(".postgresql").join(name)).filter(|path| path.exists())
}
