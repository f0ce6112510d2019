COPY (SELECT n, n % 2 AS odd FROM generate_series(1, 10) AS n) TO '${DIR}/split' (FORMAT csv, PARTITION_BY (odd), maxRecordsPerFile 2, extension 'txt', compression 'bzip2');

-- Each file has one header line, so five rows make three files.
SELECT odd, count(*) FILTER (WHERE value = 'n'), count(*) FROM read_text('${DIR}/split', pathGlobFilter => '*.txt.bz2') GROUP BY odd ORDER BY odd;
----
0|3|8
1|3|8

COPY (SELECT 1 AS n) TO '${DIR}/one.parquet' (maxRecordsPerFile 2);
---- error 0A000

-- The folders below a base path are partition keys.
SELECT odd, sum(n) FROM read_csv('${DIR}/split/odd=1/*', basePath => '${DIR}/split') GROUP BY odd;
----
1|25

SELECT * FROM read_csv('${DIR}/split/odd=1', basePath => '${DIR}/split/odd=0');
---- error 22023

SELECT count(*) FROM read_csv('${DIR}/split', modifiedAfter => '2001-01-01T00:00:00', modifiedBefore => '2201-01-01T00:00:00+01:00');
----
10

SELECT count(*) FROM read_csv('${DIR}/split', modifiedBefore => '2001-01-01T00:00:00');
---- error 58P01

CREATE TABLE aged (n int) USING parquet OPTIONS (modifiedAfter '2001-01-01T00:00:00');
---- error 0A000

CREATE TABLE careless (n int) USING parquet OPTIONS (ignoreCorruptFiles true);
---- error 0A000

SELECT sum(n) FROM read_csv('${DIR}/split', locale => 'en-GB');
----
55

COPY (VALUES (1, E'two\nlines'), (2, 'a~b')) TO '${DIR}/tilde.csv' (lineSep '~', header false);

SELECT * FROM read_csv('${DIR}/tilde.csv', lineSep => '~');
----
1|two\nlines
2|a~b

SELECT * FROM read_csv('${DIR}/split', locale => 'de-DE');
---- error 0A000

-- The table's option takes the place of the setting.
CREATE TABLE kept (n int, k int) USING parquet OPTIONS (partitionOverwriteMode 'dynamic') PARTITIONED BY (k);
INSERT INTO kept VALUES (1, 1), (2, 2);

INSERT OVERWRITE kept VALUES (20, 2);

SELECT n FROM kept ORDER BY n;
----
1
20

COPY (SELECT '{"a": 1, "b": null, "c": [null], "d": {"e": null, "f": true}}' AS value) TO '${DIR}/nulls.txt';

SELECT * FROM read_json('${DIR}/nulls.txt', dropFieldIfAllNull => true);
----
1|{"f": true}

-- Hive reads Avro's timestamps as milliseconds, so its tables keep no more.
CREATE TABLE for_hive STORED AS AVRO AS SELECT timestamp '2024-01-01 00:00:00.123456' AS seen, ARRAY[timestamp '2024-01-01 00:00:00.0009'] AS more;
CREATE TABLE for_spark USING avro AS SELECT timestamp '2024-01-01 00:00:00.123456' AS seen;

SELECT for_hive.seen, more[1], for_spark.seen FROM for_hive, for_spark;
----
2024-01-01 00:00:00.123|2024-01-01 00:00:00.001|2024-01-01 00:00:00.123456
