-- +goose Up

-- A score and its replacements share a score_chain. The next migration, which
-- is Go code, fills it in for the replacements that are already logged.
ALTER TABLE event_index ADD COLUMN score_chain text COLLATE "C";
CREATE INDEX event_index_score_chains ON event_index (score_chain) WHERE score_chain IS NOT NULL;
CREATE INDEX event_index_live_scores ON event_index (score_chain) WHERE score_chain IS NOT NULL AND retracted_by IS NULL;

ALTER TABLE leaderboard_periods ADD COLUMN unranked_fingerprint bigint NOT NULL DEFAULT 0;

-- Periods stored up to this position broke ties under `earliest` by another
-- rule, and lack the figures of unranked members.
INSERT INTO cursors (name, value)
    SELECT 'format-1-until', CAST(last_position AS text) FROM event_log ORDER BY first_position DESC LIMIT 1;
