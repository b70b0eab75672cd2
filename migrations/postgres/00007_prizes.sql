-- +goose Up

-- A finalized revision keeps the bands that it was paid by, as JSON. A period's row
-- repeats those of its latest revision.
ALTER TABLE leaderboard_revisions ADD COLUMN prizes text NOT NULL DEFAULT '{}';
ALTER TABLE leaderboard_periods ADD COLUMN prizes text NOT NULL DEFAULT '{}';
ALTER TABLE leaderboard_periods ADD COLUMN prize_total text NOT NULL DEFAULT '0';

-- A bit for each kind of change: 1 scores, 2 placement, 4 moderation, 8 rules, 16 bands.
ALTER TABLE leaderboard_periods ADD COLUMN outdated_causes integer NOT NULL DEFAULT 0;
