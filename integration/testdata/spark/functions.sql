SELECT bitmap_bucket_number(v), bitmap_bit_position(v) FROM VALUES (0), (-1), (32768), (-32768) AS t(v);
----
0|0
0|1
1|32767
-1|0

-- Bitmaps count distinct values, a bucket at a time.
SELECT sum(n) FROM (SELECT bitmap_count(bitmap_construct_agg(bitmap_bit_position(v))) AS n FROM (SELECT id % 700 * 100 AS v FROM range(2000)) WHERE v > 0 GROUP BY bitmap_bucket_number(v));
----
699

SELECT bitmap_count(bitmap_and_agg(b)), bitmap_count(bitmap_or_agg(b)) FROM VALUES (X '0F0F'), (X'03'), (NULL) AS t(b);
----
2|8

SELECT length(bitmap_construct_agg(id)), bitmap_count(bitmap_and_agg(X'01')) FROM range(0);
----
4096|32768

SELECT bitmap_construct_agg(32768);
---- error 22003

SELECT string(approx_top_k(c, 2)) FROM VALUES ('a'), (NULL), ('a'), (NULL), (NULL), ('b') AS t(c);
----
[{null, 3}, {a, 2}]

CREATE TABLE many_letters AS SELECT CASE WHEN id % 10 < 3 THEN 'a' WHEN id % 10 < 5 THEN 'b' END AS c, id % 100 AS n FROM range(60000);

-- With this many rows, equal values are counted first.
SELECT string(approx_top_k(c, 2)) FROM many_letters;
----
[{null, 30000}, {a, 18000}]

SELECT median(n), percentile_approx(n, 0.25, 10000) FROM many_letters;
----
49.5|24

-- A moving mode is that of each frame's own rows.
WITH t AS (SELECT id, nullif(pmod(hash(id), 7), 0) AS v FROM range(200))
SELECT count_if(moving <=> (SELECT mode(v) FROM t WHERE id BETWEEN w.id - 9 AND w.id - 1))
FROM (SELECT id, mode(v) OVER (ORDER BY id ROWS BETWEEN 9 PRECEDING AND 1 PRECEDING) AS moving FROM t) AS w;
----
200

-- So is a running count of distinct values.
WITH t AS (SELECT id, id % 3 AS g, nullif(pmod(hash(id), 20), 0) AS v FROM range(200))
SELECT count_if(running = (SELECT count(DISTINCT v) FROM t WHERE g = w.g AND id <= w.id))
FROM (SELECT id, g, approx_count_distinct(v) OVER (PARTITION BY g ORDER BY id) AS running FROM t) AS w;
----
200

SELECT approx_count_distinct(v) OVER (ORDER BY v) FROM VALUES (int(NULL)), (NULL) AS t(v);
----
0
0

SELECT rank(v) OVER (ORDER BY v) FROM VALUES (5), (5), (9) AS t(v);
----
1
1
3

SELECT randstr(10, 42), regexp_count(X'DEADBEEF', X'BEEF');
----
pll6YOIJNn|1

SELECT to_json(named_struct('b', array(1, 2), 'e', array(), 'f', array(struct(1))), map('pretty', 'true'));
----
{\n  "b" : [ 1, 2 ],\n  "e" : [ ],\n  "f" : [ {\n    "col1" : 1\n  } ]\n}

-- A column's name shows the defaults.
SELECT substr('ab', 2), split('a', ','), transform(array(1), x -> x + 1);
---- names
substr(ab, 2, 2147483647)|split(a, ,, -1)|transform(array(1), lambdafunction((namedlambdavariable() + 1), namedlambdavariable()))
b|{a}|{2}

SELECT unix_seconds(DATE '2024-01-01');
---- error 42883

SELECT bit_count('1');
---- error 42883

SET spark.sql.ansi.enabled = false;

-- Unlike =, IN compares as strings.
SELECT 2 IN ('1', 'x'), '01' IN (1, 2), '01' = 1;
----
f|f|t

SELECT to_time('1:2'), to_time('T10:00:00'), to_time('10:00:00 PM'), to_time('2020-01-01 10:11', 'yyyy-MM-dd HH:mm'), try_to_time('10:00:00+02'), try_to_time('10');
----
01:02:00|10:00:00|22:00:00|10:11:00|NULL|NULL

SELECT time_diff('HOUR', TIME '20:30:29', TIME '21:30:28'), time_trunc('MILLISECOND', TIME '09:32:05.123456'), CAST(TIME '1:00:00.5' AS int), CAST(TIME '1:00:00.5' AS decimal(10, 2));
----
0|09:32:05.123|3600|3600.50

SELECT time_trunc('day', TIME '10:00:59');
---- error 22023

SELECT ceil(2.5, NULL);
---- error 42804

SELECT json_tuple('{}', NULL);
---- error 42883

SELECT listagg(x, x) FROM VALUES ('a') t(x);
---- error 42804

SELECT listagg(x'00', ',');
---- error 42883

SELECT array(named_struct('a', 1), named_struct('b', 2));
---- error 42883

SELECT s.a FROM (SELECT named_struct('a', 1) AS s UNION ALL SELECT named_struct('b', 2));
----
1
2

SELECT sum(1) OVER (ORDER BY d RANGE INTERVAL 5 HOUR PRECEDING) FROM VALUES (DATE '2020-01-01') t(d);
---- error 42804

SELECT sum(1) OVER (ORDER BY id ROWS 2147483648 PRECEDING) FROM range(1);
---- error 42804
