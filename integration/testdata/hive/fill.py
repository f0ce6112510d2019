"""Fills a Hive metastore through Spark, and writes what Spark then reads from it.

Usage: spark-submit fill.py thrift://HOST:PORT FOLDER. The tables' files and answers.json go in FOLDER.
"""

import json
import pathlib
import sys

from pyspark.sql import SparkSession

address, folder = sys.argv[1], pathlib.Path(sys.argv[2])
spark = (
    SparkSession.builder.config("spark.hadoop.hive.metastore.uris", address)
    .config("spark.sql.warehouse.dir", str(folder / "warehouse"))
    .config("spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict")
    .config("spark.sql.shuffle.partitions", 1)
    .config("spark.default.parallelism", 1)
    .enableHiveSupport()
    .getOrCreate()
)

KINDS = """SELECT 1 AS id, true AS flag, 1.5D AS ratio, 12.34BD AS price, CAST('Ab' AS varchar(5)) AS code, DATE'2024-02-29' AS day,
    TIMESTAMP'2024-03-10 02:30:00.123456' AS at, array(1, NULL) AS list, map('k', 2L) AS pairs, named_struct('Inner', 'x') AS record
    UNION ALL SELECT 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL"""

STATEMENTS = f"""
CREATE DATABASE sales COMMENT 'What was sold';
CREATE DATABASE other;
CREATE EXTERNAL TABLE sales.orders (id int COMMENT 'The key', item string) PARTITIONED BY (day string, region int)
    STORED AS PARQUET LOCATION '{folder}/orders';
INSERT INTO sales.orders VALUES (1, 'tea', '2024-01-01', 1), (2, 'jam', '2024-01-01', 2), (3, 'rye', '2024-01-02', 10),
    (4, 'oil', 'a/b:c=d%', 1), (5, 'nut', NULL, NULL), (6, 'dropped', '2023-12-31', 1), (7, 'fig', 'it\\'s', -3);
ALTER TABLE sales.orders DROP PARTITION (day = '2023-12-31', region = 1);
ALTER TABLE sales.orders ADD PARTITION (day = '2024-01-03', region = 1) LOCATION '{folder}/else where';
ALTER TABLE sales.orders ADD PARTITION (day = '2024-01-04', region = 1);
INSERT INTO sales.orders PARTITION (day = '2024-01-03', region = 1) VALUES (8, 'egg');
CREATE TABLE sales.hive_text ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' COLLECTION ITEMS TERMINATED BY ','
    MAP KEYS TERMINATED BY ':' NULL DEFINED AS 'none' AS {KINDS};
CREATE TABLE sales.hive_parquet STORED AS PARQUET AS {KINDS};
CREATE TABLE sales.hive_orc STORED AS ORC AS {KINDS};
CREATE TABLE sales.hive_avro STORED AS AVRO AS SELECT 1 AS id, 'a' AS name;
CREATE TABLE sales.hive_sequence STORED AS SEQUENCEFILE AS SELECT 1 AS id, 'a' AS name;
CREATE TABLE sales.spark_parquet USING parquet AS SELECT *, TIMESTAMP_NTZ'2024-03-10 02:30:00' AS WallClock FROM ({KINDS});
CREATE TABLE sales.spark_csv USING csv OPTIONS (sep ';', header 'true') AS SELECT 1 AS id, 'a;b' AS Name;
CREATE TABLE sales.spark_json USING json PARTITIONED BY (Day) AS SELECT id, DATE'2024-01-01' + CAST(id AS int) AS Day FROM range(3);
CREATE TABLE sales.spark_buckets USING parquet CLUSTERED BY (id) INTO 2 BUCKETS AS SELECT id FROM range(4);
CREATE TABLE other.items STORED AS TEXTFILE AS SELECT 'tea' AS item, 7 AS cost;
CREATE TABLE plain STORED AS TEXTFILE AS SELECT 1 AS id;
CREATE TABLE sales.mixed (id int) PARTITIONED BY (day string) STORED AS TEXTFILE;
INSERT INTO sales.mixed VALUES (1, 'a'), (2, 'b');
ALTER TABLE sales.mixed PARTITION (day = 'b') SET SERDEPROPERTIES ('field.delim' = ',');
USE sales;
CREATE VIEW costs (order_id, half) AS SELECT id, cost / 2 AS h FROM orders JOIN spark_catalog.other.items USING (item);
CREATE VIEW a_total AS SELECT sum(half) AS total FROM costs;
CREATE VIEW other.everything AS SELECT * FROM other.items JOIN default.plain;
ALTER TABLE other.items ADD COLUMNS (later string)
"""
for statement in STATEMENTS.split(";\n"):
    spark.sql(statement)

