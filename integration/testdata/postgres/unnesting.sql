CREATE TABLE l (k int, x int); INSERT INTO l VALUES (1, 10), (2, 0), (2, 0), (3, NULL), (NULL, 5)

CREATE TABLE r (k int, y int); INSERT INTO r VALUES (1, 1), (1, 2), (3, NULL), (NULL, 7), (9, 0)

-- A count over no rows is 0, also where the outer key is NULL.
SELECT k, (SELECT count(*) FROM r WHERE r.k = l.k), (SELECT count(y) + 1 FROM r WHERE r.k < l.k) FROM l
----
1|2|1
2|0|3
2|0|3
3|1|3
NULL|0|1

SELECT k, (SELECT count(*) FROM r WHERE r.k = l.k HAVING count(*) <> 1) FROM l
----
1|2
2|0
2|0
3|NULL
NULL|0

SELECT k, (SELECT max(y) FROM r WHERE r.k = l.k OR l.k IS NULL) FROM l
----
1|2
2|NULL
2|NULL
3|NULL
NULL|7

SELECT k, k IN (SELECT k FROM r), k NOT IN (SELECT y FROM r WHERE r.k = l.k), x > ALL (SELECT y FROM r WHERE r.k = l.k) FROM l
----
1|t|f|t
2|NULL|t|t
2|NULL|t|t
3|t|NULL|NULL
NULL|NULL|t|t

SELECT k, (SELECT y FROM r WHERE r.k = l.k) FROM l
---- error 21000

-- Rows that do not reach a subquery cannot make it fail.
SELECT k, CASE WHEN k > 1 THEN (SELECT y FROM r WHERE r.k = l.k) END FROM l
----
1|NULL
2|NULL
2|NULL
3|NULL
NULL|NULL

SELECT k, CASE WHEN x <> 0 THEN (SELECT 100 / x) END FROM l
----
1|10
2|NULL
2|NULL
3|NULL
NULL|20

SELECT k, CASE WHEN k > 100 THEN (SELECT y FROM r) END FROM l
----
1|NULL
2|NULL
2|NULL
3|NULL
NULL|NULL

-- Nor can rows of the subquery's table that no outer row asks for.
SELECT k, (SELECT sum(10 / y) FROM r WHERE r.k = l.k) FROM l
----
1|15
2|NULL
2|NULL
3|NULL
NULL|NULL

SELECT k, ARRAY(SELECT y FROM r WHERE r.k <= l.k ORDER BY y DESC LIMIT 2) FROM l
----
1|{2,1}
2|{2,1}
2|{2,1}
3|{NULL,2}
NULL|{}

SELECT l.k, s.* FROM l LEFT JOIN LATERAL (SELECT y, l.x, 1 FROM r WHERE r.k = l.k ORDER BY y OFFSET 1) s ON true
----
1|2|10|1
2|NULL|NULL|NULL
2|NULL|NULL|NULL
3|NULL|NULL|NULL
NULL|NULL|NULL|NULL

SELECT k, n FROM l LEFT JOIN LATERAL generate_series(2, k) n ON true
----
1|NULL
2|2
2|2
3|2
3|3
NULL|NULL

SELECT k, v FROM l, LATERAL (VALUES (k + 1), (x), ((SELECT min(y) FROM r WHERE r.k = l.k))) t(v)
----
1|2
1|10
1|1
2|3
2|0
2|NULL
2|3
2|0
2|NULL
3|4
3|NULL
3|NULL
NULL|NULL
NULL|5
NULL|NULL

SELECT k, (SELECT sum(n) FROM (SELECT rank() OVER (ORDER BY y) AS n FROM r WHERE r.k <= l.k) t) FROM l
----
1|3
2|3
2|3
3|6
NULL|NULL

SELECT k, (SELECT count(*) FROM (SELECT y FROM r EXCEPT SELECT l.k) t) FROM l
----
1|4
2|4
2|4
3|5
NULL|4

SELECT k, (SELECT count(*) FROM (SELECT y FROM r WHERE r.k = l.k GROUP BY ROLLUP (y)) t) FROM l
----
1|3
2|1
2|1
3|2
NULL|1

SELECT k, (SELECT count(*) FROM r a FULL JOIN r b ON a.k = b.y AND a.k = l.k) FROM l
----
1|9
2|10
2|10
3|10
NULL|10

SELECT k, (WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < l.k) SELECT sum(n) FROM t) FROM l
----
1|1
2|3
2|3
3|6
NULL|1

SELECT k, (WITH t AS MATERIALIZED (SELECT y FROM r WHERE r.k = l.k) SELECT (SELECT min(y) FROM t) + (SELECT max(y) FROM t)) FROM l
----
1|3
2|NULL
2|NULL
3|NULL
NULL|NULL

SELECT k FROM l WHERE EXISTS (SELECT FROM r WHERE r.k = l.k AND NOT EXISTS (SELECT FROM r s WHERE s.y = r.y + l.k))
----
1
3

SELECT l.k, r.y FROM l LEFT JOIN r ON r.y = (SELECT max(s.y) FROM r s WHERE s.k = l.k AND s.y <= r.y)
----
1|1
1|2
2|NULL
2|NULL
3|NULL
NULL|NULL

SELECT k FROM l INTERSECT ALL (SELECT 2 FROM r UNION ALL SELECT NULL)
----
NULL
2
2

SELECT k FROM l EXCEPT ALL SELECT y FROM r
----
3
2

SELECT k FROM (SELECT k, 100 / x AS q FROM l WHERE x <> 0) t WHERE q > 15
----
NULL

