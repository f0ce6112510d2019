CREATE TABLE visits ("UserID" int, pages int[]);

INSERT INTO visits VALUES (7, '{1,2}');

-- A name without double quotes finds the one that differs only in letter case.
SELECT userid, V.USERID FROM Visits v;
----
7|7

SELECT "userid" FROM visits;
---- error 42703

SELECT name FROM (SELECT 1 AS "Name", 2 AS "NAME") s;
---- error 42702

-- Spark's syntax and functions work in a PostgreSQL session.
SELECT page, month('2024-03-01'), nvl(NULL, userid) FROM visits LATERAL VIEW explode(pages) p AS page;
----
1|3|7
2|3|7

SELECT n FROM generate_series(1, 3) AS t(n) QUALIFY row_number() OVER (ORDER BY n DESC) = 1;
----
3

-- Beside them, whatever Spark would answer differently is refused until the user chooses.
SELECT nvl(userid, 0) / 2 FROM visits;
---- error 42725 ambiguous

SELECT pages[1] FROM visits LATERAL VIEW explode(pages) p AS page;
---- error 42725 ambiguous

SELECT CAST(userid / 2 AS string) FROM visits;
---- error 42725 ambiguous

SELECT userid / 2, pages[1] FROM visits;
----
3|1

CREATE VIEW as_postgres AS SELECT userid / 2 AS half, pages[1] AS page FROM visits;

-- What a view does is not the statement's doing.
SELECT nvl(half, 0) FROM as_postgres;
----
3

SET dialect = spark;

CREATE VIEW as_spark AS SELECT userid / 2 AS half, pages[1] AS page FROM visits;

-- A view keeps the dialect that it was written in.
SELECT * FROM as_postgres;
----
3|1

SELECT DISTINCT ON (n % 2) n FROM generate_series(1, 4) AS t(n) ORDER BY n % 2, n DESC;
---- ordered
4
3

SET dialect = postgres;

SELECT * FROM as_spark;
----
3.5|2

SELECT nvl(userid, 0) / 2 FROM visits;
----
3

SET dialect = spark;

-- Spark takes a last WHERE as an alias. That must never make a DELETE of all rows.
CREATE TABLE kept AS SELECT 7 AS n;

SELECT n FROM kept WHERE;
----
7

DELETE FROM kept WHERE;
---- error 42601

SET dialect = postgres;

-- PostgreSQL would read these words as aliases.
SELECT INTERVAL '2' WEEK;
----
14 days

SELECT * FROM (VALUES (1), (2)) ANTI JOIN (SELECT 1 AS column1) AS r USING (column1);
----
2

SELECT * FROM (SELECT 1 AS a) AS l SEMI JOIN (SELECT 1 AS a, 2 AS b) AS r USING (a);
----
1

SELECT input_file_block_start();
---- error 0A000

SELECT '${day}';
----
${day}

RESET dialect;

-- A form that only Spark has counts as Spark's, though PostgreSQL has a function of that name.
SELECT date_add(DATE '2024-03-01', 1), userid / 2 FROM visits;
---- error 42725 ambiguous

SELECT to_date('2024-03-01'), userid / 2 FROM visits;
---- error 42725 ambiguous

SELECT to_date('2024-03-01', 'YYYY-MM-DD'), userid / 2 FROM visits;
----
2024-03-01|3

-- Hive would replace a variable that has a value.
SET hivevar:day = 2024-03-01;

SELECT '${day}';
---- error 42725 ambiguous

SELECT ${hivevar:day};
---- error 42725 ambiguous

SELECT '${night} ${timezone}';
----
${night} ${timezone}

SET dialect = postgres; SELECT '${day}';
----
${day}

RESET dialect;

-- So does a type's name, a field without parentheses, and any other form that PostgreSQL lacks.
SELECT CAST(userid / 2 AS double) FROM visits;
---- error 42725 ambiguous

SELECT CAST(NULL AS timestamp_ntz), userid / 2 FROM visits;
---- error 42725 ambiguous

SELECT CAST(NULL AS string[]), userid / 2 FROM visits;
---- error 42725 ambiguous

SELECT CAST(userid / 2 AS double precision), CAST(NULL AS timestamp without time zone), random() < 2 FROM visits;
----
3|NULL|t

SELECT decode(userid, 7, 1, 0), userid / 2 FROM visits;
---- error 42725 ambiguous

SELECT random(1), userid / 2 FROM visits;
---- error 42725 ambiguous

SELECT first_value(userid, true) OVER () / 2 FROM visits;
---- error 42725 ambiguous

SELECT (reverse(pages))[1] FROM visits;
---- error 42725 ambiguous

SELECT struct(userid / 2) FROM visits;
---- error 42725 ambiguous

SELECT r.f1 / 2 FROM (SELECT ROW(7) AS r) t;
---- error 42725 ambiguous

SELECT (r).f1 / 2 FROM (SELECT ROW(7) AS r) t;
----
3

-- A form that only the other dialect has works. A wrong type does not make another form.
SELECT trunc(DATE '2024-03-09', 'MM'), count(userid, NULL), count(userid, pages), replace('ab', 'b') FROM visits;
----
2024-03-01|0|1|a

SELECT count(userid, pages) / 2 FROM visits;
---- error 42725 ambiguous

SELECT round(1.25::float8, 1);
---- error 42883

SELECT lower(1);
---- error 42883

-- What only PostgreSQL's reading makes valid has PostgreSQL's meaning.
SELECT anti.a, r.b FROM (SELECT 1 AS a) anti JOIN (SELECT 1 AS a, 2 AS b) AS r ON anti.a = r.a;
----
1|2

SELECT INTERVAL '1.5' WEEK;
----
00:00:01.5

SET dialect = spark;

SELECT date_trunc('day', TIMESTAMP '2024-03-09 01:00:00', 'Asia/Tokyo');
----
2024-03-08 15:00:00+00

-- Where PostgreSQL would find nothing, letter case still does not matter.
WITH "Loose" AS (SELECT -g AS "Minus" FROM generate_series(1, 2) g) SELECT loose.minus AS "Out" FROM loose GROUP BY out ORDER BY out;
---- ordered
-2
-1
