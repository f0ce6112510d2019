CREATE TABLE item (id int, name text, kind text DEFAULT 'none');
INSERT INTO item VALUES (1, 'a,"b"', 'x/y'), (2, '', 'z'), (3, NULL, NULL);

-- One file, whose name gives its format. A second export takes its place.
COPY (SELECT 0 AS id) TO '${DIR}/new/item.parquet';
COPY item TO '${DIR}/new/item.parquet';
---- tag
COPY 3

SELECT id, name, kind FROM read_parquet('${DIR}/new/*');
----
1|a,"b"|x/y
2||z
3|NULL|NULL

-- A failure on the last row leaves the earlier file.
COPY (SELECT 1 / (3 - id) AS id FROM item) TO '${DIR}/new/item.parquet';
---- error 22012

SELECT count(*) FROM read_parquet('${DIR}/new/item.parquet');
----
3

-- Columns are matched by name, and those that the file lacks take their defaults.
CREATE TABLE again (LIKE item INCLUDING DEFAULTS);
COPY (SELECT name, id::bigint AS id FROM item WHERE id = 1) TO '${DIR}/some' (FORMAT parquet, COMPRESSION zstd);
COPY again FROM '${DIR}/some' (FORMAT parquet);
COPY again (id) FROM '${DIR}/new/item.parquet' WHERE id > 2;
SELECT * FROM again;
----
1|a,"b"|none
3|NULL|none

COPY (SELECT 1 AS id, 2 AS extra) TO '${DIR}/extra.parquet';

COPY again FROM '${DIR}/extra.parquet';
---- error 42703 extra

-- PostgreSQL's own formats keep NULL apart from the empty string.
TRUNCATE again;
COPY item TO '${DIR}/item.csv' CSV HEADER;
COPY item TO '${DIR}/item.txt';
COPY item TO '${DIR}/item.bin' (FORMAT binary);
COPY again FROM '${DIR}/item.csv' (FORMAT csv, HEADER match);
COPY again FROM '${DIR}/item.txt';
COPY again FROM '${DIR}/item.bin' (FORMAT binary);
SELECT id, name, kind, count(*) FROM again GROUP BY 1, 2, 3;
----
1|a,"b"|x/y|3
2||z|3
3|NULL|NULL|3

-- A folder of partitions, by a column that need not be last. An export replaces the whole of the one before, which it may read.
COPY (SELECT kind, id FROM item) TO '${DIR}/parts' (FORMAT parquet, PARTITION_BY (kind));
SELECT * FROM read_parquet('${DIR}/parts');
----
1|x/y
2|z
3|NULL

COPY (SELECT id * 10 AS id, kind FROM parquet.`${DIR}/parts` WHERE id < 3) TO '${DIR}/parts' (FORMAT parquet, PARTITION_BY id);
SELECT * FROM read_parquet('${DIR}/parts');
----
x/y|10
z|20

INSERT OVERWRITE DIRECTORY '${DIR}/parts' USING parquet SELECT 1 / (3 - id) AS id FROM item;
---- error 22012

SELECT count(*) FROM read_parquet('${DIR}/parts');
----
2

-- Without rows, there are still columns to read.
INSERT OVERWRITE LOCAL DIRECTORY '${DIR}/parts' STORED AS PARQUET SELECT id, NULL AS nothing FROM item WHERE false;
SELECT * FROM read_parquet('${DIR}/parts');
---- names
id|nothing

FROM item INSERT OVERWRITE DIRECTORY '${DIR}/parts' USING parquet SELECT id WHERE id > 1 INSERT OVERWRITE TABLE again SELECT * WHERE id = 1;
SELECT id FROM read_parquet('${DIR}/parts') UNION ALL SELECT id FROM again;
----
1
2
3

-- Files that no export wrote are never replaced, even those of our own tables.
INSERT OVERWRITE DIRECTORY '${DIR}/new' USING parquet SELECT 1 AS id;
---- error 58P02 item.parquet

