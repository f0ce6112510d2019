CREATE TABLE m (g int, n int, d numeric(6, 2), s text, i interval);

INSERT INTO m VALUES (1, 4, 1.50, 'd', '1 day'), (1, 4, 2.25, 'b', '1 month'), (1, 10, NULL, NULL, NULL), (2, 7, 9.00, 'a', '3 hours'), (2, NULL, 3.00, 'c', '4 hours'), (3, NULL, NULL, NULL, NULL);

SELECT '{"a": 1}' IS JSON, '[1]' IS JSON OBJECT, '[1]' IS NOT JSON ARRAY, '{oops' IS JSON, '1' IS JSON SCALAR, NULL IS JSON;
----
t|f|f|f|t|NULL

SELECT rank(5) WITHIN GROUP (ORDER BY n) FROM m;
----
3

WITH RECURSIVE e(a, b) AS (VALUES (1, 3), (1, 2), (2, 4), (3, 5)), t AS (SELECT 1 AS id UNION ALL SELECT b FROM e JOIN t ON a = id) SEARCH DEPTH FIRST BY id SET o SELECT array_agg(id ORDER BY o) FROM t;
----
{1,2,4,3,5}

WITH RECURSIVE e(a, b) AS (VALUES (1, 3), (1, 2), (2, 5), (3, 4)), t AS (SELECT 1 AS id UNION ALL SELECT b FROM e JOIN t ON a = id) SEARCH BREADTH FIRST BY id SET o SELECT array_agg(id ORDER BY o) FROM t;
----
{1,2,3,4,5}

WITH RECURSIVE e(a, b) AS (VALUES (1, 2), (2, 3), (3, 1)), t(a, b) AS (SELECT * FROM e WHERE a = 1 UNION ALL SELECT e.* FROM e, t p WHERE e.a = p.b) CYCLE a, b SET looped USING path SELECT a, b, looped, cardinality(path) FROM t;
----
1|2|f|1
2|3|f|2
3|1|f|3
1|2|t|4

WITH RECURSIVE t(n) AS (SELECT 0 UNION ALL SELECT (n + 1) % 3 FROM t) SEARCH DEPTH FIRST BY n SET o CYCLE n SET c TO 'Y' DEFAULT 'N' USING p SELECT n, c FROM t;
----
0|N
1|N
2|N
0|Y

SELECT g FROM generate_series(1, 3) g ORDER BY g FETCH FIRST (NULL::int) ROWS WITH TIES;
----
1
2
3

-- IS DISTINCT FROM takes a subquery's one value, and not its row.
SELECT ROW(1, 2) IS DISTINCT FROM (SELECT ROW(1, 2));
----
f

-- The row of a function that gave none is NULL, and not a row of NULLs.
SELECT j, to_jsonb(u) FROM (VALUES ('{"a": 1}'::jsonb), ('{}')) v(j) LEFT JOIN LATERAL jsonb_each(j) u ON true;
----
{"a": 1}|{"key": "a", "value": 1}
{}|NULL
