-- one a line
ALTER TABLE attempts ADD COLUMN warnings TEXT NOT NULL DEFAULT '';
-- `route` becomes the one that the attempt has learned, if any. That is stored only if its test passes.
ALTER TABLE attempts ADD COLUMN followed_route TEXT NOT NULL DEFAULT '';
-- the variant that it learned, or else followed; empty if that is not known
ALTER TABLE attempts ADD COLUMN variant TEXT NOT NULL DEFAULT '';
