-- Habits from Hive and DuckDB. The hints for those that are syntax errors are tested in analyzer/parse.
CREATE TABLE kept AS SELECT * FROM generate_series(1, 5) AS n;

-- In Hive this is how a table is dropped without its files.
ALTER TABLE kept SET TBLPROPERTIES ('EXTERNAL' = 'TRUE');
---- error 0A000 making a managed table external

CREATE TABLE other (a int) TBLPROPERTIES ('external' = 'true');
---- error 0A000 making a managed table external

CREATE EXTERNAL TABLE placed (a int) LOCATION '${DIR}/placed' TBLPROPERTIES ('EXTERNAL' = 'TRUE');
ALTER TABLE kept SET TBLPROPERTIES ('EXTERNAL' = 'FALSE');

ALTER TABLE placed SET TBLPROPERTIES ('EXTERNAL' = 'FALSE');
---- error 0A000 making an external table managed

-- Hive's LIMIT has the rows to skip first.
SELECT n FROM kept ORDER BY n LIMIT 1, 2;
---- ordered
2
3

-- Hive's scripts drop old partitions by comparing keys, here as numbers and not as text.
CREATE TABLE days (n int) PARTITIONED BY (day int, kind string);
INSERT INTO days VALUES (1, 2, 'a'), (2, 9, 'a'), (3, 9, 'b'), (4, 10, 'a'), (5, 11, 'a'), (6, NULL, 'a'), (7, 30, 'c');
ALTER TABLE days DROP PARTITION (day < '10', kind = 'a');
SELECT n FROM days;
----
3
4
5
6
7

ALTER TABLE days DROP PARTITION (day < 9);
---- error 42704 no partition

ALTER TABLE days DROP IF EXISTS PARTITION (day <= 8), PARTITION (day > NULL), PARTITION (day > 10, day <= 11), PARTITION (day >= 9, kind != 'a');
SELECT n FROM days;
----
4
6

ALTER TABLE days DROP PARTITION (n > 0);
---- error 42P10 not a partition column

ALTER TABLE days DROP PARTITION (day > 'soon');
---- error 22018

ALTER TABLE days DROP PARTITION (day);
---- error 42601

CREATE TABLE lent (n int) PARTITIONED BY (day date) LOCATION '${DIR}/lent';
ALTER TABLE lent ADD PARTITION (day = '2024-12-31') LOCATION '${DIR}/elsewhere';
INSERT INTO lent VALUES (1, '2024-12-31'), (2, '2025-01-01');

ALTER TABLE lent DROP PARTITION (day < '2025-01-01');
SELECT n FROM lent;
----
2

ALTER TABLE lent DROP PARTITION (day < '2026-01-01');
---- error 0A000 has files

-- DuckDB gives options with an equals sign.
COPY (SELECT 'a;b' AS line) TO '${DIR}/line.csv' (HEADER false);
SELECT * FROM read_csv('${DIR}/line.csv', header = false, delim = ';');
----
a|b
