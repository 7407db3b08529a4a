-- A step's page and menu, compressed. They are read with those of the step that `packed_on` numbers, if it is not negative.
ALTER TABLE decisions ADD COLUMN packed BYTEA;
ALTER TABLE decisions ADD COLUMN packed_on BIGINT NOT NULL DEFAULT -1;
