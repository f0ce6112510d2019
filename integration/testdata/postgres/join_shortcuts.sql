-- Joins and tests of membership that need not try every pair of rows.
CREATE TABLE posts AS SELECT i AS id, CASE WHEN i % 13 > 0 THEN ARRAY[i % 70, i * 7 % 90, CASE WHEN i % 5 > 0 THEN i % 70 END] END AS tags,
  CASE WHEN i % 17 > 0 THEN i * 31 % 1009 END AS score, i % 9 AS topic, 'post ' || i * 7919 % 1013 AS title FROM generate_series(1, 1500) AS s(i);
INSERT INTO posts VALUES (0, '{}', 5, 9, 'empty');
CREATE TABLE tags AS SELECT i AS id, nullif(i % 100, 3) AS tag, (i % 100)::bigint AS wide, i * 9 AS weight, i % 50 || '%' AS ending FROM generate_series(1, 120) AS s(i);

-- An array's distinct elements are keys, on either side.
SELECT count(*), sum(p.id * t.id), count(p.id), count(t.id) FROM posts p JOIN tags t ON t.tag = ANY (p.tags);
----
3359|138014252|3359|3359

SELECT count(*), sum(p.id * t.id), count(p.id), count(t.id) FROM posts p JOIN tags t ON t.wide = ANY (p.tags) AND p.score > t.weight WHERE coalesce(p.id, 0) < 30;
----
39|19943|39|39

SELECT count(*), sum(p.id * t.id), count(p.id), count(t.id) FROM posts p LEFT JOIN tags t ON t.tag = ANY (p.tags);
----
3475|138014252|3475|3359

SELECT count(*), sum(p.id * t.id), count(p.id), count(t.id) FROM posts p LEFT JOIN tags t ON t.wide = ANY (p.tags) AND p.score > t.weight WHERE coalesce(p.id, 0) < 30;
----
43|19943|43|39

SELECT count(*), sum(p.id * t.id), count(p.id), count(t.id) FROM posts p RIGHT JOIN tags t ON t.tag = ANY (p.tags);
----
3371|138014252|3359|3371

SELECT count(*), sum(p.id * t.id), count(p.id), count(t.id) FROM posts p RIGHT JOIN tags t ON t.wide = ANY (p.tags) AND p.score > t.weight WHERE coalesce(p.id, 0) < 30;
----
60|19943|39|60

SELECT count(*), sum(a.id * b.id) FROM posts a JOIN posts b ON a.id + 1 = ANY (b.tags) AND a.score < b.score;
----
1255|31875920

SELECT count(*), sum(a.id * b.id) FROM posts a LEFT JOIN posts b ON b.id = ANY (a.tags);
----
2854|81307595

SELECT count(*), sum(p.id * t.id) FROM posts p JOIN tags t ON t.id::text = ANY (string_to_array(p.title, ' '));
----
178|8201558

SELECT count(*), sum(id) FROM posts p WHERE EXISTS (SELECT FROM tags t WHERE t.tag = ANY (p.tags) AND t.id % 4 = 0);
----
527|396012

SELECT count(*), sum(id) FROM posts p WHERE id < 40 AND EXISTS (SELECT FROM posts o WHERE o.id % 7 * 5 = ANY (p.tags));
----
6|105

SELECT count(*), sum(id) FROM posts p WHERE id < 90 AND NOT EXISTS (SELECT FROM posts o WHERE o.id % 7 * 5 = ANY (p.tags));
----
78|3495

SELECT count(*), sum(id) FROM tags t WHERE NOT EXISTS (SELECT FROM posts p WHERE t.tag = ANY (p.tags));
----
12|1051

SELECT score IN (SELECT weight FROM tags t WHERE t.id = ANY (p.tags) OR false) AS found, count(*) FROM posts p GROUP BY 1;
----
f|1418
t|1
NULL|82

-- A few rows are each tried against many, and the pairs come in the order of the many.
SELECT count(*), sum(p.id * t.id) FROM posts p JOIN tags t ON p.title LIKE 'post ' || t.ending;
----
6037|256987435

SELECT count(*), sum(p.id * t.id), count(t.id) FROM posts p LEFT JOIN tags t ON p.title LIKE '%' || t.tag || '7' AND p.score % 3 <> t.id % 3;
----
1620|11581465|250

SELECT count(*), sum(id) FROM posts p WHERE NOT EXISTS (SELECT FROM tags t WHERE p.title LIKE '%' || t.tag || '7');
----
1354|1013898

SELECT count(*), sum(id) FROM tags t WHERE EXISTS (SELECT FROM posts p WHERE p.score + t.id = 50 + p.topic * t.id);
----
120|7260

