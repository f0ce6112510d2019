"""Has Spark check the tables that Emberhouse wrote, and write the same ones itself. See interchange_test.go."""

import json
import sys
from pathlib import Path

from pyspark.sql import DataFrame, SparkSession

# PySpark has the reader and writer of Avro, but does not know them by their short name.
AVRO = "org.apache.spark.sql.avro.AvroFileFormat"


def printed(rows: DataFrame, where: str) -> list[str]:
    return sorted(row[0] for row in rows.where(where).selectExpr("to_json(struct(*))").collect())


def read(spark: SparkSession, table: dict) -> DataFrame:
    name, clauses = table["Name"], table["Clauses"].replace("USING avro", "USING " + AVRO)
    if table["Source"]:
        return spark.read.format(table["Source"].replace("avro", AVRO)).load(table["Ours"])
    spark.sql(f"CREATE TABLE ours_{name} ({table['Columns']}) {clauses} LOCATION '{table['Ours']}'")
    if "PARTITIONED" in clauses:
        spark.sql(f"MSCK REPAIR TABLE ours_{name}")
    return spark.table(f"ours_{name}")


def check(spark: SparkSession, table: dict) -> str:
    """Returns how the rows that were read differ from those of the table's query."""
    got, want = read(spark, table), spark.sql(table["Query"])
    if table["Source"] and got.dtypes != want.dtypes:
        return f"the columns are {got.dtypes}, and not {want.dtypes}"
    got_rows, want_rows = printed(got, table["Where"]), printed(want, table["Where"])
    return "" if got_rows == want_rows and want_rows else f"the rows are\n{got_rows[:20]}\nand not\n{want_rows[:20]}"


def write(spark: SparkSession, table: dict) -> None:
    clauses = table["Clauses"].replace("USING avro", "USING " + AVRO)
    spark.sql(f"CREATE TABLE theirs_{table['Name']} ({table['Columns']}) {clauses} LOCATION '{table['Theirs']}'")
    spark.sql(f"INSERT INTO theirs_{table['Name']} {table['Query']}")


def move_to(spark: SparkSession, zone: str) -> None:
    spark.conf.set("spark.sql.session.timeZone", zone)
    zones = spark._jvm.java.util.TimeZone
    zones.setDefault(zones.getTimeZone(zone))


def main(tables_file: Path, problems_file: Path) -> None:
    spark = (
        SparkSession.builder.config("spark.sql.shuffle.partitions", 1)
        .config("spark.sql.leafNodeDefaultParallelism", 1)
        .config("spark.sql.codegen.wholeStage", False)  # Compiling takes longer than these few rows do.
        .config("spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict")
        .config("spark.hadoop.javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true")
        .enableHiveSupport()
        .getOrCreate()
    )
    problems = {}
    for table in json.loads(tables_file.read_text()):
        try:
            move_to(spark, table["Zone"] or "UTC")
            write(spark, table)
            problems[table["Name"]] = check(spark, table) if table["Ours"] else ""
        except Exception as error:  # The other tables are still worth checking.
            problems[table["Name"]] = str(error)[:3000]
    problems_file.write_text(json.dumps(problems))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
