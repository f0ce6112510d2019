-- A name that PostgreSQL would find comes before any that differs in letter case, wherever each of them is.
CREATE TABLE t AS SELECT generate_series(1, 5) AS id;

SELECT -id AS "Id" FROM t ORDER BY id;
---- ordered
-1
-2
-3
-4
-5

SELECT DISTINCT ON (id) id % 2 AS "ID" FROM t;
----
1
0
1
0
1

SELECT id % 2 AS b, count(*) FROM (SELECT id, id AS "B" FROM t) s GROUP BY b;
----
0|2
1|3

WITH "T" AS (SELECT 9 AS id) SELECT max(id) FROM t;
----
5

WITH c AS (SELECT 1 x) SELECT * FROM (WITH "C" AS (SELECT 2 x) SELECT * FROM c) s;
----
1

SELECT * FROM (SELECT 1 AS a, 2 AS "B") l NATURAL JOIN (SELECT 1 AS a, 3 AS b) r;
----
1|2|3

SELECT to_jsonb(s) FROM (SELECT 1 AS "S", 2 AS b) s;
----
{"S": 1, "b": 2}

SELECT (SELECT to_jsonb(s.*) FROM (SELECT 2 y) "S") FROM (SELECT 1 x) s;
----
{"x": 1}
