-- REPLACE COLUMNS, and the changes to fields that are refused. TestChangedFields has the rest, in every format.
CREATE TABLE t (id int PRIMARY KEY, note text DEFAULT 'none', gone int CHECK (gone > 0), s struct<a: int, l: array<struct<x: int>>>) PARTITIONED BY (day int);
INSERT INTO t VALUES (1, 'first', 7, named_struct('a', 2, 'l', NULL), 10);

ALTER TABLE t ADD COLUMN s.A int;
---- error 42701 field "a" of s already exists

ALTER TABLE t ADD COLUMN s."A" int;
---- error 42701 field "A" of s already exists

ALTER TABLE t ADD COLUMN IF NOT EXISTS s.a int;
ALTER TABLE t DROP COLUMN IF EXISTS s.nope;

ALTER TABLE t DROP COLUMN s.nope;
---- error 42703 field "nope" of s does not exist

ALTER TABLE t ADD COLUMN id.b int;
---- error 42804 id is of type integer, which has no fields

ALTER TABLE t ADD COLUMN s.l.y int;
---- error 42804 which has no fields

ALTER TABLE t DROP COLUMN s.l.element.x;
---- error 42P16 the only field

ALTER TABLE t ADD COLUMN s.b int NOT NULL;
---- error 0A000 constraint on a field

ALTER TABLE t RENAME COLUMN s.a TO l;
---- error 42701

CREATE VIEW v AS SELECT (s).a, gone FROM t;

ALTER TABLE t DROP COLUMN s.a;
---- error 0A000 used by a view

ALTER TABLE t REPLACE COLUMNS (id int, note text);
---- error 2BP01

DROP VIEW v;

ALTER TABLE t REPLACE COLUMNS (id int, remark text);
---- error 0A000 puts "remark" in the place of "note"

ALTER TABLE t REPLACE COLUMNS (id int, day int);
---- error 42701 partition column

ALTER TABLE t REPLACE COLUMNS (gone int, note text, id int, s struct<a: int>, id int);
---- error 42701

ALTER TABLE t REPLACE COLUMNS (id int NOT NULL);
---- error 0A000

BEGIN;
ALTER TABLE t REPLACE COLUMNS (id int);
ROLLBACK;

SELECT note, gone FROM t;
----
first|7

-- What stays keeps its default and its key.
ALTER TABLE t REPLACE COLUMNS (note text, id bigint);
ALTER TABLE t REPLACE COLUMNS (note text, id bigint, gone int);
INSERT INTO t (id, gone, day) VALUES (2, -1, 10);
SELECT * FROM t;
----
first|1|NULL|10
none|2|-1|10

INSERT INTO t (id, day) VALUES (2, 11);
---- error 23505

CREATE TABLE d (s struct<a: int, b: int> DEFAULT named_struct('a', 1, 'b', 2));

ALTER TABLE d ALTER COLUMN s.b FIRST;
---- error 42P16 default

-- Text has no names, so there a new name in an old one's place renames it, as in Hive.
CREATE TABLE lines (a int, b string, s struct<x: int, y: int>) STORED AS TEXTFILE LOCATION '${DIR}/lines';
INSERT INTO lines VALUES (1, 'one', named_struct('x', 2, 'y', 3));
ALTER TABLE lines REPLACE COLUMNS (n bigint, b string, s struct<x: int, y: int>, extra int);
ALTER TABLE lines CHANGE b word string;
ALTER TABLE lines RENAME COLUMN s.x TO z;
ALTER TABLE lines ADD COLUMN s.w int;
SELECT n, word, s, extra FROM lines;
----
1|one|{"z": 2, "y": 3, "w": null}|NULL

ALTER TABLE lines REPLACE COLUMNS (word string, n bigint);
---- error 0A000 external table

ALTER TABLE lines DROP COLUMN s.z;
---- error 0A000 external table

ALTER TABLE lines CHANGE s s struct<y: int, z: int, w: int>;
---- error 0A000 external table

-- Files with names are matched by them.
CREATE TABLE named (a int, b int, s struct<x: int, y: int>) USING parquet LOCATION '${DIR}/named';
INSERT INTO named VALUES (1, 2, named_struct('x', 3, 'y', 4));
ALTER TABLE named REPLACE COLUMNS (s struct<x: int, y: int>, b bigint);
ALTER TABLE named DROP COLUMN s.x;
ALTER TABLE named ADD COLUMN s.z int FIRST;
SELECT * FROM named;
----
{"z": null, "y": 4}|2

ALTER TABLE named RENAME COLUMN s.y TO x;
---- error 0A000 external table

-- Files that are read by position would show the next column's values.
COPY (SELECT 1 AS _col0, 2 AS _col1) TO '${DIR}/hive/' (FORMAT orc);
CREATE TABLE old_hive (a int, b int) STORED AS ORC LOCATION '${DIR}/hive';

ALTER TABLE old_hive DROP COLUMN a;
---- error 0A000 external table

ALTER TABLE old_hive ADD COLUMN c int FIRST;
---- error 0A000 external table

ALTER TABLE old_hive REPLACE COLUMNS (b int, a int);
---- error 0A000 external table

CREATE TABLE counted (a int, b int) USING avro OPTIONS (positionalFieldMatching 'true');
INSERT INTO counted VALUES (1, 2);
ALTER TABLE counted ALTER COLUMN b FIRST;
SELECT a, b FROM counted;
----
1|2

CREATE TABLE empty (a int, b int) STORED AS ORC LOCATION '${DIR}/none';
ALTER TABLE empty DROP COLUMN a;

-- A Spark view does not hold its table's columns still, and must not show one field's values as another's.
SET dialect = spark;
CREATE TABLE under (s array<struct<a: int, b: int>>);
INSERT INTO under VALUES (array(named_struct('a', 1, 'b', 2)));
CREATE VIEW above AS SELECT s FROM under;
CREATE MATERIALIZED VIEW stored AS SELECT s FROM under;
CREATE STREAMING TABLE following TRIGGER AVAILABLE NOW AS SELECT s FROM STREAM under;
ALTER TABLE under ALTER COLUMN s.element.b FIRST;

SELECT * FROM above;
---- error 42P17 no longer has the fields

REFRESH MATERIALIZED VIEW stored;
---- error 42P17 no longer gives the columns

REFRESH STREAMING TABLE following;
---- error 42P17 no longer gives the columns

ALTER TABLE under ALTER COLUMN s.element.a FIRST;
SELECT s[0].a FROM above;
----
1
