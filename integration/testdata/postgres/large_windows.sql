-- At this size, aggregates of whole partitions are joined to the rows, and ranked rows are dropped as they arrive.
CREATE TABLE readings AS SELECT i, CASE WHEN i % 13 > 0 THEN i % 97 END AS sensor, 'the site called ' || i % 7 AS site,
  CASE WHEN i % 5 > 0 THEN i * 7919 % 1009 END AS level, i / 300 AS minute FROM generate_series(1::bigint, 60000) AS s(i);

SELECT count(*), sum(i * total), sum(i * n), sum(i * high) FROM (
  SELECT i, sum(level) OVER w AS total, count(*) OVER w AS n, max(level) FILTER (WHERE i % 2 = 0) OVER w AS high
  FROM readings WINDOW w AS (PARTITION BY sensor)) AS r;
----
60000|639985724061208|1587750594502|1810731400856

SELECT count(*), sum(i * n), sum(i * everything) FROM (
  SELECT i, count(level) OVER (PARTITION BY site, sensor % 3) AS n, sum(level) OVER () AS everything FROM readings) AS r;
----
60000|3579532210562|43544594131140000

SELECT count(*), sum(n) FROM (SELECT count(*) OVER () AS n FROM readings WHERE i % 2 = 2) AS r;
----
0|NULL

SELECT sum(i * others), sum(i * whole) FROM (
  SELECT i, sum(level) OVER (PARTITION BY sensor ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW) AS others,
    min(i) OVER (PARTITION BY site ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS whole FROM readings) AS r;
----
639260021690873|7199999996

SELECT count(*), sum(i) FROM (SELECT DISTINCT ON (sensor) i FROM readings ORDER BY sensor, minute DESC, i) AS latest;
----
98|5856138

SELECT count(*), sum(i) FROM (SELECT i, rank() OVER (PARTITION BY site ORDER BY site, level DESC) AS place FROM readings) AS r WHERE place <= 2;
----
12000|360030000

SELECT count(*) FROM (SELECT rank() OVER (PARTITION BY sensor ORDER BY sensor DESC) AS place FROM readings) AS r WHERE place = 1;
----
60000
