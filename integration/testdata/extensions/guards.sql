CREATE TABLE l (k int, x int); INSERT INTO l VALUES (1, 10), (2, 0), (2, 0), (3, NULL), (NULL, 5)

CREATE TABLE r (k int, y int); INSERT INTO r VALUES (1, 1), (1, 2), (3, NULL), (NULL, 7), (9, 0)

-- A condition that can fail stays behind the join that guards it. PostgreSQL would move it and fail.
SELECT l.k FROM l JOIN r ON l.k = r.k WHERE r.y = 1 AND 100 / l.x > 1
----
1

SELECT k FROM l WHERE EXISTS (SELECT FROM r WHERE r.k = l.k AND 10 / y > 6)
----
1

-- A row that the join keeps still raises its error.
SELECT l.k FROM l JOIN r ON l.k = r.y WHERE 100 / l.x > 1
---- error 22012

-- A condition that tells equal keys apart sees the groups and partitions whole.
CREATE TABLE spans AS SELECT INTERVAL '1 month' AS span UNION ALL SELECT INTERVAL '30 days';
SELECT n FROM (SELECT span, count(*) OVER (PARTITION BY span) AS n FROM spans) AS counted WHERE extract(day FROM span) = 30;
----
2

SELECT count(*) FROM spans GROUP BY span HAVING extract(day FROM span) = 30
UNION ALL SELECT count(*) FROM spans GROUP BY span HAVING extract(day FROM span) = 0;
----
2
