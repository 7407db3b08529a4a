CREATE TABLE routes (
    -- from the project, the branch and the route's key
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    branch TEXT NOT NULL,
    aim TEXT NOT NULL,
    path TEXT NOT NULL,
    steps BIGINT NOT NULL,
    -- the route as JSON
    body TEXT NOT NULL,
    used_ms BIGINT NOT NULL
);
CREATE INDEX routes_by_use ON routes (used_ms);

-- one departure from the route a line
ALTER TABLE attempts ADD COLUMN healed TEXT NOT NULL DEFAULT '';