-- One row is tried against many.
SELECT count(*), sum(a.id * b.id) FROM posts a JOIN posts b ON abs(a.score - b.score) < 3;
----
9899|5555097196

SELECT count(*), sum(a.id * b.id), count(b.id) FROM posts a LEFT JOIN posts b ON a.id < b.id AND strpos(b.title, a.title) > 0;
----
3439|1344367739|2525

SELECT count(*), sum(a.id * b.id), count(a.id) FROM posts a FULL JOIN posts b ON a.id % 2 = b.id % 2 AND a.score + b.score = 1900;
----
2885|90763016|1501

-- A branch of an OR may compute its key.
SELECT count(*), sum(p.id * t.id) FROM posts p JOIN tags t ON p.id = t.tag OR p.score = t.weight + 1;
----
284|7309308

-- Only the least or the greatest value can decide an inequality, and a NULL can leave it unknown.
SELECT weight < ANY (SELECT score FROM posts WHERE score > 98) AS plain, weight < ANY (SELECT score FROM posts) AS with_null,
  tag < ANY (SELECT 9 FROM posts) AS constant, tag < ANY (SELECT score FROM posts WHERE id < 0) AS empty, count(*) FROM tags GROUP BY 1, 2, 3, 4;
----
f|NULL|f|f|9
t|t|f|f|94
t|t|t|f|15
t|t|NULL|f|2

SELECT weight <= ANY (SELECT score FROM posts WHERE score > 98) AS plain, weight <= ANY (SELECT score FROM posts) AS with_null,
  tag <= ANY (SELECT 9 FROM posts) AS constant, tag <= ANY (SELECT score FROM posts WHERE id < 0) AS empty, count(*) FROM tags GROUP BY 1, 2, 3, 4;
----
f|NULL|f|f|8
t|t|f|f|93
t|t|t|f|17
t|t|NULL|f|2

SELECT weight > ANY (SELECT score FROM posts WHERE score > 98) AS plain, weight > ANY (SELECT score FROM posts) AS with_null,
  tag > ANY (SELECT 9 FROM posts) AS constant, tag > ANY (SELECT score FROM posts WHERE id < 0) AS empty, count(*) FROM tags GROUP BY 1, 2, 3, 4;
----
f|t|f|f|8
f|t|t|f|2
f|t|NULL|f|1
t|t|f|f|9
t|t|t|f|99
t|t|NULL|f|1

SELECT weight >= ANY (SELECT score FROM posts WHERE score > 98) AS plain, weight >= ANY (SELECT score FROM posts) AS with_null,
  tag >= ANY (SELECT 9 FROM posts) AS constant, tag >= ANY (SELECT score FROM posts WHERE id < 0) AS empty, count(*) FROM tags GROUP BY 1, 2, 3, 4;
----
f|t|f|f|7
f|t|t|f|2
f|t|NULL|f|1
t|t|f|f|8
t|t|t|f|101
t|t|NULL|f|1

SELECT weight <> ANY (SELECT score FROM posts WHERE score > 98) AS plain, weight <> ANY (SELECT score FROM posts) AS with_null,
  tag <> ANY (SELECT 9 FROM posts) AS constant, tag <> ANY (SELECT score FROM posts WHERE id < 0) AS empty, count(*) FROM tags GROUP BY 1, 2, 3, 4;
----
t|t|f|f|2
t|t|t|f|116
t|t|NULL|f|2

SELECT count(*), sum(id) FROM posts p WHERE title >= ALL (SELECT title FROM posts o WHERE o.topic = p.topic);
----
10|8406

SELECT score > ALL (SELECT nullif(score - 30, -29) FROM posts o WHERE o.topic = p.topic AND score > 0) AS is_above, count(*) FROM posts p GROUP BY 1;
----
f|1366
t|42
NULL|93

SELECT count(*), sum(id) FROM posts p WHERE NOT EXISTS (SELECT FROM posts o WHERE o.topic = p.topic AND o.score > p.score);
----
98|72332

SELECT count(*), sum(id) FROM posts p WHERE EXISTS (SELECT FROM posts o WHERE o.topic = p.topic AND o.id % 3 <> p.id % 2);
----
1000|750500

SELECT count(*), sum(id) FROM posts p WHERE NOT EXISTS (SELECT FROM posts o WHERE o.score > p.score AND o.id > p.id);
----
93|72726

SELECT topic IN (SELECT nullif(topic, 2) FROM posts o WHERE o.score > p.score + 400) AS found, count(*) FROM posts p GROUP BY 1;
----
f|649
t|756
NULL|96

SELECT (topic, score) > ALL (SELECT id % 8, tag FROM tags) AS is_above, count(*) FROM posts GROUP BY 1;
----
f|1182
t|167
NULL|152

