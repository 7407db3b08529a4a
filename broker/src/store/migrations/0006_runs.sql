-- Words in braces differ between the stores, and dialect.rs fills them in.
-- A run's `owner` is the read-only token that made it, or empty. So a fork's build cannot write into a trusted run.

ALTER TABLE attempts ADD COLUMN owner TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD COLUMN job TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD COLUMN try BIGINT NOT NULL DEFAULT 0;
-- the Playwright project
ALTER TABLE attempts ADD COLUMN browser TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD COLUMN retry BIGINT NOT NULL DEFAULT 0;
-- the route that it followed, or else the one that it would leave
ALTER TABLE attempts ADD COLUMN route TEXT NOT NULL DEFAULT '';
CREATE INDEX attempts_by_test ON attempts (project, test, started_ms);
CREATE INDEX attempts_by_route ON attempts (route, started_ms) WHERE route <> '';

-- what it cost to learn
ALTER TABLE routes ADD COLUMN cost BIGINT NOT NULL DEFAULT 0;
CREATE TABLE aim_costs (project TEXT NOT NULL, aim TEXT NOT NULL, cost BIGINT NOT NULL, PRIMARY KEY (project, aim));
INSERT INTO aim_costs SELECT attempts.project, substr(aim, 1, 500), MAX(used)
    FROM attempts JOIN accounts ON accounts.project = attempts.project AND key = 'attempt//' || id
    WHERE outcome = 'OUTCOME_KIND_COMPLETED' GROUP BY 1, 2;
UPDATE routes SET cost = COALESCE((SELECT cost FROM aim_costs WHERE project = routes.project AND aim = substr(routes.aim, 1, 500)), 0);
DROP TABLE aim_costs;

-- One row for each test in each try of a job, and for each error outside the tests.
CREATE TABLE job_results (
    project TEXT NOT NULL,
    owner TEXT NOT NULL,
    run TEXT NOT NULL,
    job TEXT NOT NULL,
    -- the test's file, title and Playwright project
    test TEXT NOT NULL,
    try BIGINT NOT NULL,
    -- empty if the working tree had edits
    commit_id TEXT NOT NULL,
    -- its file and title, as in attempts and the ledger; empty for an error outside the tests
    name TEXT NOT NULL,
    branch TEXT NOT NULL,
    shard BIGINT NOT NULL,
    -- 1 if any retry did
    passed BIGINT NOT NULL,
    failed BIGINT NOT NULL,
    -- skipped, passed, flaky or failed
    standing TEXT NOT NULL,
    -- 0 once a later try has taken its place
    is_latest BIGINT NOT NULL,
    manners TEXT NOT NULL,
    error TEXT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (project, owner, run, test, job, try, commit_id)
);
INSERT INTO job_results SELECT project, '', run, '', test, 0, commit_id,
    CASE WHEN test LIKE '[%] %' THEN substr(test, {find}(test, '] ') + 2) ELSE test END, branch, 0, passed, failed,
    CASE WHEN passed > 0 AND failed > 0 THEN 'flaky' WHEN failed > 0 THEN 'failed' WHEN passed > 0 THEN 'passed' ELSE 'skipped' END,
    1, manners, '', at_ms FROM results;
DROP TABLE results;
ALTER TABLE job_results RENAME TO results;
CREATE INDEX results_by_age ON results (at_ms);
CREATE INDEX results_by_test ON results (project, test, at_ms);
CREATE INDEX results_by_name ON results (project, name, at_ms);

-- The shards that have reported. A client that does not say which it is has shard 0 of 0.
CREATE TABLE reports (
    project TEXT NOT NULL,
    owner TEXT NOT NULL,
    run TEXT NOT NULL,
    job TEXT NOT NULL,
    shard BIGINT NOT NULL,
    shards BIGINT NOT NULL,
    try BIGINT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (project, owner, run, job, shard)
);
CREATE INDEX reports_by_age ON reports (at_ms);
INSERT INTO reports SELECT project, '', run, '', 0, 0, 0, MAX(at_ms) FROM results GROUP BY project, run;