-- Averages and counts that are computed in two steps.
SELECT k, round(avg(y), 6), count(y), count(*) FILTER (WHERE y > 1), avg(y::float8) FROM r GROUP BY ROLLUP (k)
----
NULL|2.500000|4|2|2.5
NULL|7.000000|1|1|7
9|0.000000|1|0|0
3|NULL|0|0|NULL
1|1.500000|2|1|1.5

SELECT count(*), sum(y), count(DISTINCT k) FROM r WHERE k > 100 GROUP BY GROUPING SETS ((), (k))
----
0|NULL|0

SELECT count(DISTINCT k), count(*), round(avg(y), 6) FROM r
----
3|5|2.500000

-- Enough rows for one side to be grouped before the join.
CREATE TABLE many AS SELECT n % 4 AS k, n FROM generate_series(1, 20000) n

SELECT x, count(n), sum(n), min(n), round(avg(n), 6) FROM l LEFT JOIN many USING (k) GROUP BY x
----
NULL|5000|50005000|3|10001.000000
5|0|NULL|NULL|NULL
0|10000|100000000|2|10000.000000
10|5000|49995000|1|9999.000000

SELECT x, count(*), sum(n) FROM l JOIN many USING (k) GROUP BY x
----
NULL|5000|50005000
0|10000|100000000
10|5000|49995000

WITH t AS (SELECT 'l' AS side, k, sum(x) AS s FROM l GROUP BY k UNION ALL SELECT 'r', k, sum(y) FROM r GROUP BY k)
SELECT a.k, a.s, b.s FROM t a JOIN t b USING (k) WHERE a.side = 'l' AND b.side = 'r'
----
3|NULL|NULL
1|10|3

SELECT l.k, r.k FROM l FULL JOIN r ON l.k = r.k AND EXISTS (SELECT FROM r s WHERE s.k = l.k AND s.y > r.y)
----
1|1
2|NULL
2|NULL
3|NULL
NULL|NULL
NULL|NULL
NULL|1
NULL|9
NULL|3

SELECT k, n FROM (SELECT k, n, rank() OVER (PARTITION BY k ORDER BY n / 8 DESC) AS place FROM many) t WHERE place <= 2
----
0|20000
0|19996
0|19992
1|19997
1|19993
2|19994
2|19998
3|19999
3|19995

-- A volatile subquery runs for each outer row, even where their values are equal.
SELECT count(DISTINCT (SELECT max(random()) FROM r WHERE r.k > l.k)) FROM l
----
4

-- A correlated subquery may give the limit or the offset.
SELECT x, ARRAY(SELECT y FROM generate_series(1, 5) y ORDER BY y DESC LIMIT (SELECT nullif(x, 2)) OFFSET (SELECT max(z) FROM generate_series(2, x) z))
FROM generate_series(1, 3) x;
----
1|{5}
2|{3,2,1}
3|{2,1}

-- A long list of rows treats NULLs as a short one does.
SELECT a, b, (a, b) IN ((0, 'k0'), (1, 'k1'), (2, 'k2'), (3, 'k3'), (4, 'k4'), (5, 'k5'), (6, 'k6'), (7, 'k7'), (8, 'k8'), (9, 'k9'), (10, 'k10'), (11, 'k11'), (12, 'k12'), (13, 'k13'), (14, 'k14'), (15, 'k15'))
FROM (VALUES (1, 'k1'), (1, 'k2'), (1, NULL), (99, NULL), (NULL, 'k3'), (NULL, 'z'), (NULL, NULL)) t(a, b);
----
1|k1|t
1|k2|f
1|NULL|NULL
99|NULL|f
NULL|k3|NULL
NULL|z|f
NULL|NULL|NULL

SELECT a, b, (a, b, c) NOT IN ((0, 'k0', '2024-01-01'), (1, 'k1', '2024-01-02'), (2, 'k2', '2024-01-03'), (3, 'k3', '2024-01-04'), (4, 'k4', '2024-01-05'), (5, 'k5', '2024-01-06'), (6, 'k6', '2024-01-07'), (7, 'k7', '2024-01-08'), (8, 'k8', '2024-01-09'), (9, 'k9', '2024-01-10'), (10, 'k10', '2024-01-11'), (11, 'k11', '2024-01-12'), (12, 'k12', '2024-01-13'), (13, 'k13', '2024-01-14'), (14, 'k14', '2024-01-15'), (15, 'k15', '2024-01-16'))
FROM (VALUES (1.0, 'k1', DATE '2024-01-02'), (2.0, 'k2', '2024-01-02'), (3.0, 'k3', NULL), (3.0, 'k4', NULL)) t(a, b, c);
----
1.0|k1|f
2.0|k2|t
3.0|k3|NULL
3.0|k4|t

-- Values can be equal and still give different results.
CREATE TABLE alike (id int, span interval, zero float8, doc jsonb);
INSERT INTO alike VALUES (1, '1 month', 0, '1'), (2, '30 days', '-0', '1.0');
SELECT id, (SELECT max(DATE '2024-01-30' + i.id + o.span) FROM alike i WHERE i.id = 1), (SELECT max(i.id::text || o.zero::text) FROM alike i),
  (SELECT max(i.id::text || o.doc::text) FROM alike i), (SELECT max(i.id::text || o.span::text) FROM alike i WHERE i.span = o.span)
FROM alike o;
----
1|2024-02-29 00:00:00|20|21|21 mon
2|2024-03-01 00:00:00|2-0|21.0|230 days