-- Strings are searched for as numbers are.
SELECT count(*), sum(a.id * b.id) FROM posts a JOIN posts b ON a.title BETWEEN b.title AND b.title || '5';
----
4844|2813139619

SELECT count(*), sum(p.id * t.id), count(t.id) FROM posts p LEFT JOIN tags t ON p.score::text > t.tag::text AND p.score::text < (t.tag + 1)::text;
----
3757|155438822|3626

-- Rows that have a match are not tried again.
SELECT count(*), sum(id) FROM tags t WHERE NOT EXISTS (SELECT FROM posts p, generate_series(1, 8) AS s(i) WHERE p.score + i > t.weight AND p.id % 97 + i > t.id);
----
17|1904

-- An array that is the same for all rows is a set.
SELECT score = ANY (ARRAY(SELECT weight FROM tags)) AS plain, score = ANY (ARRAY(SELECT tag FROM tags)) AS with_null,
  score <> ALL (ARRAY(SELECT wide FROM tags WHERE id < 0)) AS empty, score = ANY ((SELECT tags FROM posts WHERE id = 13)::int[]) AS unknown, count(*) FROM posts GROUP BY 1, 2, 3, 4;
----
f|t|t|NULL|127
t|NULL|t|NULL|129
NULL|NULL|t|NULL|88
t|t|t|NULL|15
f|NULL|t|NULL|1142

SELECT count(*), sum(i) FROM generate_series(1, 20000) AS s(i) WHERE i::bigint * 3 = ANY (ARRAY(SELECT generate_series(1, 100000, 2)));
----
10000|100000000

PREPARE listed(bigint[], text[]) AS SELECT count(*), sum(id) FROM posts WHERE id = ANY ($1) AND title <> ALL ($2);

EXECUTE listed('{7}', '{}');
----
1|7

EXECUTE listed('{7,0,7,NULL,1500,5000000000}', '{empty}');
----
2|1507

EXECUTE listed('{}', '{}');
----
0|NULL

EXECUTE listed(NULL, '{}');
----
0|NULL

EXECUTE listed('{7,8}', '{a,NULL}');
----
0|NULL

EXECUTE listed('{NULL}', '{}');
----
0|NULL

-- A left join that can match only once, and that nothing reads, is left out. Any other may repeat rows.
ALTER TABLE tags ADD PRIMARY KEY (id), ADD UNIQUE (tag, weight);

SELECT count(*) FROM posts p LEFT JOIN tags t ON t.id = p.score;
----
1501

SELECT count(*) FROM posts p LEFT JOIN tags t ON t.tag = p.score;
----
1529

SELECT count(*) FROM posts p LEFT JOIN tags t ON t.id = p.score OR t.id = p.id;
----
1513

SELECT count(*) FROM posts p LEFT JOIN (SELECT id / 2 AS id FROM tags) t ON t.id = p.score;
----
1586

SELECT count(*) FROM posts p LEFT JOIN (SELECT topic, score FROM posts GROUP BY 1, 2) t ON t.score = p.score;
----
2373

SELECT count(*) FROM posts p LEFT JOIN (SELECT tag, count(*) FROM tags GROUP BY ROLLUP (tag, id % 3)) t ON t.tag = p.score;
----
1671

-- A cross join with a few rows sets each beside a whole batch.
SELECT count(*), sum(p.score * t.tag), max(p.title || t.ending), count(DISTINCT upper(t.ending) || t.tag), count(DISTINCT (p.id, t.id)) FROM posts p CROSS JOIN tags t;
----
180120|3664442460|post 9999%|99|180120

SELECT count(DISTINCT random() + t.id) FROM posts p CROSS JOIN (SELECT id FROM tags WHERE id < 4) t;
----
4503

-- A key that can fail is not computed ahead of its guard.
CREATE TABLE mixed AS SELECT i AS id, i % 2 = 0 AS is_number, CASE WHEN i % 2 = 0 THEN i::text ELSE 'x' END AS digits,
  CASE WHEN i % 2 = 0 THEN i ELSE 5000000000 END AS big FROM generate_series(1, 100) AS s(i);

SELECT count(*), count(p.id) FROM mixed m LEFT JOIN posts p ON m.is_number AND m.digits::int = ANY (p.tags);
----
1392|1336

SELECT count(*) FROM mixed m WHERE NOT EXISTS (SELECT FROM posts p WHERE m.is_number AND m.big::int = ANY (p.tags));
----
56

SELECT count(*) FROM mixed m JOIN tags t ON (m.is_number AND m.big::int = t.id) OR (NOT m.is_number AND m.id = t.id);
----
100

SELECT count(*), count(t.id) FROM mixed m LEFT JOIN tags t ON m.is_number AND (m.big::int = t.id OR m.id = t.weight);
----
105|55