-- Which verdict each test has.
CREATE TABLE judged (
    project TEXT NOT NULL,
    owner TEXT NOT NULL,
    run TEXT NOT NULL,
    job TEXT NOT NULL,
    test TEXT NOT NULL,
    name TEXT NOT NULL,
    try BIGINT NOT NULL,
    verdict TEXT NOT NULL,
    -- empty if only the verdict says
    category TEXT NOT NULL,
    at_ms BIGINT NOT NULL,
    PRIMARY KEY (project, owner, run, job, test)
);
CREATE INDEX judged_by_age ON judged (at_ms);
CREATE INDEX judged_by_name ON judged (project, name, at_ms);
INSERT INTO judged SELECT project, '', run, '', test,
    CASE WHEN test LIKE '[%] %' THEN substr(test, {find}(test, '] ') + 2) ELSE test END, 0, test, '', at_ms FROM verdicts;
ALTER TABLE verdicts RENAME COLUMN test TO id;
-- that of its first test
ALTER TABLE verdicts ADD COLUMN error TEXT NOT NULL DEFAULT '';
CREATE INDEX verdicts_by_age ON verdicts (at_ms);

CREATE TABLE runs (
    project TEXT NOT NULL,
    owner TEXT NOT NULL,
    id TEXT NOT NULL,
    branch TEXT NOT NULL DEFAULT '',
    commit_id TEXT NOT NULL DEFAULT '',
    -- one of its jobs, and the latest try of any
    job TEXT NOT NULL DEFAULT '',
    try BIGINT NOT NULL DEFAULT 0,
    started_ms BIGINT NOT NULL,
    seen_ms BIGINT NOT NULL,
    -- the jobs that have reported, and their shards that have not
    jobs BIGINT NOT NULL DEFAULT 0,
    missing_shards BIGINT NOT NULL DEFAULT 0,
    -- tests, by how they stand in each job's latest try
    passed BIGINT NOT NULL DEFAULT 0,
    flaky BIGINT NOT NULL DEFAULT 0,
    failed BIGINT NOT NULL DEFAULT 0,
    skipped BIGINT NOT NULL DEFAULT 0,
    -- errors outside the tests
    errors BIGINT NOT NULL DEFAULT 0,
    attempts BIGINT NOT NULL DEFAULT 0,
    failed_attempts BIGINT NOT NULL DEFAULT 0,
    healed BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (project, owner, id)
);
INSERT INTO runs (project, owner, id, branch, commit_id, started_ms, seen_ms, jobs, passed, flaky, failed, skipped)
    SELECT project, '', run, MAX(branch), MAX(commit_id), MIN(at_ms), MAX(at_ms), 1,
        COUNT(*) FILTER (WHERE standing = 'passed'), COUNT(*) FILTER (WHERE standing = 'flaky'),
        COUNT(*) FILTER (WHERE standing = 'failed'), COUNT(*) FILTER (WHERE standing = 'skipped')
    FROM results GROUP BY project, run;
INSERT INTO runs (project, owner, id, started_ms, seen_ms, failed)
    SELECT project, '', run, MIN(at_ms), MAX(at_ms), COUNT(*) FROM verdicts WHERE true GROUP BY project, run
    ON CONFLICT (project, owner, id) DO NOTHING;
INSERT INTO runs (project, owner, id, started_ms, seen_ms, attempts, failed_attempts, healed)
    SELECT project, '', run, MIN(started_ms), MAX(started_ms), COUNT(*) FILTER (WHERE stage > 1),
        COUNT(*) FILTER (WHERE stage > 1 AND outcome <> 'OUTCOME_KIND_COMPLETED'), COUNT(*) FILTER (WHERE healed <> '')
    FROM attempts WHERE true GROUP BY project, run
    ON CONFLICT (project, owner, id) DO UPDATE SET started_ms = {least}(runs.started_ms, excluded.started_ms),
        seen_ms = {greatest}(runs.seen_ms, excluded.seen_ms),
        attempts = excluded.attempts, failed_attempts = excluded.failed_attempts, healed = excluded.healed;
CREATE INDEX runs_by_age ON runs (started_ms);
CREATE INDEX runs_by_project ON runs (project, started_ms);
CREATE INDEX runs_by_branch ON runs (branch, started_ms);
CREATE INDEX runs_by_id ON runs (id);
CREATE INDEX accounts_by_age ON accounts (touched_ms);
-- A run's cost is its account, which earlier releases dropped sooner.
INSERT INTO accounts SELECT project, 'run//' || run, SUM(cost), MAX(at_ms) FROM ledger WHERE run <> '' GROUP BY project, run
    ON CONFLICT (project, key) DO NOTHING;

