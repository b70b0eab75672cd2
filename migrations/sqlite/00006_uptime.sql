-- +goose Up

-- A time in which one instance took events without a break, in nanoseconds since 1970.
CREATE TABLE uptime (
    id       integer PRIMARY KEY,
    start_at integer NOT NULL,
    end_at   integer NOT NULL
);
