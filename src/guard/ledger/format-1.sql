-- Times are milliseconds since 1970. The agent of a session's own run is ''.
CREATE TABLE runs (
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    worktree TEXT NOT NULL,
    host_pid INTEGER,
    host_birth TEXT,
    idle INTEGER NOT NULL,
    started_at INTEGER NOT NULL,
    seen_at INTEGER NOT NULL,
    ended_at INTEGER,
    PRIMARY KEY (session, agent)
) WITHOUT ROWID;
CREATE INDEX open_runs ON runs (seen_at) WHERE ended_at IS NULL;

CREATE TABLE names (
    path TEXT PRIMARY KEY,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    taken_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX names_by_session ON names (session);

-- With no entry, a push that is under way. `earlier` then has the entries that were there before it. An entry
-- whose session is '' may be from either of two runs.
CREATE TABLE stashes (
    repository TEXT NOT NULL,
    entry TEXT,
    branch TEXT NOT NULL,
    earlier TEXT NOT NULL,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    pushed_at INTEGER NOT NULL
);
CREATE INDEX stashes_by_entry ON stashes (repository, entry);
CREATE INDEX stashes_by_session ON stashes (session);

-- A lease is the hash of a token. The store is its file, or a worktree whose config names its server.
CREATE TABLE ties (
    lease TEXT PRIMARY KEY,
    store TEXT NOT NULL,
    session TEXT NOT NULL,
    agent TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX ties_by_session ON ties (session);

CREATE TABLE collisions (
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    outcome TEXT NOT NULL,
    is_told INTEGER NOT NULL,
    name TEXT NOT NULL,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    worktree TEXT NOT NULL,
    rival_session TEXT NOT NULL,
    rival_agent TEXT NOT NULL,
    rival_worktree TEXT NOT NULL,
    since INTEGER NOT NULL
);
CREATE INDEX untold ON collisions (session) WHERE NOT is_told;
