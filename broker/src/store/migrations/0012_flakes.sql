-- A failure is a flake if its test passed on the same commit.
CREATE INDEX results_by_commit ON results (project, commit_id, test, at_ms);
