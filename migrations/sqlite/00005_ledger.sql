-- +goose Up

-- Which rows of the log concern which members. The service fills it in behind
-- the writes, a segment of the log at a time. A segment ends at the log row with
-- that last_position and stamp, and is split into buckets by a hash of the member.
CREATE TABLE member_index (
    bucket         integer NOT NULL,
    first_position integer NOT NULL,
    last_position  integer NOT NULL,
    stamp          integer NOT NULL,
    body           blob    NOT NULL,
    PRIMARY KEY (bucket, first_position)
);
CREATE INDEX member_index_segments ON member_index (first_position);

-- Each changed field's old and new value, as JSON.
ALTER TABLE audit_log ADD COLUMN changes text NOT NULL DEFAULT '{}';
