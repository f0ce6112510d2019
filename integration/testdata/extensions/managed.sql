CREATE TABLE sales (id bigint PRIMARY KEY, item text NOT NULL DEFAULT 'pen', amount decimal(10,2) CHECK (amount > 0))
PARTITIONED BY (day date) COMMENT 'it''s sold' TBLPROPERTIES ('team' = 'shop');

SHOW CREATE TABLE sales;
----
CREATE TABLE scratch.sales (\n  id BIGINT NOT NULL,\n  item TEXT NOT NULL DEFAULT 'pen',\n  amount NUMERIC(10,2),\n  day DATE,\n  CONSTRAINT sales_pkey PRIMARY KEY (id),\n  CONSTRAINT sales_amount_check CHECK (amount > 0))\nSTORED AS parquet\nPARTITIONED BY (day)\nCOMMENT 'it''s sold'\nTBLPROPERTIES ('team' = 'shop')\n

INSERT INTO sales (id, day) VALUES (1, '2024-05-01');

INSERT INTO sales (id, day) VALUES (2, '2024-05-01'), (3, '2024-05-02');

-- A key is unique across partitions, and free again once its own is overwritten.
INSERT OVERWRITE sales PARTITION (day = '2024-05-02') VALUES (1, 'ink', 2);
---- error 23505

INSERT OVERWRITE sales PARTITION (day = '2024-05-02') VALUES (3, 'ink', 2);

-- An overwrite that fails on its last row changes nothing.
INSERT OVERWRITE sales SELECT n, 'many', 10000 - n, DATE '2024-05-01' FROM generate_series(10, 10000) n;
---- error 23514

OPTIMIZE sales; UPDATE sales SET day = day + 2 WHERE id = 2; SHOW PARTITIONS sales;
----
day=2024-05-01
day=2024-05-02
day=2024-05-03

-- Keys are checked when the statement ends, so rows may trade them.
UPDATE sales SET id = 4 - id; SELECT * FROM sales;
----
1|ink|2.00|2024-05-02
2|pen|NULL|2024-05-03
3|pen|NULL|2024-05-01

SET dialect = spark;

MERGE INTO sales USING (SELECT 1 AS id, 'cap' AS item, 9 AS amount, DATE '2024-06-01' AS day UNION ALL SELECT 7, 'bag', 8, NULL) s
ON sales.id = s.id
WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE AND id = 2 THEN DELETE;

SELECT * FROM sales;
----
1|cap|9.00|2024-06-01
3|pen|NULL|2024-05-01
7|bag|8.00|NULL

CREATE TABLE linked (id bigint, FOREIGN KEY (id) REFERENCES sales (id));
---- error 0A000

-- NaN is above every number, though no file's range says so.
CREATE TABLE measured (x float8);
INSERT INTO measured VALUES (1), (CAST('NaN' AS float8)), (2);

COPY measured TO '${DIR}/measured.parquet';

SELECT x FROM measured WHERE x > 100 UNION ALL SELECT x FROM read_parquet('${DIR}/measured.parquet') WHERE x > 100;
----
NaN
NaN

-- An overwrite reads its own table as it was, managed or external.
CREATE TABLE measured_outside USING parquet LOCATION '${DIR}/measured' AS SELECT * FROM measured;

INSERT OVERWRITE measured SELECT x * 10 FROM measured WHERE x < 2;

INSERT OVERWRITE measured_outside SELECT x * 100 FROM measured_outside WHERE x < 2;

SELECT * FROM measured UNION ALL SELECT * FROM measured_outside;
----
10
100

-- Each WHEN clause would toss its own coin, and a row could meet both or neither.
CREATE TABLE tossed AS SELECT 1 AS k;

MERGE INTO tossed USING (SELECT 1 AS k) s ON tossed.k = s.k WHEN MATCHED AND random() < 0.5 THEN DELETE WHEN MATCHED THEN UPDATE SET k = 2;
---- error 0A000 volatile condition

MERGE INTO tossed USING (SELECT 1 AS k) s ON tossed.k = s.k WHEN MATCHED AND random() < 2 THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (2);
---- tag
MERGE 1

-- Others may write an external table, so its key does not prove that a left join matches only once.
CREATE TABLE loosely_keyed (id int PRIMARY KEY) USING parquet LOCATION '${DIR}/loosely_keyed';
INSERT INTO loosely_keyed VALUES (1);
COPY (SELECT 1 AS id) TO '${DIR}/loosely_keyed/more.parquet';
SELECT count(*) FROM (VALUES (1)) AS v(n) LEFT JOIN loosely_keyed ON id = n;
----
2

-- PostgreSQL would swap the values. Changing one column after the other would not.
CREATE TABLE swapped AS SELECT 1 AS a, 2 AS b;

ALTER TABLE swapped ALTER a TYPE int USING b, ALTER b TYPE int USING swapped.a;
---- error 0A000 USING

ALTER TABLE swapped ALTER b TYPE bigint USING a + b, ALTER a TYPE text USING a::text || '!';
TABLE swapped;
----
1!|3
