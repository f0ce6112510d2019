"""Times queries on a local Spark. Reads a job from one JSON file, and writes each query's best milliseconds to another."""

import json
import os
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession

# PySpark has the reader of Avro, but does not know it by its short name.
SOURCES = {".parquet": "parquet", ".orc": "orc", ".avro": "org.apache.spark.sql.avro.AvroFileFormat"}


def milliseconds(spark: SparkSession, text: str) -> float:
    start = time.perf_counter()
    spark.sql(text).collect()
    return (time.perf_counter() - start) * 1000


def main(job_file: Path, result_file: Path) -> None:
    job = json.loads(job_file.read_text())
    spark = (
        SparkSession.builder.config("spark.ui.enabled", "false")
        .config("spark.sql.shuffle.partitions", os.cpu_count() or 1)  # The default of 200 is meant for a cluster.
        .getOrCreate()
    )
    for table, files in job["Tables"].items():
        spark.read.format(SOURCES[Path(files).suffix]).load(files).createOrReplaceTempView(table)
    for statement in job.get("Setup", []):
        spark.sql(statement)
    best = {name: min(milliseconds(spark, text) for _ in range(job["Runs"])) for name, text in job["Queries"].items()}
    result_file.write_text(json.dumps(best))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
