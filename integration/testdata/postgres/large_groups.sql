CREATE TABLE visits AS SELECT i, CASE WHEN i % 13 > 0 THEN i * 7919 % 20011 END AS visitor, i % 7 AS site FROM generate_series(1::bigint, 60000) AS s(i);

-- DISTINCT stops reading once a limit has its rows, which must still all differ.
SELECT count(*), count(DISTINCT coalesce(visitor, -1)) FROM (SELECT DISTINCT visitor FROM visits LIMIT 5000 OFFSET 3000) AS some_visitors;
----
5000|5000

SELECT count(*), sum(site) FROM (SELECT DISTINCT site FROM visits LIMIT 100) AS all_sites;
----
7|21

SELECT count(*) FROM (SELECT DISTINCT visitor % 50 FROM (SELECT DISTINCT visitor FROM visits LIMIT 20000) AS many LIMIT 10) AS few;
----
10

-- With calls, every row counts.
SELECT count(*), min(n) > 8000 FROM (SELECT site, count(*) AS n FROM visits GROUP BY site LIMIT 2) AS two;
----
2|t

SELECT site, count(DISTINCT visitor) FILTER (WHERE i % 3 = 0), sum(DISTINCT 100 / (i % 5)) FILTER (WHERE i % 5 > 0), count(*) FROM visits GROUP BY site;
----
0|2638|208|8571
1|2637|208|8572
2|2637|208|8572
3|2639|208|8572
4|2637|208|8571
5|2637|208|8571
6|2637|208|8571

SELECT min(i), max(i), min(-visitor), max(visitor), sum(i / 7), sum((i - 30000) % 11), sum(-i / 1000) FROM visits;
----
1|60000|-20010|20010|257121429|3|-1770060
