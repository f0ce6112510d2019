COPY (SELECT 1 AS n) TO '${DIR}/n.data' (FORMAT json);

SELECT n FROM read_json('${DIR}/n.data') WHERE input_file_name() LIKE '%/n.data';
----
1

SET dialect = spark;

COPY (SELECT 1 AS n) TO '${DIR}/a b.parquet';

COPY (SELECT 2 AS n) TO '${DIR}/c.parquet';

CREATE VIEW both_files AS SELECT n FROM read_parquet('${DIR}/*.parquet');

SELECT n, input_file_name() LIKE 'file:///%', substring_index(input_file_name(), '/', -1) FROM both_files;
----
1|t|a%20b.parquet
2|t|c.parquet

SELECT * FROM both_files JOIN range(5) ON n = id WHERE input_file_name() LIKE '%c.parquet';
----
2|2

SELECT count(*) FROM both_files GROUP BY input_file_name();
----
1
1

SELECT input_file_name(), count(*) FROM both_files;
---- error 42803

SELECT input_file_name() = '' FROM range(1);
----
t

SELECT input_file_name() FROM both_files a, both_files b;
---- error 0A000

SELECT input_file_name() FROM (SELECT max(n) FROM both_files);
---- error 0A000
