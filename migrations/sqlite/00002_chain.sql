-- +goose Up

-- Raw logs of the chain as it stands. topics is 32 bytes for each; events lists
-- the events that the log has put in the event log and that are not retracted.
CREATE TABLE chain_logs (
    chain_id     integer NOT NULL,
    block_number integer NOT NULL,
    log_index    integer NOT NULL,
    block_time   integer NOT NULL,
    block_hash   blob    NOT NULL,
    tx_hash      blob    NOT NULL,
    address      blob    NOT NULL,
    topics       blob    NOT NULL,
    data         blob    NOT NULL,
    events       blob    NOT NULL,
    PRIMARY KEY (chain_id, block_number, log_index)
);

-- Every block from the latest finalized one on.
CREATE TABLE chain_blocks (
    chain_id     integer NOT NULL,
    block_number integer NOT NULL,
    block_time   integer NOT NULL,
    block_hash   blob    NOT NULL,
    PRIMARY KEY (chain_id, block_number)
);
