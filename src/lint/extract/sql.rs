//! What a query has the client of a database write: `\copy t TO '/tmp/t.csv'`, `.output /tmp/t.csv`.

use crate::text;

const EXPORTS: [&str; 4] = ["\\o", ".output", ".once", ".backup"];
const LONGEST_QUERY: usize = 1000;

/// It is the server that carries out a plain `COPY`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Server {
    MayBeElsewhere,
    InTheClient,
}

impl Server {
    pub fn of(client: &str) -> Self {
        if client == "duckdb" {
            Self::InTheClient
        } else {
            Self::MayBeElsewhere
        }
    }
}

/// Whether that is the path at `at`.
pub fn is_exported(query: &str, at: usize, server: Server) -> bool {
    let before = text::line_before(query, at, LONGEST_QUERY);
    let before = before.trim_matches([' ', '\'']).to_ascii_lowercase();
    let is_a_copy = before.starts_with("\\copy ")
        || server == Server::InTheClient && before.starts_with("copy ");
    is_a_copy && before.ends_with(" to") || EXPORTS.contains(&before.as_str())
}
