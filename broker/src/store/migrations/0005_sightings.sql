-- One row for each test on each branch.
CREATE TABLE sightings (
    -- from the project, the branch, the test and its Playwright project
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    branch TEXT NOT NULL,
    test TEXT NOT NULL,
    -- empty if the working tree had edits
    commit_id TEXT NOT NULL,
    -- the sightings as JSON
    body TEXT NOT NULL,
    used_ms BIGINT NOT NULL
);
CREATE INDEX sightings_by_use ON sightings (used_ms);

-- how the test failed: a hash for each failure, with spaces between; empty if that is not known
ALTER TABLE results ADD COLUMN manners TEXT NOT NULL DEFAULT '';
