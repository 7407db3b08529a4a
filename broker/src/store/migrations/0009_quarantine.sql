-- A job may run several commands, and Playwright gives each its own status.
CREATE TABLE command_reports (
    project TEXT NOT NULL,
    owner TEXT NOT NULL,
    run TEXT NOT NULL,
    job TEXT NOT NULL,
    shard BIGINT NOT NULL,
    -- a hash of its configuration and arguments, or empty
    command TEXT NOT NULL,
    shards BIGINT NOT NULL,
    try BIGINT NOT NULL,
    is_red BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (project, owner, run, job, shard, command)
);
INSERT INTO command_reports SELECT project, owner, run, job, shard, '', shards, try, 0, at_ms FROM reports;
DROP TABLE reports;
ALTER TABLE command_reports RENAME TO reports;
CREATE INDEX reports_by_age ON reports (at_ms);

ALTER TABLE runs ADD COLUMN red_commands BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN excused BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN not_run BIGINT NOT NULL DEFAULT 0;

-- `standing` may now also be excused or not_run.
ALTER TABLE results ADD COLUMN command TEXT NOT NULL DEFAULT '';
-- over all its retries and repeats
ALTER TABLE results ADD COLUMN tries BIGINT NOT NULL DEFAULT 1;
ALTER TABLE results ADD COLUMN failed_tries BIGINT NOT NULL DEFAULT 0;

-- One row for each way in which a result failed.
CREATE TABLE failures (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    owner TEXT NOT NULL,
    run TEXT NOT NULL,
    job TEXT NOT NULL,
    try BIGINT NOT NULL,
    commit_id TEXT NOT NULL,
    test TEXT NOT NULL,
    name TEXT NOT NULL,
    -- the base branch, if the run was a trusted one of a commit there; otherwise empty
    base TEXT NOT NULL,
    step TEXT NOT NULL,
    -- all three are hashes, with spaces between
    app_errors TEXT NOT NULL,
    effects TEXT NOT NULL,
    page TEXT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (project, id, owner, run, job, try, commit_id)
);
CREATE INDEX failures_by_age ON failures (at_ms);
CREATE INDEX failures_by_commit ON failures (project, commit_id) WHERE base <> '';

-- What people have added or removed. The flakes are worked out from failures and results.
CREATE TABLE quarantine (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    test TEXT NOT NULL,
    name TEXT NOT NULL,
    step TEXT NOT NULL,
    app_errors TEXT NOT NULL,
    effects TEXT NOT NULL,
    page TEXT NOT NULL,
    reason TEXT NOT NULL,
    added_ms BIGINT NOT NULL,
    -- 0 once it is removed
    expires_ms BIGINT NOT NULL,
    -- flakes until then no longer count
    removed_ms BIGINT NOT NULL,
    PRIMARY KEY (project, id)
);
