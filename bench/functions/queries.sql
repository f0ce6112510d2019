-- name: integer
SELECT sum(medium * 3 + small / 7 - medium % 11), sum(abs(large - 500000)) FROM facts;
-- name: decimal
SELECT sum(price * 1.07 - small), sum(round(price, 1)) FROM facts;
-- name: math
SELECT sum(sqrt(measure) + ln(measure + 1) + sin(measure)), sum(floor(measure)) FROM facts;
-- name: bits
SELECT sum((medium & 255) | (small << 3)), bit_or(large) FROM facts;
-- name: conditional
SELECT sum(CASE WHEN small < 30 THEN medium WHEN small < 60 THEN coalesce(sparse, 1) ELSE greatest(small, nullif(medium, 7)) END) FROM facts;
-- name: in-list
SELECT count(*) FROM facts WHERE medium IN (3, 17, 256, 999, 4021, 8111, 12007, 19999, 25000, 31337, 40404, 50005, 61616, 77777, 80808, 99998);
-- name: cast
SELECT sum(CAST(digits AS int)), max(CAST(large AS text)), max(CAST(day AS text)) FROM facts;
-- name: text
SELECT sum(length(upper(url))), max(substring(url, 9, 7)), sum(strpos(url, 'page')) FROM facts;
-- name: text-building
SELECT max(replace(url, 'page', 'p') || kind), max(lpad(digits, 9, '0')), max(split_part(url, '/', 5)) FROM facts;
-- name: like
SELECT count(*) FROM facts WHERE url LIKE '%host12%99' OR url ILIKE '%PAGE/777%';
-- name: regex-match
SELECT count(*) FROM facts WHERE url ~ 'host[0-9]7\.example/page/[0-9]*5$';
-- duckdb
SELECT count(*) FROM facts WHERE regexp_matches(url, 'host[0-9]7\.example/page/[0-9]*5$');
-- name: regex-replace
SELECT max(regexp_replace(url, '^https://([^/]+)/.*$', '\1')) FROM facts;
-- name: hash
SELECT max(md5(url)) FROM facts;
-- name: date-parts
SELECT sum(extract(year FROM day) + extract(dow FROM day) + extract(hour FROM moment)) FROM facts;
-- name: date-arithmetic
SELECT max(date_trunc('month', moment)), max(moment + INTERVAL '1 month'), sum(day - DATE '2015-01-01') FROM facts;
-- name: date-format
SELECT max(to_char(moment, 'YYYY-MM-DD HH24:MI')) FROM facts;
-- duckdb
SELECT max(strftime(moment, '%Y-%m-%d %H:%M')) FROM facts;
-- name: json
SELECT max(CAST(document AS json) ->> 'tag') FROM facts;
-- name: array
SELECT sum(items[2]), sum(array_length(items, 1)), count(*) FILTER (WHERE array_contains(items, 7)) FROM facts;
-- name: generator
SELECT sum(item) FROM (SELECT unnest(items) AS item FROM facts) t;
-- name: moments
SELECT small, stddev_samp(measure), corr(measure, measure * measure) FROM facts GROUP BY small ORDER BY small;
-- name: percentile
SELECT small, percentile_cont(0.9) WITHIN GROUP (ORDER BY measure) FROM facts GROUP BY small ORDER BY small;
-- name: collect
SELECT sum(length(kinds)) FROM (SELECT string_agg(kind, ',') AS kinds FROM facts GROUP BY medium) t;
-- name: distinct
SELECT count(*) FROM (SELECT DISTINCT medium, kind FROM facts) t;
-- name: count-distinct
SELECT kind, count(DISTINCT medium), count(DISTINCT day), sum(price) FROM facts GROUP BY kind ORDER BY kind;
-- name: grouping-sets
SELECT count(*), sum(total) FROM (SELECT sum(price) AS total FROM facts GROUP BY CUBE (kind, small, day)) t;
-- name: window-rank
SELECT sum(place) FROM (SELECT rank() OVER (PARTITION BY small ORDER BY medium) AS place FROM facts) t;
-- name: window-top
SELECT sum(price) FROM (SELECT price, row_number() OVER (PARTITION BY medium ORDER BY price DESC) AS place FROM facts) t WHERE place <= 3;
-- name: window-lag
SELECT sum(abs(step)) FROM (SELECT medium - lag(medium) OVER (PARTITION BY kind ORDER BY id) AS step FROM facts) t;
-- name: window-sliding
SELECT sum(peak), sum(total) FROM (
  SELECT max(medium) OVER recent AS peak, sum(small) OVER recent AS total FROM facts
  WINDOW recent AS (ORDER BY id ROWS BETWEEN 5000 PRECEDING AND CURRENT ROW)) t;
-- name: window-distinct
SELECT sum(seen) FROM (
  SELECT count(DISTINCT medium) OVER (PARTITION BY kind ORDER BY id ROWS BETWEEN 5000 PRECEDING AND CURRENT ROW) AS seen FROM facts) t;
-- name: sort
SELECT id FROM facts ORDER BY url, id LIMIT 5 OFFSET 900000;
-- name: set-operation
SELECT count(*) FROM (SELECT medium, small FROM facts WHERE sparse < 500 EXCEPT SELECT medium, small FROM facts WHERE sparse >= 500) t;
-- name: correlated
SELECT count(*) FROM facts f WHERE price > (SELECT max(price) - 500 FROM facts g WHERE g.medium = f.medium);
-- name: not-in
SELECT count(*) FROM facts WHERE medium NOT IN (SELECT low FROM bands);
-- name: range-join
SELECT count(*), sum(band) FROM facts JOIN bands ON medium >= low AND medium < high;
