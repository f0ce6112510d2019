CREATE TABLE calls AS SELECT i, i % 4 AS site, 'host number ' || i * 31 % 5003 AS host,
  CASE WHEN i % 11 > 0 AND i % 4 < 3 THEN (i * i % 97 * (i % 4 + 1))::int END AS took, (i * 7919 % 60013 - 30000)::smallint AS drift,
  timestamp '1969-12-30' + i * interval '7.000003 seconds' AS moment FROM generate_series(1::bigint, 60000) AS s(i);

-- Values that repeat are counted, and these read the counts. Site 3 has only NULLs.
SELECT site, mode() WITHIN GROUP (ORDER BY took), mode() WITHIN GROUP (ORDER BY took DESC), percentile_cont(0.37) WITHIN GROUP (ORDER BY took),
  percentile_disc(ARRAY[0, 0.5, NULL, 1]) WITHIN GROUP (ORDER BY took DESC), count(*), count(took), sum(drift) FROM calls GROUP BY site;
----
0|2|96|33|{96,48,NULL,0}|15000|13637|-19235
1|2|190|66|{192,96,NULL,0}|15000|13637|162998
2|24|279|99|{288,144,NULL,0}|15000|13636|122258
3|NULL|NULL|NULL|NULL|15000|0|81518

SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY took), mode() WITHIN GROUP (ORDER BY took), count(*) FROM calls WHERE i % 7 <> i % 7 + 1 AND i + site <> i + site * 1;
----
NULL|NULL|0

SELECT mode() WITHIN GROUP (ORDER BY site::text), percentile_disc(0.5) WITHIN GROUP (ORDER BY site) FROM calls WHERE i > 2;
----
0|1

-- Values that do not repeat are selected from, whatever their width.
SELECT site, percentile_disc(0.9) WITHIN GROUP (ORDER BY drift), percentile_disc(0.1) WITHIN GROUP (ORDER BY moment DESC),
  percentile_disc(ARRAY[0.2, 0.7]) WITHIN GROUP (ORDER BY moment::date), percentile_disc(0.3) WITHIN GROUP (ORDER BY (drift * 0.01)::numeric(6, 2)),
  percentile_disc(0.6) WITHIN GROUP (ORDER BY drift > 0) FROM calls GROUP BY site;
----
0|23998|1970-01-03 09:00:28.162012|{1969-12-30,1970-01-02}|-120.05|t
1|24010|1970-01-03 09:00:07.162003|{1969-12-30,1970-01-02}|-119.90|t
2|24022|1970-01-03 09:00:14.162006|{1969-12-30,1970-01-02}|-120.03|t
3|24014|1970-01-03 09:00:21.162009|{1969-12-30,1970-01-02}|-119.97|t

SELECT percentile_disc(ARRAY[0, 0.3, 0.34, 0.9]) WITHIN GROUP (ORDER BY CASE i % 3 WHEN 0 THEN -9223372036854775807 - 1 WHEN 1 THEN 9223372036854775807 ELSE i END) FROM calls;
----
{-9223372036854775808,-9223372036854775808,1199,9223372036854775807}

-- The digits that all values share cost no precision.
SELECT round(var_samp(1e9::float8 + drift / 8.0::float8)::numeric, 3), round(corr(took, i)::numeric, 9), round(regr_slope(drift, 1e9::float8 + i)::numeric, 9),
  round(var_pop(0.1::float8)::numeric, 18) = 0, stddev_pop(CASE WHEN i = 777 THEN 'Infinity'::float8 ELSE i END) FROM calls;
----
4689612.854|-0.000109190|0.000058248|t|NaN

SELECT site, round(var_pop(4294967295 - i), 6), round(stddev_samp(took), 6) FROM calls GROUP BY site;
----
3|299999998.666667|NULL
0|299999998.666667|30.337677
2|299999998.666667|90.992651
1|299999998.666667|60.649024

-- Quotients have more than 64 bits, and are rounded back into them.
SELECT sum(floor(extract(epoch FROM moment) / 300)), sum(ceil(extract(epoch FROM moment) / 300)), sum(round(extract(epoch FROM moment) / 7, 2)),
  sum(trunc(drift / 8.0)), sum(round(drift / 2.0)), sum(floor(i * 1000000000000000.0 / 7)), sum((drift / 8.0)::numeric(10, 2)) FROM calls;
----
7410800|7470800|318887933.35|43438|173772|257147142857142857117142|43442.40

-- The keys are in a dictionary that is larger than a batch.
SELECT count(*), sum(total) FROM (SELECT i, sum(took) OVER (PARTITION BY nullif(host, 'host number 7')) AS total FROM calls) AS totals WHERE i % 3 = 0;
----
20000|15700060

SELECT count(*), sum(n) FROM calls JOIN (SELECT 'host number ' || n * 3 AS host, n FROM generate_series(1, 3000) AS s(n)) AS known USING (host);
----
19992|16665618
