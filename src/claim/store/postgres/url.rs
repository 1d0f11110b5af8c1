//! A connection URL, read as libpq reads it. No error here shows any part of a password.

use std::env;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::Host;

/// libpq's options, by which a query is told from a password that holds a `?`.
const KEYWORDS: &str = "application_name channel_binding client_encoding connect_timeout dbname \
    fallback_application_name gssdelegation gssencmode gsslib host hostaddr keepalives keepalives_count \
    keepalives_idle keepalives_interval krbsrvname load_balance_hosts max_protocol_version \
    min_protocol_version oauth_client_id oauth_client_secret oauth_issuer oauth_scope sslkeylogfile options passfile password port replication \
    require_auth requirepeer requiressl service ssl ssl_max_protocol_version ssl_min_protocol_version sslcert \
    sslcertmode sslcompression sslcrl sslcrldir sslkey sslmode sslnegotiation sslpassword sslrootcert sslsni \
    target_session_attrs tcp_user_timeout user";

/// The driver's options that the environment can set.
const DEFAULTS: [(&str, &str); 2] = [
    ("channel_binding", "PGCHANNELBINDING"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
];

const INVALID: &str = "the URL is not valid";

pub struct Url {
    /// One for each host, in order.
    pub servers: Vec<Config>,
    /// The driver knows too little of these two.
    pub ssl_mode: Option<String>,
    pub ssl_root: Option<String>,
}

impl Url {
    pub fn parse(url: &str) -> Result<Self> {
        let (address, query) = split_at_query(url);
        let (mut ssl_mode, mut ssl_root) =
            (env::var("PGSSLMODE").ok(), env::var("PGSSLROOTCERT").ok());
        let (address, mut hosts) = Hosts::take_from(address).context(INVALID)?;
        let mut options = Vec::new();
        for (name, variable) in DEFAULTS {
            if let Ok(value) = env::var(variable) {
                options.push(checked(&format!("{name}={value}")).context(variable)?);
            }
        }
        let parts: Vec<_> = query.split('&').filter(|part| !part.is_empty()).collect();
        for (index, part) in parts.iter().enumerate() {
            let value = || part.split_once('=').map(|(_, value)| decode(value));
            match name(part).as_deref() {
                Some("sslmode") => ssl_mode = value(),
                Some("sslrootcert") => ssl_root = value(),
                Some("host") => hosts.names = list(value()),
                Some("hostaddr") => hosts.addresses = list(value()),
                Some("port") => hosts.ports = list(value()),
                _ if !is_keyword(part) && may_be_secret(&parts, index) => bail!(
                    "the URL has an unknown option, which is not shown as it may be part of a password; \
                     write `@`, `?` and `&` in a password as %40, %3F and %26"
                ),
                _ => options.push(checked(part)?),
            }
        }

        let mut config: Config = format!("{address}?{}", options.join("&"))
            .parse()
            .ok()
            .context(INVALID)?;
        if let (None, Ok(password)) = (config.get_password(), env::var("PGPASSWORD")) {
            config.password(password);
        }
        Ok(Self {
            servers: hosts.each_with(&config)?,
            ssl_mode,
            ssl_root: ssl_root.filter(|root| !root.is_empty()),
        })
    }
}

/// In libpq, an option replaces what the URL has before its path. The driver would add to it.
#[derive(Default)]
struct Hosts {
    names: Vec<String>,
    addresses: Vec<String>,
    ports: Vec<String>,
}

impl Hosts {
    /// Returns the address without them, too.
    fn take_from(address: &str) -> Option<(String, Self)> {
        let start = address
            .find('@')
            .map(|at| at + 1)
            .or(address.find("//").map(|at| at + 2))?;
        let end = address[start..]
            .find('/')
            .map_or(address.len(), |length| start + length);
        let parsed: Config = format!("postgres://@{}", &address[start..end])
            .parse()
            .ok()?;
        let name = |host: &Host| match host {
            Host::Tcp(name) => name.clone(),
            Host::Unix(folder) => folder.display().to_string(),
        };
        let names = parsed
            .get_hosts()
            .iter()
            .map(name)
            .filter(|name| !name.is_empty())
            .collect();
        let ports = parsed.get_ports().iter().map(u16::to_string).collect();
        Some((
            [&address[..start], &address[end..]].concat(),
            Self {
                names,
                ports,
                ..Self::default()
            },
        ))
    }

    fn each_with(&self, config: &Config) -> Result<Vec<Config>> {
        let count = self.names.len().max(self.addresses.len());
        ensure!(count > 0, "the URL names no host");
        let server = |index: usize| {
            let mut server = config.clone();
            server.host(
                self.names
                    .get(index)
                    .or(self.addresses.get(index))
                    .expect("one list is that long"),
            );
            if let Some(address) = self.addresses.get(index) {
                server.hostaddr(
                    address
                        .parse()
                        .ok()
                        .context("the option `hostaddr` is not an address")?,
                );
            }
            if let Some(port) = self.ports.get(index).or(self.ports.first()) {
                server.port(
                    port.parse()
                        .ok()
                        .context("the option `port` is not a port")?,
                );
            }
            Ok(server)
        };
        (0..count).map(server).collect()
    }
}

fn list(value: Option<String>) -> Vec<String> {
    value
        .iter()
        .flat_map(|value| value.split(','))
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect()
}

fn split_at_query(url: &str) -> (&str, &str) {
    let end_of_password = url.find('@').unwrap_or(0);
    let has_options = |rest: &str| {
        rest.split('?')
            .take(1)
            .flat_map(|query| query.split('&'))
            .any(is_keyword)
    };
    let mut marks = url.match_indices('?').map(|(at, _)| at);
    let start = marks.find(|&at| at > end_of_password || has_options(&url[at + 1..]));
    start.map_or((url, ""), |at| (&url[..at], &url[at + 1..]))
}

/// The option as the driver needs it, which would take an `@` for the end of a password.
fn checked(option: &str) -> Result<String> {
    let name = name(option).context("an option of the URL lacks its `=`")?;
    let option = option.replace('@', "%40");
    let refusal = || format!("the option `{name}` is not supported, or not with that value");
    format!("postgres://?{option}")
        .parse::<Config>()
        .ok()
        .with_context(refusal)?;
    Ok(option)
}

/// A password that was not encoded runs on into what looks like options.
fn may_be_secret(parts: &[&str], index: usize) -> bool {
    parts[index..].iter().any(|part| part.contains('@'))
        || parts[..index]
            .iter()
            .any(|part| name(part).as_deref() == Some("password"))
}

fn is_keyword(option: &str) -> bool {
    name(option).is_some_and(|name| KEYWORDS.split(' ').any(|keyword| keyword == name))
}

fn name(option: &str) -> Option<String> {
    option.split_once('=').map(|(name, _)| decode(name))
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
