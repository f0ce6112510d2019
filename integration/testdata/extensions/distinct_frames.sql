-- Neither engine has DISTINCT in a window, so each frame is checked against a plain aggregate.
CREATE TABLE readings AS
SELECT i, i / 3 AS moment, i % 2 AS part, CASE WHEN i % 11 > 0 THEN (i * i) % 997 END AS value FROM generate_series(1, 9000) AS g(i);

SELECT count(*), count(*) FILTER (WHERE (n, total, least) = (
  SELECT count(DISTINCT value), sum(DISTINCT value), min(value) FROM readings r WHERE r.i BETWEEN w.i - 300 AND w.i + 20))
FROM (SELECT i, count(DISTINCT value) OVER f AS n, sum(DISTINCT value) OVER f AS total, min(DISTINCT value) OVER f AS least
      FROM readings WINDOW f AS (ORDER BY i ROWS BETWEEN 300 PRECEDING AND 20 FOLLOWING)) w
WHERE i % 7 = 0;
----
1285|1285

SELECT count(*), count(*) FILTER (WHERE n <> (
  SELECT count(DISTINCT value) FROM readings r WHERE r.part = w.part AND r.moment BETWEEN w.moment + 2 AND w.moment + 90 AND r.i % 5 > 0))
FROM (SELECT *, count(DISTINCT value) FILTER (WHERE i % 5 > 0) OVER (PARTITION BY part ORDER BY moment RANGE BETWEEN 2 FOLLOWING AND 90 FOLLOWING) AS n
      FROM readings) w
WHERE i % 7 = 0;
----
1285|0

-- Values come in the order in which the frame first has them.
SELECT array_agg(DISTINCT x) OVER (ORDER BY i ROWS 2 PRECEDING) FROM unnest(ARRAY[1, 2, 1, NULL, 1, 1, 1]) WITH ORDINALITY AS t(x, i) ORDER BY i;
---- ordered
{1}
{1,2}
{1,2}
{2,1,NULL}
{1,NULL}
{NULL,1}
{1}

SELECT count(DISTINCT x) OVER (ORDER BY i ROWS 1 PRECEDING) FROM unnest(ARRAY[NULL, NULL, NULL]::int[]) WITH ORDINALITY AS t(x, i);
----
0
0
0
