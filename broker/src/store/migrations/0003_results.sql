CREATE TABLE results (
    project TEXT NOT NULL,
    -- the test's file, title and Playwright project
    test TEXT NOT NULL,
    commit_id TEXT NOT NULL,
    run TEXT NOT NULL,
    branch TEXT NOT NULL,
    -- 1 if any try did
    passed BIGINT NOT NULL,
    failed BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (project, test, commit_id, run)
);
CREATE INDEX results_by_age ON results (at_ms);

CREATE TABLE verdicts (
    project TEXT NOT NULL,
    run TEXT NOT NULL,
    -- its first test, so that judging a run again replaces it
    test TEXT NOT NULL,
    at_ms BIGINT NOT NULL,
    -- a Verdict message
    verdict BYTEA NOT NULL,
    PRIMARY KEY (project, run, test)
);
