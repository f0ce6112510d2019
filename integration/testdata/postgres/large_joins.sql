-- Tables of this size are indexed by several workers at once.
CREATE TABLE facts AS SELECT i, i * 7919 % 50021 AS dense, i * 7919 % 50021 * 1000000007 AS sparse, 'customer number ' || i * 7919 % 50021 AS name,
  CASE WHEN i % 11 > 0 THEN i / 3 END AS rising FROM generate_series(1::bigint, 70000) AS s(i);

SELECT count(*), sum(a.i * b.i) FROM facts a JOIN facts b ON a.dense = b.dense;
----
109958|139620137268080

SELECT count(*), sum(a.i * b.i) FROM facts a JOIN facts b ON a.sparse = b.sparse;
----
109958|139620137268080

SELECT count(*), sum(a.i * b.i), max(b.name) FROM facts a LEFT JOIN facts b ON a.name = b.name AND a.i < b.i;
----
70000|12642176961540|customer number 9999

SELECT count(*), sum(a.i * b.i) FROM facts a JOIN facts b ON a.rising = b.rising;
----
178181|291031193943658

SELECT count(*), sum(a.i * b.i) FROM facts a JOIN facts b ON a.rising = b.rising AND a.i % 2 = b.i % 2;
----
101817|166302139016414

SELECT count(*), sum(a.i * b.dense) FROM facts a JOIN facts b ON a.i = b.i * 7919 % 70001;
----
70000|61268279095151

-- An OR of equalities has an index for each branch, and a pair that meets several counts once.
SELECT count(*), sum(a.i * b.i) FROM facts a JOIN facts b ON a.dense = b.dense OR a.name = b.name OR a.rising = b.rising AND a.i < b.i WHERE a.i <= 300;
----
846|2283996246

SELECT count(*), count(b.i), sum(a.i * b.i) FROM (SELECT * FROM facts WHERE i % 300 = 0) a LEFT JOIN facts b ON b.rising IN (a.i, a.dense, a.rising);
----
1109|1101|1460760981600

SELECT count(*), sum(i) FROM facts a WHERE i % 300 = 0 AND NOT EXISTS (SELECT FROM facts b WHERE b.rising = a.dense OR b.rising = a.i);
----
83|3820500
