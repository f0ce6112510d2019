-- Nightly load of the web logs; it's run again when a day's file arrives late.
SET hive.exec.dynamic.partition=true;
SET hive.exec.dynamic.partition.mode=nonstrict;
SET hive.exec.parallel=true;
SET mapreduce.job.queuename=etl;
SET mapred.reduce.tasks=8;
SET hivevar:min_ms=100;

CREATE DATABASE IF NOT EXISTS ${hivevar:db} COMMENT 'Web logs; by day';
USE ${db};

CREATE EXTERNAL TABLE IF NOT EXISTS raw_hits (
  user_id BIGINT,
  url     STRING COMMENT 'with its query',
  tags    ARRAY<STRING>,
  ms      INT
)
PARTITIONED BY (dt STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' COLLECTION ITEMS TERMINATED BY '\;'
STORED AS TEXTFILE
LOCATION '${hiveconf:landing}/hits';

MSCK REPAIR TABLE raw_hits;

CREATE TABLE IF NOT EXISTS daily_tags (tag STRING, users BIGINT, slow_share DOUBLE)
PARTITIONED BY (dt STRING, host STRING)
STORED AS ORC
TBLPROPERTIES ("orc.compress"="SNAPPY");

DROP TABLE IF EXISTS tmp_hits;
CREATE TEMPORARY TABLE tmp_hits AS
SELECT user_id, parse_url(url, 'HOST') AS host, tags, ms, dt
FROM raw_hits
WHERE dt = '${hivevar:day}' AND url NOT RLIKE '\\.(css|js)$' AND url <> 'it\'s; not a URL';

INSERT OVERWRITE TABLE daily_tags PARTITION (dt='${day}', host)
SELECT tag, COUNT(DISTINCT user_id), SUM(IF(ms >= ${min_ms}, 1, 0)) / COUNT(*), NVL(host, "unknown")
FROM tmp_hits LATERAL VIEW explode(tags) t AS tag
GROUP BY tag, host
DISTRIBUTE BY host;

ALTER TABLE daily_tags DROP IF EXISTS PARTITION (dt='2020-01-01');
ANALYZE TABLE daily_tags PARTITION (dt, host) COMPUTE STATISTICS;

SELECT `dt`, host, tag, users, slow_share FROM daily_tags ORDER BY 1, 2, 3
