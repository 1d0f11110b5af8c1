//! A connection URL, read as libpq reads it. No error here shows any part of a password.

use std::env;

use anyhow::{Context, Result, bail};
use percent_encoding::percent_decode_str;
use tokio_postgres::Config;

/// libpq's options, by which a query is told from a password that holds a `?`.
const KEYWORDS: &str = "application_name channel_binding client_encoding connect_timeout dbname \
    fallback_application_name gssdelegation gssencmode gsslib host hostaddr keepalives keepalives_count \
    keepalives_idle keepalives_interval krbsrvname load_balance_hosts options passfile password port replication \
    require_auth requirepeer requiressl service ssl ssl_max_protocol_version ssl_min_protocol_version sslcert \
    sslcertmode sslcompression sslcrl sslcrldir sslkey sslmode sslnegotiation sslpassword sslrootcert sslsni \
    target_session_attrs tcp_user_timeout user";

/// The driver's options that the environment can set.
const DEFAULTS: [(&str, &str); 2] =
    [("channel_binding", "PGCHANNELBINDING"), ("connect_timeout", "PGCONNECT_TIMEOUT")];

pub struct Url {
    pub config: Config,
    /// The driver knows too little of these two.
    pub ssl_mode: Option<String>,
    pub ssl_root: Option<String>,
}

impl Url {
    pub fn parse(url: &str) -> Result<Self> {
        let (address, query) = split_at_query(url);
        let (mut ssl_mode, mut ssl_root) = (env::var("PGSSLMODE").ok(), env::var("PGSSLROOTCERT").ok());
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
                _ if !is_keyword(part) && may_be_secret(&parts, index) => bail!(
                    "the URL has an unknown option, which is not shown as it may be part of a password; \
                     write `@`, `?` and `&` in a password as %40, %3F and %26"
                ),
                _ => options.push(checked(part)?),
            }
        }

        let mut config: Config =
            format!("{address}?{}", options.join("&")).parse().ok().context("the URL is not valid")?;
        if let (None, Ok(password)) = (config.get_password(), env::var("PGPASSWORD")) {
            config.password(password);
        }
        Ok(Self { config, ssl_mode, ssl_root: ssl_root.filter(|root| !root.is_empty()) })
    }
}

fn split_at_query(url: &str) -> (&str, &str) {
    let end_of_password = url.find('@').unwrap_or(0);
    let has_options = |rest: &str| rest.split('?').take(1).flat_map(|query| query.split('&')).any(is_keyword);
    let mut marks = url.match_indices('?').map(|(at, _)| at);
    let start = marks.find(|&at| at > end_of_password || has_options(&url[at + 1..]));
    start.map_or((url, ""), |at| (&url[..at], &url[at + 1..]))
}

/// The option as the driver needs it, which would take an `@` for the end of a password.
fn checked(option: &str) -> Result<String> {
    let name = name(option).context("an option of the URL lacks its `=`")?;
    let option = option.replace('@', "%40");
    let refusal = || format!("the option `{name}` is not supported, or not with that value");
    format!("postgres://?{option}").parse::<Config>().ok().with_context(refusal)?;
    Ok(option)
}

/// A password that was not encoded runs on into what looks like options.
fn may_be_secret(parts: &[&str], index: usize) -> bool {
    parts[index..].iter().any(|part| part.contains('@'))
        || parts[..index].iter().any(|part| name(part).as_deref() == Some("password"))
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
