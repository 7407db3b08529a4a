-- The webhooks' outbox. A row stays after it is sent, so that its key is not raised again.
CREATE TABLE alerts (
    project TEXT NOT NULL,
    key TEXT NOT NULL,
    -- what the receiver knows it by
    id TEXT NOT NULL,
    -- its place among the project's
    number BIGINT NOT NULL,
    body TEXT NOT NULL,
    at_ms BIGINT NOT NULL,
    is_waiting BIGINT NOT NULL,
    tries BIGINT NOT NULL DEFAULT 0,
    -- the end of a replica's lease, or of the wait after a failed try
    due_ms BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (project, key)
);
CREATE INDEX alerts_in_order ON alerts (project, number);
CREATE INDEX alerts_waiting ON alerts (project, number) WHERE is_waiting = 1;
CREATE INDEX alerts_by_age ON alerts (at_ms);

-- What the webhook was last told of a base branch.
CREATE TABLE branches (
    project TEXT NOT NULL,
    branch TEXT NOT NULL,
    is_red BIGINT NOT NULL,
    -- counts the changes to this row and its jobs, so that one of two replicas tries again
    version BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (project, branch)
);

-- The jobs on a base branch whose tests no later run has run.
CREATE TABLE branch_jobs (
    project TEXT NOT NULL,
    branch TEXT NOT NULL,
    run TEXT NOT NULL,
    job TEXT NOT NULL,
    started_ms BIGINT NOT NULL,
    commit_id TEXT NOT NULL,
    -- the commit's first run on the branch
    first_run TEXT NOT NULL,
    first_ms BIGINT NOT NULL,
    is_red BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (project, branch, run, job)
);
