-- Running totals for the overview page, so that it never reads the ledger row by row.
CREATE TABLE tallies (
    day TEXT NOT NULL,
    project TEXT NOT NULL,
    test TEXT NOT NULL,
    cost BIGINT NOT NULL,
    saved BIGINT NOT NULL,
    decisions BIGINT NOT NULL,
    replayed BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    -- attempts that failed or healed
    unstable BIGINT NOT NULL,
    PRIMARY KEY (day, project, test)
);
INSERT INTO tallies SELECT day, project, test, SUM(cost), SUM(saved), 0, 0, 0, 0 FROM ledger GROUP BY day, project, test;

CREATE INDEX attempts_by_run ON attempts (project, run, started_ms);
CREATE INDEX accounts_by_key ON accounts (key);
