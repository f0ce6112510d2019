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
