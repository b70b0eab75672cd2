-- +goose Up

-- Raw logs of the chain as it stands. topics is 32 bytes for each; events lists
-- the events that the log has put in the event log and that are not retracted.
CREATE TABLE chain_logs (
    chain_id     bigint NOT NULL,
    block_number bigint NOT NULL,
    log_index    bigint NOT NULL,
    block_time   bigint NOT NULL,
    block_hash   bytea  NOT NULL,
    tx_hash      bytea  NOT NULL,
    address      bytea  NOT NULL,
    topics       bytea  NOT NULL,
    data         bytea  NOT NULL,
    events       bytea  NOT NULL,
    PRIMARY KEY (chain_id, block_number, log_index)
);

-- Every block from the latest finalized one on.
CREATE TABLE chain_blocks (
    chain_id     bigint NOT NULL,
    block_number bigint NOT NULL,
    block_time   bigint NOT NULL,
    block_hash   bytea  NOT NULL,
    PRIMARY KEY (chain_id, block_number)
);
