COPY (VALUES ('Prices'), ('item;price;since'), ('tea;1.234,5;31.01.2024'), ('jam;2;01.02.2024')) TO '${DIR}/prices.txt' (FORMAT text);
SELECT * FROM read_csv('${DIR}/prices.txt');
---- names types
item|price|since
text|float8|date
tea|1234.5|2024-01-31
jam|2|2024-02-01

SELECT count(*), min(value) FROM read_text('${DIR}/prices.txt');
----
4|Prices

SELECT * FROM read_csv('${DIR}/prices.txt', skip => 0, sep => ';');
---- error 22P04 line 2

-- Files are matched by the names in their headers, and their types are widened together.
COPY (SELECT 1 AS a, 'x' AS b) TO '${DIR}/both/1.csv';
COPY (SELECT true AS c, 2.5 AS a) TO '${DIR}/both/2.csv.gz';
SELECT a, b, c FROM read_csv('${DIR}/both');
----
1|x|NULL
2.5|NULL|t

-- An instant that names no zone is in the session's, though the column is cached.
COPY (SELECT '2024-01-01 12:00:00' AS at) TO '${DIR}/clock/1.json';
CREATE TABLE clock (at timestamptz) USING json LOCATION '${DIR}/clock';
SELECT at AT TIME ZONE 'UTC' FROM clock;
----
2024-01-01 12:00:00

SET TIME ZONE 'Asia/Tokyo';
SELECT at AT TIME ZONE 'UTC' FROM clock;
----
2024-01-01 03:00:00

-- What is written by a pattern is read back the same in another zone.
CREATE TABLE stamped (at timestamptz) USING csv OPTIONS (timestampFormat 'dd/MM/yyyy HH:mm') LOCATION '${DIR}/stamped';
INSERT INTO stamped VALUES ('2024-01-01 09:00+09');

SET TIME ZONE 'UTC';
SELECT at, value FROM stamped, read_text('${DIR}/stamped');
----
2024-01-01 00:00:00+00|01/01/2024 09:00

-- Managed text tables take every change, and no column shows another's values.
CREATE TABLE notes (id int, body text, extra text) USING csv;
INSERT INTO notes VALUES (1, E' two\nlines', 'x'), (2, 'b', 'y'), (3, 'c', 'z');
DELETE FROM notes WHERE id = 2;
UPDATE notes SET body = 'd' WHERE id = 3;
ALTER TABLE notes DROP COLUMN extra;
ALTER TABLE notes ADD COLUMN extra text;
ALTER TABLE notes ADD COLUMN lead int FIRST;
ALTER TABLE notes ALTER COLUMN id AFTER body;
SELECT * FROM notes;
----
NULL| two\nlines|1|NULL
NULL|d|3|NULL

CREATE TABLE outside (a text, b text) STORED AS TEXTFILE LOCATION '${DIR}/outside';
ALTER TABLE outside DROP COLUMN a;
---- error 0A000

CREATE TABLE nested (a int[]) USING csv;
---- error 0A000 CSV

-- Table properties and SerDe properties are the format's options.
CREATE TABLE prices (item text, price text) STORED AS TEXTFILE LOCATION '${DIR}/prices.txt';
ALTER TABLE prices SET SERDEPROPERTIES ('field.delim' = ';');
ALTER TABLE prices SET TBLPROPERTIES ('skip.header.line.count' = '2');
SELECT * FROM prices;
----
tea|1.234,5
jam|2

CREATE TABLE matched (item text) ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.RegexSerDe'
WITH SERDEPROPERTIES ('input.regex' = '(...);.*') LOCATION '${DIR}/prices.txt';
SELECT item FROM matched WHERE item IS NOT NULL;
----
tea
jam

-- LOAD DATA converts Hive's text, or a format that names itself, to the table's format.
INSERT OVERWRITE DIRECTORY '${DIR}/pairs' VALUES (1, 'one'), (2, NULL);
COPY (SELECT 'three' AS value, 3 AS key) TO '${DIR}/pair.parquet';
CREATE TABLE src (key int, value text);
CREATE TABLE dated (key int, value text) PARTITIONED BY (day date) STORED AS TEXTFILE;
LOAD DATA LOCAL INPATH '${DIR}/pairs' INTO TABLE src;
LOAD DATA LOCAL INPATH '${DIR}/pairs' INTO TABLE dated PARTITION (day = '2024-01-01');
LOAD DATA LOCAL INPATH '${DIR}/pairs' INTO TABLE dated PARTITION (day = '2024-01-02');
LOAD DATA LOCAL INPATH '${DIR}/pair.parquet' OVERWRITE INTO TABLE dated PARTITION (day = '2024-01-02');
SELECT *, NULL::date FROM src UNION ALL SELECT * FROM dated;
----
1|one|NULL
2|NULL|NULL
1|one|2024-01-01
2|NULL|2024-01-01
3|three|2024-01-02

LOAD DATA LOCAL INPATH '${DIR}/pairs' INTO TABLE dated;
---- error 42601 partition

LOAD DATA INPATH '${DIR}/prices.txt' INTO TABLE src;
---- error 22P04 not separated

-- Without LOCAL the source goes, but only if its rows are committed.
BEGIN;
SAVEPOINT before;
LOAD DATA INPATH '${DIR}/pair.parquet' INTO TABLE src;
ROLLBACK TO before;
INSERT INTO src VALUES (4, 'four');
COMMIT;
LOAD DATA INPATH '${DIR}/pair.parquet' INTO TABLE src;
SELECT sum(key) FROM src;
----
10

LOAD DATA INPATH '${DIR}/pair.parquet' INTO TABLE src;
---- error 58P01 pair.parquet

-- A filter finds values as they are read, which in text is not always as they were written.
CREATE TABLE respelled (s string, n int, d date) USING csv OPTIONS (nullValue '0', dateFormat 'yyyy-MM');
INSERT INTO respelled VALUES ('0', 0, DATE '2024-05-06');

SELECT count(*) FROM respelled WHERE s IS NULL AND n IS NULL AND d = DATE '2024-05-01';
----
1

CREATE TABLE broken_lines (value string) USING text;
INSERT INTO broken_lines VALUES (E'a\nb\nc'), ('d');

DELETE FROM broken_lines WHERE value || '' IN ('a', 'b');

TABLE broken_lines;
----
c
d

COPY (SELECT '#1' AS s) TO '${DIR}/commented.csv' (FORMAT csv, comment '#');
---- error 22000 would be read as a comment
