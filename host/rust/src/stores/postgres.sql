-- The journal in Postgres, for both hosts. Each statement stands alone, so a process that is frozen
-- holds no lock, and a pooler may give each to another connection.

-- name: prepare
DO $$
DECLARE
    format CONSTANT text := 'Satchel journal, format 1';
BEGIN
    IF to_regclass('satchel_logs') IS NULL THEN
        -- Several processes may start at once. The key spells "satchel".
        PERFORM pg_advisory_xact_lock(x'7361746368656c'::bigint);
        CREATE TABLE IF NOT EXISTS satchel_logs (
            session text COLLATE "C",
            name text COLLATE "C",
            version bigint NOT NULL,
            tag text COLLATE "C" NOT NULL,
            due_at bigint,
            events text[] NOT NULL,
            PRIMARY KEY (session, name)
        );
        CREATE INDEX IF NOT EXISTS satchel_logs_by_tag ON satchel_logs (session, tag, name);
        CREATE INDEX IF NOT EXISTS satchel_logs_by_due ON satchel_logs (due_at)
            WHERE due_at IS NOT NULL;
        EXECUTE 'COMMENT ON TABLE satchel_logs IS ' || quote_literal(format);
    -- A copy of the table may have lost the comment.
    ELSIF obj_description('satchel_logs'::regclass, 'pg_class') <> format THEN
        RAISE EXCEPTION 'The table satchel_logs has another format; it needs a newer Satchel';
    END IF;
END
$$

-- name: read
SELECT version, events FROM satchel_logs WHERE session = $1 AND name = $2

-- name: create
INSERT INTO satchel_logs VALUES ($1, $2, $3::bigint + 1, $4, $5, $6)
ON CONFLICT DO NOTHING RETURNING version

-- name: append
UPDATE satchel_logs SET version = version + 1, tag = $4, due_at = $5, events = events || $6::text[]
WHERE session = $1 AND name = $2 AND version = $3 RETURNING version

-- name: replace
UPDATE satchel_logs SET version = version + 1, tag = $4, due_at = $5, events = $6
WHERE session = $1 AND name = $2 AND version = $3 RETURNING version

-- name: remove
DELETE FROM satchel_logs WHERE session = $1 AND name = $2 AND version = $3 RETURNING version

-- name: names
SELECT name FROM satchel_logs WHERE session = $1 AND name > $2 ORDER BY name LIMIT $3

-- name: tagged
SELECT name FROM satchel_logs WHERE session = $1 AND name > $2 AND tag = $4 ORDER BY name LIMIT $3

-- name: due
SELECT session, name, due_at FROM satchel_logs WHERE due_at IS NOT NULL ORDER BY due_at LIMIT $1
