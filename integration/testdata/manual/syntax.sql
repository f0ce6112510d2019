CREATE TABLE events AS SELECT 1 AS id, '{"status": "new"}'::jsonb AS payload, DATE '2025-03-01' AS day, now() AS seen;
CREATE TABLE latest (id int, status text) PARTITIONED BY (day date);