CREATE TABLE outside USING parquet LOCATION '${DIR}/outside' AS SELECT 1 AS id;

COPY item TO '${DIR}/outside' (FORMAT parquet);
---- error 58P02

COPY item TO '${DIR}/../item.parquet';
---- error 42501

COPY item TO '${DIR}/../item.txt';
---- error 42501

COPY item FROM '${DIR}/../item.txt';
---- error 42501

COPY item FROM '${DIR}/absent.txt';
---- error 58P01

COPY item TO '${DIR}/unnamed/';
---- error 22023 format

COPY item TO '${DIR}/all' (FORMAT parquet, PARTITION_BY (id, name, kind));
---- error 42P16

COPY item TO '${DIR}/odd.parquet' (HEADER);
---- error 0A000 header

-- A bucket is a file, named as Spark names it. The buckets are those of pmod(hash(id), 4).
CREATE TABLE bucketed USING parquet CLUSTERED BY (id) INTO 4 BUCKETS LOCATION '${DIR}/bucketed' AS SELECT id FROM generate_series(1, 100) AS id;

SELECT count(*) > 0, min(pmod(hash(id), 4)), max(pmod(hash(id), 4)) FROM read_parquet('${DIR}/bucketed/*_00002.parquet');
----
t|2|2

CREATE EXTERNAL TABLE hive_bucketed (id int) CLUSTERED BY (id) INTO 4 BUCKETS STORED AS PARQUET LOCATION '${DIR}/hive';

INSERT INTO hive_bucketed VALUES (1);
---- error 0A000 buckets

-- Text formats. Compressed CSV and folders of it are read as Spark does, to which an empty string is NULL.
TRUNCATE again;
COPY item TO '${DIR}/bare.csv';
COPY item TO '${DIR}/item.csv.gz' (DELIMITER ';');
COPY item TO '${DIR}/item.json';
COPY item TO '${DIR}/by_kind' (FORMAT csv, PARTITION_BY (kind));
COPY again FROM '${DIR}/bare.csv' CSV HEADER;
COPY again FROM '${DIR}/bare.csv';
COPY again FROM '${DIR}/item.csv.gz' (DELIMITER ';', HEADER);
COPY again FROM '${DIR}/item.json';
COPY again FROM '${DIR}/by_kind' (FORMAT csv);
SELECT id, name, kind, count(*) FROM again GROUP BY 1, 2, 3;
----
1|a,"b"|x/y|5
2||z|3
2|NULL|z|2
3|NULL|NULL|5

INSERT OVERWRITE DIRECTORY '${DIR}/hive_text' SELECT id, id, kind FROM item WHERE id > 1;
INSERT OVERWRITE DIRECTORY '${DIR}/commas' ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' SELECT id, kind FROM item WHERE id = 2;
SELECT replace(value, chr(1), '^') FROM read_text('${DIR}/{hive_text,commas}');
----
2^2^z
3^3^\N
2,z

-- A header that was not asked for must name the columns, so that a first row is never lost.
COPY (VALUES (1, 'p', 'q')) TO '${DIR}/headless.csv' (FORMAT csv);

COPY again FROM '${DIR}/headless.csv';
---- error 22P04

COPY again FROM '${DIR}/headless*.csv';
---- error 22P04 header

-- The exports in a folder's subfolders are not its own to replace.
COPY (SELECT 1 AS n) TO '${DIR}/reports/monday/' (FORMAT parquet);

COPY (SELECT 2 AS n) TO '${DIR}/reports' (FORMAT parquet);
---- error 58P02 holds another export

SELECT n FROM read_parquet('${DIR}/reports/monday');
----
1

-- A temporary table never has the only copy of what was loaded.
COPY (SELECT 1 AS n) TO '${DIR}/kept.parquet';
CREATE TEMPORARY TABLE fleeting (n int);
LOAD DATA INPATH '${DIR}/kept.parquet' INTO TABLE fleeting;

SELECT n FROM read_parquet('${DIR}/kept.parquet') JOIN fleeting USING (n);
----
1
