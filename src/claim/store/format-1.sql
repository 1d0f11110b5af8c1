-- Store format 1, for SQLite and PostgreSQL alike. Times are milliseconds since 1970.
CREATE TABLE promptlint_claims (
    project TEXT NOT NULL,
    identity TEXT NOT NULL,
    key TEXT NOT NULL,
    holder TEXT NOT NULL,
    once BIGINT NOT NULL,
    token TEXT, -- Its hash, until the claim is finished.
    ttl BIGINT NOT NULL,
    acquired_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    finished_at BIGINT,
    PRIMARY KEY (project, identity)
);
CREATE INDEX promptlint_claims_by_token ON promptlint_claims (project, token) WHERE token IS NOT NULL;

CREATE TABLE promptlint_reopenings (
    project TEXT NOT NULL,
    identity TEXT NOT NULL,
    reopened_at BIGINT NOT NULL,
    reopened_by TEXT NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX promptlint_reopenings_by_identity ON promptlint_reopenings (project, identity);
