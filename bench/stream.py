"""Times a windowed aggregate in Spark Structured Streaming. Takes a folder of readings and a number of runs, and writes stream.json."""

import json
import os
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession, functions


def seconds(spark: SparkSession, folder: str, name: str) -> float:
    source = spark.readStream.schema("at timestamp, sensor int, reading bigint").option("maxFilesPerTrigger", 2).parquet(folder)
    groups = source.withWatermark("at", "10 minutes").groupBy(functions.window("at", "1 minute"), "sensor")
    totals = groups.agg(functions.count("*").alias("n"), functions.sum("reading").alias("total"), functions.max("reading").alias("peak"))
    writer = totals.writeStream.outputMode("update").format("memory").queryName(name).option("checkpointLocation", name)
    start = time.perf_counter()
    writer.trigger(availableNow=True).start().awaitTermination()
    return time.perf_counter() - start


def main(folder: str, runs: str) -> None:
    builder = SparkSession.builder.config("spark.sql.shuffle.partitions", len(os.sched_getaffinity(0)))
    spark = builder.config("spark.sql.streaming.noDataMicroBatches.enabled", "false").getOrCreate()
    best = min(seconds(spark, folder, f"run{run}") for run in range(int(runs)))
    # The sink has every version of a group, and its values only grow.
    latest = "SELECT max(n) AS n, max(total) AS total, max(peak) AS peak FROM run0 GROUP BY window, sensor"
    digest = spark.sql(f"SELECT concat_ws(' ', count(*), sum(n), sum(total * n), sum(peak)) FROM ({latest})").collect()[0][0]
    Path("stream.json").write_text(json.dumps({"Seconds": best, "Digest": digest}))


if __name__ == "__main__":
    main(*sys.argv[1:])
