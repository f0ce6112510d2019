CREATE TABLE parts (id int NOT NULL, label varchar(5) DEFAULT 'none', weight numeric(5,1) CHECK (weight > 0), spare int);

INSERT INTO parts VALUES (1, 'cog', 1.25), (2, DEFAULT, NULL);
---- tag
INSERT 0 2

INSERT INTO parts (weight, id) SELECT g, g FROM generate_series(3, 6) g RETURNING id, label, weight * 2;
---- tag
3|none|6.0
4|none|8.0
5|none|10.0
6|none|12.0
INSERT 0 4

INSERT INTO parts (id, label) VALUES (7);
---- error 42601

INSERT INTO parts (id, weight) VALUES (7, 1), (8, 0);
---- error 23514

INSERT INTO parts DEFAULT VALUES;
---- error 23502

INSERT INTO parts VALUES (7) RETURNING count(*);
---- error 42803

-- Every value is computed from the row as it was.
UPDATE parts SET id = weight, weight = id + 0.5 WHERE id >= 5 OR label = 'cog' RETURNING *;
---- tag
1|cog|1.5|NULL
5|none|5.5|NULL
6|none|6.5|NULL
UPDATE 3

UPDATE parts SET id = NULL WHERE id = 2;
---- error 23502

UPDATE parts SET id = row_number() OVER ();
---- error 42P20

UPDATE parts p SET label = DEFAULT, spare = (SELECT max(id) FROM parts WHERE id < p.id) WHERE id < 4;
---- tag
UPDATE 3

SELECT * FROM parts;
----
4|none|4.0|NULL
5|none|5.5|NULL
6|none|6.5|NULL
2|none|NULL|1
3|none|3.0|2
1|none|1.5|NULL

CREATE TABLE orders (part int, quantity int);

INSERT INTO orders VALUES (1, 10), (1, 10), (3, 0), (9, 4), (10, NULL);

-- A row that is joined twice changes once.
UPDATE parts SET spare = coalesce(spare, 0) + quantity FROM orders WHERE part = id RETURNING *;
---- tag
1|none|1.5|10|1|10
3|none|3.0|2|3|0
UPDATE 2

MERGE INTO parts USING orders ON part = id WHEN MATCHED THEN UPDATE SET spare = 0;
---- error 21000

DELETE FROM parts USING orders o JOIN (VALUES (0, 'zero')) v(q, word) ON q = o.quantity WHERE o.part = id RETURNING id, word, o.*;
---- tag
3|zero|3|0
DELETE 1

-- An unmatched row sees only the source, so id is not ambiguous.
MERGE INTO parts USING (SELECT DISTINCT part AS id, quantity FROM orders) s ON s.id = parts.id WHEN MATCHED AND quantity > 99 THEN DELETE WHEN MATCHED THEN UPDATE SET spare = -quantity WHEN NOT MATCHED AND quantity = 0 THEN DO NOTHING WHEN NOT MATCHED THEN INSERT (id, spare) VALUES (id, quantity);
---- tag
MERGE 3

SELECT * FROM parts;
----
4|none|4.0|NULL
5|none|5.5|NULL
6|none|6.5|NULL
2|none|NULL|1
1|none|1.5|-10
10|none|NULL|NULL
9|none|NULL|4

-- The parts of a statement do not see each other's changes.
WITH gone AS (DELETE FROM parts WHERE id > 8 RETURNING id), added AS (INSERT INTO parts (id) SELECT id * 10 FROM gone RETURNING id) SELECT (SELECT sum(id) FROM gone), (SELECT sum(id) FROM added), (SELECT sum(id) FROM parts);
---- tag
19|190|37
SELECT 1

WITH parts AS (SELECT 90 AS id) DELETE FROM parts p WHERE p.id IN (SELECT id FROM parts);
---- tag
DELETE 1

-- Rows that are still in memory change like any others.
BEGIN; INSERT INTO parts (id) VALUES (20); INSERT INTO parts (id) VALUES (21), (22); UPDATE parts SET spare = id WHERE id > 20; DELETE FROM parts WHERE id IN (1, 22); COMMIT;

SELECT id, spare FROM parts;
----
4|NULL
5|NULL
6|NULL
2|1
20|NULL
100|100
21|21

PREPARE add(int) AS INSERT INTO parts (id) VALUES ($1) RETURNING label;

EXECUTE add(30);
----
none

ALTER TABLE parts ALTER label SET DEFAULT 'new';

EXECUTE add(31);
----
new

DELETE FROM parts;
---- tag
DELETE 9

TRUNCATE orders;

SELECT count(*) FROM parts FULL JOIN orders ON id = part;
----
0

-- A volatile common table is computed once, however many writes read it.
CREATE TABLE once_parents (id uuid);
CREATE TABLE once_children (id uuid);

WITH made(id) AS (SELECT gen_random_uuid() FROM generate_series(1, 3)), parents AS (INSERT INTO once_parents TABLE made)
INSERT INTO once_children TABLE made;

WITH made AS (SELECT (SELECT gen_random_uuid()) AS id), parents AS (INSERT INTO once_parents TABLE made RETURNING id)
SELECT count(*) FROM made JOIN parents USING (id);
----
1

SELECT count(*) FROM once_parents JOIN once_children USING (id);
----
3

-- So is a MERGE's source: each of its rows either matches or does not.
CREATE TABLE once_merged (k int, n int);
INSERT INTO once_merged SELECT 2 * n, 0 FROM generate_series(1, 200) AS n;

MERGE INTO once_merged t USING (SELECT n, 2 * n + (random() < 0.5)::int AS k FROM generate_series(1, 200) AS n) s ON t.k = s.k
WHEN MATCHED THEN UPDATE SET n = s.n WHEN NOT MATCHED THEN INSERT VALUES (s.k, s.n);

SELECT count(*), count(DISTINCT n) FROM once_merged WHERE n > 0;
----
200|200
