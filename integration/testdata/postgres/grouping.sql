CREATE TABLE pets (id int, name text, kind varchar(8), owner int, weight numeric(5,2));

INSERT INTO pets VALUES (1, 'Rex', 'dog', 10, 31.5), (2, 'Tom', 'cat', 10, 4.25), (3, 'Kit', 'cat', 20, NULL), (4, 'Nemo', NULL, NULL, 0.1);

CREATE TABLE owners (owner bigint, town text);

INSERT INTO owners VALUES (10, 'Oslo'), (30, 'Lima');

SELECT (owner + 1) * 2, count(*) FROM pets GROUP BY owner + 1;
----
NULL|1
22|2
42|1

SELECT kind, owner, grouping(kind, owner), count(*) FROM pets GROUP BY CUBE (kind, owner);
----
NULL|NULL|3|4
NULL|NULL|0|1
cat|10|0|1
dog|10|0|1
cat|20|0|1
NULL|NULL|1|1
dog|NULL|1|1
cat|NULL|1|2
NULL|NULL|2|1
NULL|10|2|2
NULL|20|2|1

SELECT kind, sum(owner), max(kind) FROM pets GROUP BY GROUPING SETS (kind, ()) HAVING grouping(kind) = 1;
----
NULL|40|dog

SELECT kind, count(*) FROM pets GROUP BY DISTINCT ROLLUP (kind), ROLLUP (kind);
----
NULL|4
NULL|1
dog|1
cat|2

-- A subquery sees the key as its grouping set does.
SELECT owner, (SELECT town FROM owners o WHERE o.owner = p.owner) FROM pets p GROUP BY ROLLUP (owner);
----
NULL|NULL
NULL|NULL
10|Oslo
20|NULL

SELECT a, b FROM (SELECT id AS a, id AS b FROM pets WHERE id = 1) s GROUP BY GROUPING SETS (a, b);
----
1|NULL
NULL|1

-- An aggregate of outer columns belongs to the outer query.
SELECT (SELECT town FROM owners WHERE owner = min(pets.owner)) FROM pets;
----
Oslo

SELECT 1 FROM pets HAVING true;
----
1

SELECT rank(2) WITHIN GROUP (ORDER BY id), dense_rank('dog') WITHIN GROUP (ORDER BY kind), cume_dist(2) WITHIN GROUP (ORDER BY id DESC) FROM pets;
----
2|2|0.8

SELECT kind, sum(count(*)) OVER (w ROWS 1 PRECEDING) FROM pets GROUP BY kind WINDOW w AS (ORDER BY kind);
----
cat|2
dog|3
NULL|2

SELECT id, count(*) OVER (ORDER BY owner DESC RANGE BETWEEN 10 PRECEDING AND 2147483647 FOLLOWING) FROM pets;
----
4|1
3|3
1|3
2|3

SELECT DISTINCT ON (kind) kind, name FROM pets ORDER BY kind, id DESC;
---- ordered
cat|Kit
dog|Rex
NULL|Nemo

SELECT id FROM pets ORDER BY kind FETCH FIRST 1 ROW WITH TIES;
----
2
3

SELECT generate_series(1, 2), generate_series(1, generate_series(1, 2));
----
1|1
2|1
2|2

SELECT unnest(ARRAY[owner, 10]) AS o, count(*) FROM pets GROUP BY 1;
----
NULL|1
10|6
20|1

SELECT name FROM pets GROUP BY kind;
---- error 42803

SELECT (SELECT name) FROM pets GROUP BY kind;
---- error 42803

SELECT sum(count(*)) FROM pets;
---- error 42803

SELECT 1 FROM pets WHERE EXISTS (SELECT max(id));
---- error 42803

SELECT grouping(id) FROM pets GROUP BY kind;
---- error 42803

SELECT DISTINCT kind FROM pets ORDER BY id;
---- error 42P10

SELECT 1 FROM pets GROUP BY row_number() OVER ();
---- error 42P20

SELECT EXISTS (SELECT FROM owners o WHERE o.owner = p.owner), count(*) FROM pets p GROUP BY EXISTS (SELECT FROM owners o WHERE o.owner = p.owner);
----
f|2
t|2

SELECT id AS a, id AS b FROM pets WHERE id = 1 GROUP BY a, ROLLUP (b);
----
1|1
1|NULL

SELECT DISTINCT ON (kind) kind, generate_series(1, 2) FROM pets ORDER BY kind, id;
----
cat|1
cat|2
dog|1
dog|2
NULL|1
NULL|2

SELECT rank(id) WITHIN GROUP (ORDER BY id) FROM pets;
---- error 42803

CREATE TABLE towns (id int PRIMARY KEY, name text);

INSERT INTO towns VALUES (generate_series(1, 2), 'Oslo');

-- A primary key decides the other columns of its table.
SELECT t.id, t.name, count(*) FROM towns t, pets GROUP BY t.id;
----
1|Oslo|4
2|Oslo|4

SELECT t.name FROM towns t GROUP BY ROLLUP (t.id);
---- error 42803

-- Only the constant that is the key goes missing from the total.
SELECT true, true, 1, 1, count(*) FROM generate_series(1, 3) GROUP BY ROLLUP (1, 3);
----
NULL|t|NULL|1|3
t|t|1|1|3
t|t|NULL|1|3

-- A key that other keys decide is computed after grouping, unless equal values can give it different ones.
SELECT n, n % 2, n::text, count(*) FROM (VALUES (1), (1), (2), (NULL)) AS t(n) GROUP BY 1, 2, 3;
----
NULL|NULL|NULL|1
2|0|2|1
1|1|1|2

SELECT count(*) FROM (SELECT x, x::text FROM (VALUES (0::float8), ('-0'::float8)) AS t(x) GROUP BY 1, 2) AS groups;
----
2
