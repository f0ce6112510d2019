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
