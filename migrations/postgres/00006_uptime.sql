-- +goose Up

-- A time in which one instance took events without a break, in nanoseconds since 1970.
CREATE TABLE uptime (
    id       bigint PRIMARY KEY,
    start_at bigint NOT NULL,
    end_at   bigint NOT NULL
);
