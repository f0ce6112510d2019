-- A volatile expression is computed as often as it is written: no more, and no less.
-- Chance changes none of these answers as often as once in 10^20 runs.
CREATE TABLE t AS SELECT generate_series(1, 5) AS id;
CREATE TABLE many AS SELECT generate_series(1, 300) AS g;
CREATE FUNCTION zero(x float8) RETURNS float8 LANGUAGE sql AS 'SELECT x - x FROM t LIMIT 1';
CREATE FUNCTION twice(x float8) RETURNS TABLE (a float8, b float8) LANGUAGE sql AS 'SELECT x, x FROM t';
CREATE FUNCTION anyone() RETURNS int LANGUAGE sql AS 'SELECT id FROM t ORDER BY random() LIMIT 1';
CREATE FUNCTION few(k int) RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM t WHERE id > k AND random() < 0.5';

SELECT array_agg(g ORDER BY random()) = array_agg(g ORDER BY random()) FROM many;
----
f

SELECT bool_and(a = b) FROM (SELECT sum(random()) OVER (ORDER BY g) a, sum(random()) OVER (ORDER BY g) b FROM many) s;
----
f

SELECT count(*) FROM (SELECT DISTINCT sum(random()) FROM t GROUP BY id ORDER BY sum(random())) s;
----
5

SELECT count(*) FROM (SELECT random() < 0.5, random() < 0.5 FROM many GROUP BY 1, 2) s;
----
4

SELECT count(*) FROM (SELECT random() < 0.5 FROM many GROUP BY 1, 1, random() < 0.5) s;
----
2

SELECT count(*) FROM many WHERE CASE random() < 0.5 WHEN (SELECT true) THEN false WHEN (SELECT false) THEN false ELSE true END;
----
0

SELECT count(*) FROM many
WHERE CASE (SELECT id FROM t WHERE g > 0 AND id < 3 ORDER BY random() LIMIT 1) WHEN 1 THEN false WHEN 2 THEN false ELSE true END;
----
0

SELECT bool_and(((random() < 0.5)::int, 1) <= (1, 1)) FROM many;
----
t

-- An argument has one value throughout the query of a function.
SELECT zero(random()), zero(zero(random()) + random());
----
0|0

SELECT id, CASE WHEN id > 1 THEN zero(random() + 1 / (id - 1)) END FROM t;
----
1|NULL
2|0
3|0
4|0
5|0

SELECT sum(zero(random())), zero(random() * count(*)) FROM t GROUP BY id % 2;
----
0|0
0|0

SELECT count(b.id) FROM t a LEFT JOIN t b ON zero(random()) = b.id - a.id;
----
5

SELECT count(DISTINCT a), bool_and(a = b) FROM twice(random());
----
1|t

SELECT count(DISTINCT a), bool_and(a = b) FROM t, twice(random() + id);
----
5|t

-- That query runs anew for each row.
SELECT count(DISTINCT anyone()), count(anyone()) FROM many;
----
5|300

SELECT count(DISTINCT few(3)) FROM many;
----
3
