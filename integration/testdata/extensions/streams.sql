-- What a stream refuses, and the life of a materialized view.
CREATE TABLE source (n int, k text); INSERT INTO source VALUES (1, 'a'), (2, 'a'); CREATE TABLE other (n int);

CREATE STREAMING TABLE t AS SELECT n FROM STREAM source ORDER BY n;
---- error 0A000

CREATE STREAMING TABLE t AS SELECT n FROM STREAM source LIMIT 1;
---- error 0A000

CREATE STREAMING TABLE t AS SELECT sum(n) OVER () FROM STREAM source;
---- error 0A000

CREATE STREAMING TABLE t AS SELECT k FROM STREAM source JOIN STREAM other USING (n);
---- error 0A000

CREATE STREAMING TABLE t AS SELECT k FROM STREAM source FULL JOIN other USING (n);
---- error 0A000

CREATE STREAMING TABLE t AS SELECT n, now() FROM STREAM source;
---- error 0A000

CREATE STREAMING TABLE t AS SELECT max(c) FROM (SELECT count(*) AS c FROM STREAM source GROUP BY k) AS counts;
---- error 0A000

CREATE STREAMING TABLE t TRIGGER AVAILABLE NOW AS SELECT k, sum(n) FROM STREAM source GROUP BY k;

SELECT * FROM t;
----
a|3

INSERT INTO t VALUES ('b', 1);
---- error 42809

UPDATE t SET k = 'b';
---- error 42809

DELETE FROM t;
---- error 42809

TRUNCATE t;
---- error 42809

ALTER TABLE t RENAME COLUMN k TO key;
---- error 42809

ALTER TABLE t ADD COLUMN more int;
---- error 42809

REFRESH MATERIALIZED VIEW source;
---- error 42809

DROP TABLE source;
---- error 2BP01

CREATE MATERIALIZED VIEW v AS SELECT k, count(*) FROM source GROUP BY k WITH NO DATA;

SELECT * FROM v;
---- error 55000

SELECT matviewname, ispopulated FROM pg_matviews WHERE schemaname = current_schema();
----
v|f

REFRESH MATERIALIZED VIEW v;

INSERT INTO source VALUES (3, 'a');

SELECT * FROM v;
----
a|2

REFRESH MATERIALIZED VIEW v;

SELECT * FROM v;
----
a|3

DELETE FROM source WHERE n < 3;

REFRESH MATERIALIZED VIEW v;

SELECT * FROM v;
----
a|1

DROP TABLE v;
---- error 42809

DROP MATERIALIZED VIEW v;
