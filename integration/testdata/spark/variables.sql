DECLARE VARIABLE cutoff int DEFAULT 1;

SELECT id FROM range(4) WHERE id > cutoff;
----
2
3

SET VAR cutoff = (SELECT max(id) FROM range(3));

-- The same text again must not reuse the plan that has the old value.
SELECT id FROM range(4) WHERE id > cutoff;
----
3

-- A column comes before a variable.
SELECT cutoff, session.cutoff FROM VALUES (9) AS t(cutoff);
----
9|2

SET VAR cutoff = DEFAULT;

SELECT cutoff;
----
1

DROP TEMPORARY VARIABLE cutoff;

SELECT cutoff;
---- error 42703

DECLARE statement = 'SELECT ? + ?, typeof(?), \'?\'';

EXECUTE IMMEDIATE statement USING 1, 2, 'x';
----
3|string|?

DECLARE total int;

EXECUTE IMMEDIATE 'SELECT :a * 10 + :b + :a' || ' FROM range(1)' INTO total USING 1 AS b, 2 AS a;

EXECUTE IMMEDIATE 'SELECT :total, ' || 'CAST(NULL AS struct<total:int>)' USING total;
----
23|NULL

EXECUTE IMMEDIATE 'SELECT ?, ?' USING 1;
---- error 42P02

EXECUTE IMMEDIATE 'SELECT 1; SELECT 2';
---- error 42601
