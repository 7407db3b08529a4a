-- Runs on SQLite and PostgreSQL alike. Times are milliseconds since 1970, and money is nano-dollars.

CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    project TEXT NOT NULL,
    role TEXT NOT NULL,
    created_ms BIGINT NOT NULL,
    revoked_ms BIGINT
);

-- One row for each caller's share of a call.
CREATE TABLE ledger (
    call_id TEXT NOT NULL,
    share BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    day TEXT NOT NULL,
    project TEXT NOT NULL,
    run TEXT NOT NULL,
    test TEXT NOT NULL,
    attempt TEXT NOT NULL,
    model TEXT NOT NULL,
    -- unconfirmed, settled, overrun, or cached (which costs nothing)
    state TEXT NOT NULL,
    input_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    cost BIGINT NOT NULL,
    saved BIGINT NOT NULL,
    PRIMARY KEY (call_id, share)
);
CREATE INDEX ledger_by_attempt ON ledger (attempt) WHERE attempt <> '';

-- What is settled or reserved against each budget.
CREATE TABLE accounts (
    project TEXT NOT NULL,
    key TEXT NOT NULL,
    used BIGINT NOT NULL,
    touched_ms BIGINT NOT NULL,
    PRIMARY KEY (project, key)
);

CREATE TABLE attempts (
    id TEXT NOT NULL,
    project TEXT NOT NULL,
    run TEXT NOT NULL,
    test TEXT NOT NULL,
    aim TEXT NOT NULL,
    started_ms BIGINT NOT NULL,
    deadline_ms BIGINT NOT NULL,
    -- how far into the attempt its latest stream began
    resumed_ms BIGINT NOT NULL DEFAULT 0,
    -- 0 while under way, 1 once its worker has gone (it may yet resume), 2 once it is given up on, 3 once it has ended
    stage BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (id, project)
);
CREATE INDEX attempts_by_age ON attempts (started_ms);
CREATE INDEX attempts_open ON attempts (deadline_ms) WHERE stage < 2;

CREATE TABLE decisions (
    attempt TEXT NOT NULL,
    project TEXT NOT NULL,
    number BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    source TEXT NOT NULL,
    -- a TraceStep message
    trace BYTEA NOT NULL,
    PRIMARY KEY (attempt, project, number)
);
CREATE INDEX decisions_by_age ON decisions (at_ms);

CREATE TABLE replicas (
    id TEXT PRIMARY KEY,
    seen_ms BIGINT NOT NULL
);
