-- Readings rise with i, so the nearest one before a row is the greatest so far, and the nearest after it is the least to come.
-- There is one long partition, with a gap of many blocks.
CREATE TABLE readings AS SELECT i, CASE WHEN i % 7 > 3 AND i NOT BETWEEN 30000 AND 250000 THEN i END AS reading FROM generate_series(1, 300000) AS s(i);

SELECT count(*) FILTER (WHERE filled IS DISTINCT FROM highest), count(filled) FROM (
  SELECT last_value(reading) IGNORE NULLS OVER (ORDER BY i) AS filled, max(reading) OVER (ORDER BY i) AS highest FROM readings) AS t;
----
0|299997

SELECT count(*) FILTER (WHERE filled IS DISTINCT FROM lowest), count(filled) FROM (
  SELECT first_value(reading) IGNORE NULLS OVER later AS filled, min(reading) OVER later AS lowest FROM readings
  WINDOW later AS (ORDER BY i ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)) AS t;
----
0|299997

-- Of equal keys the last wins, so the winner is the greatest of key * 1000000 + i.
SELECT count(*) FILTER (WHERE winner IS DISTINCT FROM best % 1000000), count(winner) FROM (
  SELECT max_by(i, reading % 3) OVER recent AS winner, max(reading % 3 * 1000000 + i) OVER recent AS best FROM readings
  WINDOW recent AS (ORDER BY i ROWS 9 PRECEDING)) AS t;
----
0|80004

SELECT count(*) FILTER (WHERE winner IS DISTINCT FROM best % 1000000), count(winner) FROM (
  SELECT min_by(i, -(reading % 1000)::float8) OVER (ORDER BY i) AS winner, max(reading % 1000 * 1000000 + i) OVER (ORDER BY i) AS best FROM readings) AS t;
----
0|299997