ALTER TABLE tallies ADD COLUMN healed BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN replay_saved BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN results BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN failures BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN flaky BIGINT NOT NULL DEFAULT 0;
-- 1 while it is part of test_totals
ALTER TABLE tallies ADD COLUMN is_recent BIGINT NOT NULL DEFAULT 1;
-- From here on a tally's cost is that of the settled calls, and changes in their transactions.
CREATE INDEX ledger_unconfirmed ON ledger (day) WHERE state = 'unconfirmed';
UPDATE tallies SET cost = 0;
INSERT INTO tallies (day, project, test, cost, saved, decisions, replayed, attempts, unstable)
    SELECT day, project, test, SUM(cost), 0, 0, 0, 0, 0 FROM ledger WHERE state <> 'unconfirmed' GROUP BY day, project, test
    ON CONFLICT (day, project, test) DO UPDATE SET cost = excluded.cost;
INSERT INTO tallies (day, project, test, cost, saved, decisions, replayed, attempts, unstable, healed)
    SELECT {day_of}started_ms{end_day_of}, project, test, 0, 0, 0, 0, 0, 0, COUNT(*) FROM attempts WHERE healed <> '' GROUP BY 1, 2, 3
    ON CONFLICT (day, project, test) DO UPDATE SET healed = excluded.healed;
INSERT INTO tallies (day, project, test, cost, saved, decisions, replayed, attempts, unstable, results, failures, flaky)
    SELECT {day_of}at_ms{end_day_of}, project, name, 0, 0, 0, 0, 0, 0, COUNT(*),
        COUNT(*) FILTER (WHERE standing = 'failed'), COUNT(*) FILTER (WHERE standing = 'flaky')
    FROM results WHERE standing <> 'skipped' GROUP BY 1, 2, 3
    ON CONFLICT (day, project, test) DO UPDATE SET results = excluded.results, failures = excluded.failures, flaky = excluded.flaky;
UPDATE tallies SET is_recent = 0 WHERE day < {day_of}({now_ms} - 2505600000){end_day_of};
CREATE INDEX tallies_recent ON tallies (day) WHERE is_recent = 1;

-- The tallies of the last 30 days, summed for each test. `day` is the last on which it was seen.
CREATE TABLE test_totals (
    day TEXT NOT NULL,
    project TEXT NOT NULL,
    test TEXT NOT NULL,
    cost BIGINT NOT NULL,
    saved BIGINT NOT NULL,
    decisions BIGINT NOT NULL,
    replayed BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    unstable BIGINT NOT NULL,
    healed BIGINT NOT NULL,
    replay_saved BIGINT NOT NULL,
    results BIGINT NOT NULL,
    failures BIGINT NOT NULL,
    flaky BIGINT NOT NULL,
    PRIMARY KEY (project, test)
);
INSERT INTO test_totals SELECT MAX(day), project, test, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 FROM tallies GROUP BY project, test
    HAVING MAX(is_recent) = 0;
INSERT INTO test_totals SELECT MAX(day), project, test, SUM(cost), SUM(saved), SUM(decisions), SUM(replayed), SUM(attempts), SUM(unstable),
        SUM(healed), SUM(replay_saved), SUM(results), SUM(failures), SUM(flaky)
    FROM tallies WHERE is_recent = 1 GROUP BY project, test;

-- The tallies, summed for each day. Its cost stays 0, since the day's account has that.
CREATE TABLE day_totals (
    day TEXT NOT NULL,
    project TEXT NOT NULL,
    cost BIGINT NOT NULL,
    saved BIGINT NOT NULL,
    decisions BIGINT NOT NULL,
    replayed BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    unstable BIGINT NOT NULL,
    healed BIGINT NOT NULL,
    replay_saved BIGINT NOT NULL,
    results BIGINT NOT NULL,
    failures BIGINT NOT NULL,
    flaky BIGINT NOT NULL,
    PRIMARY KEY (day, project)
);
INSERT INTO day_totals SELECT day, project, 0, SUM(saved), SUM(decisions), SUM(replayed), SUM(attempts), SUM(unstable),
        SUM(healed), SUM(replay_saved), SUM(results), SUM(failures), SUM(flaky)
    FROM tallies GROUP BY day, project;
