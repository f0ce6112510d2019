CREATE TABLE written USING parquet OPTIONS (compression 'zstd') PARTITIONED BY (odd) LOCATION '${DIR}/numbers'
AS SELECT n, n % 2 AS odd FROM generate_series(1, 4) n;

CREATE TABLE again LOCATION '${DIR}/numbers' AS SELECT 1 AS n;
---- error 42710 already has files

-- Columns and partitions are found, and what another table writes shows at once.
CREATE TABLE found LOCATION '${DIR}/numbers'; INSERT INTO written VALUES (5, 7);

SELECT * FROM found WHERE n > 3;
---- names types
n|odd
int4|int4
4|0
5|7

BEGIN; INSERT OVERWRITE found PARTITION (odd = 1) SELECT n * 10 FROM found WHERE odd = 1; SELECT n FROM found WHERE odd = 1;
----
10
30

SELECT n FROM read_parquet('${DIR}/numbers/odd=1');
----
1
3

COMMIT; SELECT n FROM read_parquet('${DIR}/numbers/odd={1,7}/*.parquet');
----
10
30
5

DELETE FROM found;
---- error 0A000 external

TRUNCATE found;
---- error 0A000 external

ALTER TABLE found DROP PARTITION (odd = 7);
---- error 0A000

ALTER TABLE found ADD COLUMN note text; INSERT INTO found VALUES (6, 'new', 0);

DROP TABLE found, written;

SELECT sum(n), max(note) FROM read_parquet('${DIR}/numbers', union_by_name => true);
----
57|new

CREATE TABLE picked (n bigint) PARTITIONED BY (batch text) LOCATION '${DIR}/nothing yet';
ALTER TABLE picked ADD PARTITION (batch = 'first') LOCATION '${DIR}/numbers/odd=7';
SELECT * FROM picked;
----
5|first

ALTER TABLE picked DROP PARTITION (batch = 'first'); SELECT count(*) FROM picked;
----
0

CREATE TEMP VIEW evens USING parquet OPTIONS (path '${DIR}/numbers/odd=0'); CACHE TABLE evens; SELECT sum(n) FROM evens;
----
12

DROP VIEW evens; CLEAR CACHE;

CREATE TABLE outside (n int) LOCATION '${DIR}/..';
---- error 42501

SELECT * FROM read_parquet('${DIR}/missing');
---- error 58P01

SELECT * FROM read_parquet('${DIR}/numbers', guess => true);
---- error 0A000 guess

CREATE TABLE squeezed (n int) USING parquet OPTIONS (compression 'tight');
---- error 22023

COPY (SELECT 1 AS n) TO '${DIR}/single.parquet';

CREATE TABLE single LOCATION '${DIR}/single.parquet';

INSERT INTO single VALUES (2);
---- error 42809 one file

-- Spark writes a char(n) with its padding, which is no part of the value.
COPY (SELECT 'ab   ' AS c, ARRAY['a  '] AS cs UNION ALL SELECT E'ab\t  ', NULL) TO '${DIR}/padded.parquet';
COPY (SELECT * FROM read_parquet('${DIR}/padded.parquet')) TO '${DIR}/padded.orc';
COPY (SELECT * FROM read_parquet('${DIR}/padded.parquet')) TO '${DIR}/padded.avro';
SELECT length(c), cs[1] = 'a' FROM read_parquet('${DIR}/padded.parquet', schema => 'c char(5), cs array<char(3)>') WHERE c = 'ab'
UNION ALL SELECT length(c), cs[1] = 'a' FROM read_orc('${DIR}/padded.orc', schema => 'c char(5), cs array<char(3)>') WHERE c = 'ab'
UNION ALL SELECT length(c), cs[1] = 'a' FROM read_avro('${DIR}/padded.avro', schema => 'c char(5), cs array<char(3)>') WHERE c = 'ab';
----
2|t
2|t
2|t

-- Rows that were written must not vanish with the table's name.
BEGIN;
CREATE TABLE outlet USING parquet LOCATION '${DIR}/outlet' AS SELECT 1 AS n;
DROP TABLE outlet;

COMMIT;
---- error 0A000 dropping or moving it

BEGIN;
CREATE TABLE outlet USING parquet LOCATION '${DIR}/outlet' AS SELECT 1 AS n;
SAVEPOINT written;
ALTER TABLE outlet SET LOCATION '${DIR}/other_outlet';
ROLLBACK TO written;
COMMIT;

DROP TABLE outlet;

SELECT n FROM read_parquet('${DIR}/outlet');
----
1
