-- +goose Up

-- Amounts and times are text here, which SQLite keeps exactly as written.

-- The log. A row is a chunk of up to 256 entries from one commit; min_at and
-- max_at bound, in nanoseconds since 1970, the times at which they move a score.
CREATE TABLE event_log (
    first_position integer PRIMARY KEY,
    last_position  integer NOT NULL,
    stamp          integer NOT NULL,
    min_at         integer NOT NULL,
    max_at         integer NOT NULL,
    body           blob NOT NULL
);

-- Every event id, and the chunk that holds it. An id with no chunk has been
-- retracted ahead of its event.
CREATE TABLE event_index (
    chunk        integer,
    digest       integer,
    id           text PRIMARY KEY,
    retracted_by text,
    profile_of   text
) WITHOUT ROWID;
CREATE INDEX event_index_profiles ON event_index (profile_of) WHERE profile_of IS NOT NULL;
CREATE INDEX event_index_unmatched ON event_index (id) WHERE chunk IS NULL;

CREATE TABLE checkpoint_parts (
    checkpoint   integer NOT NULL,
    part         integer NOT NULL,
    parts        integer NOT NULL,
    log_position integer NOT NULL,
    stamp        integer NOT NULL,
    body         blob NOT NULL,
    PRIMARY KEY (checkpoint, part)
);

-- start_at, end_at and opens_at are nanoseconds since 1970.
CREATE TABLE leaderboard_periods (
    leaderboard_type text NOT NULL,
    period_key       text NOT NULL,
    start_at         integer NOT NULL,
    end_at           integer NOT NULL,
    opens_at         integer NOT NULL,
    status           text NOT NULL,
    revision         integer NOT NULL,
    outdated         boolean NOT NULL,
    board_version    integer NOT NULL,
    log_position     integer NOT NULL,
    checked_position integer NOT NULL,
    total_count      integer NOT NULL,
    fingerprint      integer NOT NULL,
    looks            integer NOT NULL,
    digest           text NOT NULL,
    calculated_at    text NOT NULL,
    PRIMARY KEY (leaderboard_type, period_key)
);

CREATE TABLE leaderboard_revisions (
    leaderboard_type text NOT NULL,
    period_key       text NOT NULL,
    revision         integer NOT NULL,
    log_position     integer NOT NULL,
    digest           text NOT NULL,
    standings        blob NOT NULL,
    PRIMARY KEY (leaderboard_type, period_key, revision)
);

CREATE TABLE leaderboard_rankings (
    ranking_id               integer PRIMARY KEY,
    leaderboard_type         text NOT NULL,
    period_key               text NOT NULL,
    user_id                  text NOT NULL,
    is_virtual               boolean NOT NULL DEFAULT false,
    rank_position            integer NOT NULL,
    display_position         integer NOT NULL,
    previous_rank            integer,
    total_team_planting      text NOT NULL,
    max_direct_team_planting text NOT NULL,
    effective_score          text NOT NULL,
    user_snapshot            text NOT NULL,
    like_count               integer NOT NULL DEFAULT 0,
    period_start_at          text,
    period_end_at            text,
    calculated_at            text NOT NULL,
    created_at               text NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (leaderboard_type, period_key, user_id)
);

CREATE TABLE leaderboard_configs (
    config_id                integer PRIMARY KEY AUTOINCREMENT,
    config_key               text NOT NULL UNIQUE,
    daily_enabled            boolean NOT NULL,
    weekly_enabled           boolean NOT NULL,
    monthly_enabled          boolean NOT NULL,
    virtual_ranking_enabled  boolean NOT NULL,
    virtual_account_count    integer NOT NULL,
    display_limit            integer NOT NULL,
    refresh_interval_minutes integer NOT NULL,
    created_at               text NOT NULL,
    updated_at               text NOT NULL
);

CREATE TABLE virtual_accounts (
    virtual_account_id integer PRIMARY KEY AUTOINCREMENT,
    account_type       text NOT NULL,
    display_name       text NOT NULL,
    avatar             text NOT NULL,
    province_code      text NOT NULL,
    city_code          text NOT NULL,
    min_score          text NOT NULL,
    max_score          text NOT NULL,
    current_score      text NOT NULL,
    usdt_balance       text NOT NULL,
    hashpower_balance  text NOT NULL,
    is_active          boolean NOT NULL,
    boards             text NOT NULL,
    created_at         text NOT NULL,
    updated_at         text NOT NULL
);

CREATE TABLE outbox (
    position    integer PRIMARY KEY,
    id          text NOT NULL,
    type        text NOT NULL,
    message_key text NOT NULL,
    occurred_at text NOT NULL,
    keep        integer NOT NULL,
    data        text NOT NULL
);
CREATE INDEX outbox_prunable ON outbox (occurred_at) WHERE keep = 0;

CREATE TABLE audit_log (
    id      integer PRIMARY KEY AUTOINCREMENT,
    at      text NOT NULL,
    actor   text NOT NULL,
    action  text NOT NULL,
    target  text NOT NULL,
    details text NOT NULL
);

CREATE TABLE rejected_events (
    id          integer PRIMARY KEY AUTOINCREMENT,
    source      text NOT NULL,
    origin      text NOT NULL,
    event_id    text NOT NULL,
    user_id     text NOT NULL,
    code        text NOT NULL,
    message     text NOT NULL,
    payload     blob NOT NULL,
    received_at text NOT NULL,
    UNIQUE (source, origin)
);

CREATE TABLE cursors (
    name  text PRIMARY KEY,
    value text NOT NULL
);

-- expires_at is in milliseconds since 1970, by the database's clock.
CREATE TABLE leases (
    job        text PRIMARY KEY,
    holder     integer NOT NULL,
    expires_at integer NOT NULL
);