jvm = spark.sparkContext._jvm
api = jvm.org.apache.hadoop.hive.metastore.api
settings = jvm.org.apache.hadoop.hive.conf.HiveConf()
settings.set("hive.metastore.uris", address)
client = jvm.org.apache.hadoop.hive.metastore.HiveMetaStoreClient(settings)


def create_as_hive(name, columns, text=None, view=None, serde=None, input_format=None, **properties):
    """Makes a table or a view as another engine would, with nothing of Spark's in it."""
    table = client.getTable("default", "plain")
    table.setDbName("other")
    table.setTableName(name)
    table.setTableType("VIRTUAL_VIEW" if view else "EXTERNAL_TABLE")
    table.setViewExpandedText(view)
    table.setParameters(properties if view else {"EXTERNAL": "TRUE", **properties})
    storage = table.getSd()
    storage.setCols([api.FieldSchema(column, kind, None) for column, kind in columns.items()])
    storage.setLocation(None if view else f"file:{folder}/{name}")
    storage.setInputFormat(input_format or storage.getInputFormat())
    storage.getSerdeInfo().setSerializationLib(serde or storage.getSerdeInfo().getSerializationLib())
    if "transactional" in properties:
        table.setTableType("MANAGED_TABLE")
        table.setParameters(properties)
        storage.setOutputFormat("org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat")
        storage.setBucketCols(["id"])
        storage.setNumBuckets(2)
    client.createTable(table)
    for path, lines in (text or {}).items():
        (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / name / path).write_text(lines)


ID = {"id": "int"}
create_as_hive("events", {"id": "int", "at": "timestamp"}, **{"skip.header.line.count": "1"},
               text={"HIVE_UNION_SUBDIR_1/000000_0": "header\n1\x012024-03-10 02:30:00\n"})
create_as_hive("late_events", {"id": "int"}, view="SELECT `events`.`id` FROM `other`.`events` WHERE year(`events`.`at`) > 2000")
create_as_hive("acid", ID, transactional="true", serde="org.apache.hadoop.hive.ql.io.orc.OrcSerde",
               input_format="org.apache.hadoop.hive.ql.io.orc.OrcInputFormat")
create_as_hive("delta", ID, **{"spark.sql.sources.provider": "delta"})
create_as_hive("iceberg", ID, table_type="ICEBERG")
create_as_hive("hudi", ID, serde="org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe",
               input_format="org.apache.hudi.hadoop.HoodieParquetInputFormat")
create_as_hive("unknown_serde", ID, serde="com.example.NotQuiteParquetSerDe")
create_as_hive("hbase", ID, storage_handler="org.apache.hadoop.hive.hbase.HBaseStorageHandler")
create_as_hive("unions", {"id": "uniontype<int,string>"})
create_as_hive("hidden_delta", ID, text={"_delta_log/0.json": "{}", "data": "1\n"})
create_as_hive("over_acid", ID, view="SELECT `acid`.`id` FROM `other`.`acid`")

READ = """sales.orders sales.hive_text sales.hive_parquet sales.hive_orc sales.hive_avro sales.hive_sequence sales.spark_parquet
    sales.spark_csv sales.spark_json sales.spark_buckets other.items default.plain sales.costs sales.a_total other.everything"""
answers = {}
for name in READ.split():
    rows = spark.table(name)
    cells = rows.select([rows[column].cast("string") for column in rows.columns]).collect()
    answers[name] = {"columns": rows.columns, "rows": sorted("|".join("NULL" if c is None else c for c in row) for row in cells)}
(folder / "answers.json").write_text(json.dumps(answers))
