-- From format 1 to 2, for SQLite and PostgreSQL alike.
ALTER TABLE promptlint_claims ADD COLUMN note TEXT NOT NULL DEFAULT '';
ALTER TABLE promptlint_claims ADD COLUMN worktree TEXT NOT NULL DEFAULT '';
ALTER TABLE promptlint_claims ADD COLUMN branch TEXT NOT NULL DEFAULT '';
ALTER TABLE promptlint_claims ADD COLUMN is_tree BIGINT NOT NULL DEFAULT 0;
ALTER TABLE promptlint_claims ADD COLUMN is_supervised BIGINT NOT NULL DEFAULT 0;
ALTER TABLE promptlint_claims ADD COLUMN broken_at BIGINT;
CREATE INDEX promptlint_trees ON promptlint_claims (project) WHERE is_tree = 1;

-- Format 1 does not say which leases have a command, but `claim run` renews its own every 30 seconds.
UPDATE promptlint_claims SET is_supervised = 1 WHERE token IS NOT NULL AND expires_at > acquired_at + ttl;

CREATE TABLE promptlint_breaks (
    project TEXT NOT NULL,
    identity TEXT NOT NULL,
    token TEXT NOT NULL,
    holder TEXT NOT NULL,
    broken_at BIGINT NOT NULL,
    broken_by TEXT NOT NULL,
    reason TEXT NOT NULL
);
CREATE INDEX promptlint_breaks_by_identity ON promptlint_breaks (project, identity);
CREATE INDEX promptlint_breaks_by_token ON promptlint_breaks (project, token);

CREATE TABLE promptlint_waiters (
    project TEXT NOT NULL,
    identity TEXT NOT NULL,
    key TEXT NOT NULL,
    token TEXT NOT NULL,
    holder TEXT NOT NULL,
    note TEXT NOT NULL,
    worktree TEXT NOT NULL,
    branch TEXT NOT NULL,
    ticket BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
);
