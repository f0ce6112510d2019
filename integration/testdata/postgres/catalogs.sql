-- The system catalogs and their functions.
CREATE TABLE sale (
  id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, region varchar(20) NOT NULL DEFAULT 'north', amount numeric(10,2), sold timestamp(3), "Paid" bool
);
COMMENT ON TABLE sale IS 'Takings';
COMMENT ON COLUMN sale.amount IS 'In euros';
INSERT INTO sale (region, amount, sold, "Paid") VALUES
  ('north', 10, '2024-01-07 09:30', true), ('north', 5.5, '2024-02-14 18:00', false), ('south', 7, '2024-02-15 00:00:01', NULL);
CREATE VIEW north AS SELECT id, amount FROM sale WHERE region = 'north';

CREATE TABLE "Odd one" (a serial, gone int, b char(3), c float4[], d time(2), e interval, f numeric, g int2 CHECK (g IS NOT NULL), PRIMARY KEY (b, a));
ALTER TABLE "Odd one" DROP COLUMN gone;
CREATE FUNCTION pairs(n int, text) RETURNS TABLE (a int, b text) LANGUAGE sql AS 'SELECT n, $2';

-- A dropped column keeps its number.
SELECT attname, attnum, atttypid::regtype, atttypmod, attlen, attbyval, attalign, attstorage, attndims, attcollation, attnotnull, atthasdef
FROM pg_attribute WHERE attrelid = '"Odd one"'::regclass AND attnum > 0 AND NOT attisdropped;
----
a|1|integer|-1|4|t|i|p|0|0|t|t
b|3|character|7|-1|f|i|x|0|100|t|f
c|4|real[]|-1|-1|f|i|x|1|0|f|f
d|5|time without time zone|2|8|t|d|p|0|0|f|f
e|6|interval|-1|16|f|d|p|0|0|f|f
f|7|numeric|-1|-1|f|i|m|0|0|f|f
g|8|smallint|-1|2|t|s|p|0|0|f|f

SELECT column_name, ordinal_position, column_default, data_type, udt_name, character_maximum_length, character_octet_length,
  numeric_precision, numeric_precision_radix, numeric_scale, datetime_precision, identity_generation, identity_maximum
FROM information_schema.columns WHERE table_schema = 'scratch' AND table_name <> 'north';
----
id|1|NULL|integer|int4|NULL|NULL|32|2|0|NULL|ALWAYS|2147483647
c|4|NULL|ARRAY|_float4|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
a|1|nextval('"Odd one_a_seq"'::regclass)|integer|int4|NULL|NULL|32|2|0|NULL|NULL|NULL
b|3|NULL|character|bpchar|3|12|NULL|NULL|NULL|NULL|NULL|NULL
f|7|NULL|numeric|numeric|NULL|NULL|NULL|10|NULL|NULL|NULL|NULL
region|2|'north'::character varying|character varying|varchar|20|80|NULL|NULL|NULL|NULL|NULL|NULL
g|8|NULL|smallint|int2|NULL|NULL|16|2|0|NULL|NULL|NULL
Paid|5|NULL|boolean|bool|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL
e|6|NULL|interval|interval|NULL|NULL|NULL|NULL|NULL|6|NULL|NULL
d|5|NULL|time without time zone|time|NULL|NULL|NULL|NULL|NULL|2|NULL|NULL
sold|4|NULL|timestamp without time zone|timestamp|NULL|NULL|NULL|NULL|NULL|3|NULL|NULL
amount|3|NULL|numeric|numeric|NULL|NULL|10|10|2|NULL|NULL|NULL

SELECT typname, typlen, typbyval, typcategory, typispreferred, typelem, typarray, typinput, typoutput, typalign, typstorage, typcollation
FROM pg_type WHERE oid IN (16, 17, 18, 19, 21, 22, 26, 30, 114, 705, 1003, 1016, 1042, 1082, 1186, 1700, 2206, 2950, 4089);
----
bool|1|t|B|t|0|1000|boolin|boolout|c|p|0
bytea|-1|f|U|f|0|1001|byteain|byteaout|i|x|0
char|1|t|Z|f|0|1002|charin|charout|c|p|0
name|64|f|S|f|18|1003|namein|nameout|c|p|950
int2|2|t|N|f|0|1005|int2in|int2out|s|p|0
int2vector|-1|f|A|f|21|1006|int2vectorin|int2vectorout|i|p|0
oid|4|t|N|t|0|1028|oidin|oidout|i|p|0
oidvector|-1|f|A|f|26|1013|oidvectorin|oidvectorout|i|p|0
json|-1|f|U|f|0|199|json_in|json_out|i|x|0
unknown|-2|f|X|f|0|0|unknownin|unknownout|c|p|0
bpchar|-1|f|S|f|0|1014|bpcharin|bpcharout|i|x|100
date|4|t|D|f|0|1182|date_in|date_out|i|p|0
interval|16|f|T|t|0|1187|interval_in|interval_out|d|p|0
numeric|-1|f|N|f|0|1231|numeric_in|numeric_out|i|m|0
regtype|4|t|N|f|0|2211|regtypein|regtypeout|i|p|0
regnamespace|4|t|N|f|0|4090|regnamespacein|regnamespaceout|i|p|0
uuid|16|f|U|f|0|2951|uuid_in|uuid_out|c|p|0
_name|-1|f|A|f|19|0|array_in|array_out|i|x|950
_int8|-1|f|A|f|20|0|array_in|array_out|d|x|0

SELECT conname, contype, conkey, pg_get_constraintdef(oid), pg_get_indexdef(conindid), pg_get_indexdef(conindid, 2, true)
FROM pg_constraint WHERE conrelid = '"Odd one"'::regclass AND contype <> 'n';
----
Odd one_g_check|c|{8}|CHECK ((g IS NOT NULL))|NULL|NULL
Odd one_pkey|p|{3,1}|PRIMARY KEY (b, a)|CREATE UNIQUE INDEX "Odd one_pkey" ON scratch."Odd one" USING btree (b, a)|a

SELECT indkey, indkey[0], indkey[0:0], array_lower(indkey, 1), indkey::int2[] @> '{1}', 3 = ANY (indkey), indoption FROM pg_index WHERE indrelid = '"Odd one"'::regclass;
----
3 1|3|{3}|0|t|t|0 0

SELECT proname, pronargs, proargtypes, proallargtypes, proargmodes, proargnames, prorettype::regtype, proretset,
  pg_get_function_arguments(oid), pg_get_function_result(oid), oid::regproc
FROM pg_proc WHERE pronamespace = 'scratch'::regnamespace;
----
pairs|2|23 25|{23,25,23,25}|{i,i,t,t}|{n,"",a,b}|record|t|n integer, text|TABLE(a integer, b text)|pairs

SELECT p.ordinal_position, parameter_mode, parameter_name, p.data_type, r.data_type FROM information_schema.routines r
  JOIN information_schema.parameters p USING (specific_schema, specific_name) WHERE routine_schema = 'scratch';
----
1|IN|n|integer|record
2|IN|NULL|text|record
3|OUT|a|integer|record
4|OUT|b|text|record

SELECT view_name, table_name FROM information_schema.view_table_usage WHERE view_schema = 'scratch';
----
north|sale

-- The reg types are OIDs that print as names.
SELECT 'SALE'::regclass, 'information_schema.tables'::regclass, 1259::regclass, 0::regclass, 4000000000::regclass, 'pg_type'::regclass::int,
  ARRAY['int8', 'timestamp(3) with time zone', 'character varying[]', '"char"', 'char', 'decimal']::regtype[], 10::regrole;
---- types
2205|2205|2205|2205|2205|int4|2211|4096
sale|information_schema.tables|pg_class|-|4000000000|1247|{bigint,"timestamp with time zone","character varying[]","\"char\"",character,numeric}|postgres

SELECT 'is ' || 'sale'::regclass, format('%s %I', 'north'::regclass, 'int'::regtype), concat('sale'::regclass), '{23,25}'::regtype[]::text,
  to_json('sale'::regclass), pg_typeof(1) = 'int'::regtype, pg_typeof(now())::oid, array_to_string('{23,25}'::regtype[], '+');
----
is sale|north "integer"|sale|{integer,text}|"sale"|t|1184|integer+text

SELECT to_regclass('absent'), to_regtype('absent'), to_regnamespace('absent'), to_regrole('absent'), to_regclass('sale_pkey'), to_regtype('_int4');
----
NULL|NULL|NULL|NULL|sale_pkey|integer[]

SELECT 'absent'::regtype;
---- error 42704

SELECT 'absent'::regnamespace;
---- error 3F000

SELECT 'a b'::regclass;
---- error 42602

SELECT format_type(1042, NULL), format_type(1042, -1), format_type(1014, 7), format_type(1184, 3), format_type(18, -1), format_type(0, 0), format_type(NULL, 1);
----
character|bpchar|character(3)[]|timestamp(3) with time zone|"char"|-|NULL

SELECT pg_size_pretty(n) FROM unnest(ARRAY[0, 10239, 10240, 10752, 10485247, 10485248, -20000, 9223372036854775807]) AS n;
----
0 bytes
10239 bytes
10 kB
11 kB
10239 kB
10 MB
-20 kB
8192 PB

SELECT pg_size_pretty(sum(pg_relation_size(oid))) FROM pg_class WHERE oid = 'north'::regclass;
----
0 bytes

SELECT has_table_privilege('sale', 'select, insert with grant option'), has_table_privilege(1::oid, 'select'), has_column_privilege('sale', 'Paid', 'select');
----
t|NULL|t

SELECT has_table_privilege('absent', 'select');
---- error 42P01

SELECT has_schema_privilege('scratch', 'select');
---- error 22023

SELECT catcode, count(*) > 20, bool_and(barelabel) FROM pg_get_keywords() GROUP BY 1;
----
T|t|f
R|t|f
U|t|f
C|t|f

-- The catalogs show a transaction's own changes, also to a statement that was prepared before them.
PREPARE listed AS SELECT relname, oid = 'north'::regclass FROM pg_class WHERE relnamespace = 'scratch'::regnamespace AND relkind = 'v';

EXECUTE listed;
----
north|t

BEGIN; CREATE VIEW south AS SELECT 1 AS one; EXECUTE listed;
----
north|t
south|f

DECLARE views CURSOR FOR SELECT viewname FROM pg_views WHERE schemaname = 'scratch'; DROP VIEW south; FETCH ALL FROM views;
----
north
south

SELECT name, is_holdable, is_binary FROM pg_cursors WHERE name <> '';
----
views|f|f

ROLLBACK;

SELECT name, parameter_types, result_types, from_sql FROM pg_prepared_statements;
----
listed|{}|{name,boolean}|t

-- An OID outlives a rename.
CREATE TABLE before AS SELECT 'sale'::regclass::oid AS id; ALTER TABLE sale RENAME TO sold;

SELECT id::regclass, obj_description(id, 'pg_class'), obj_description(id, 'pg_proc'), col_description(id, 3) FROM before;
----
sold|Takings|NULL|In euros

CREATE VIEW mine AS SELECT relname FROM pg_class WHERE relname = 'mine';

SELECT * FROM mine;
----
mine

-- A temporary table hides another, and the search path decides what needs a schema.
CREATE TEMPORARY TABLE sold (n int);

SELECT id::regclass, pg_table_is_visible(id) FROM before;
----
scratch.sold|f

SET search_path = pg_catalog, information_schema, scratch; SET statement_timeout = '2min';

SELECT current_schema(), current_schemas(true) @> '{scratch}', count(*) FROM schemata WHERE schema_name = 'scratch';
----
pg_catalog|t|1

SELECT name, setting, unit, vartype FROM pg_settings WHERE name IN ('statement_timeout', 'max_index_keys', 'standard_conforming_strings');
----
max_index_keys|32|NULL|integer
standard_conforming_strings|on|NULL|bool
statement_timeout|120000|ms|integer

SELECT sequencename, data_type, max_value, increment_by FROM pg_sequences WHERE schemaname = 'scratch' AND sequencename LIKE 'Odd%';
----
Odd one_a_seq|integer|2147483647|1

SELECT row_to_json(t), (SELECT json_agg(id::regclass) FROM before), t::text FROM (SELECT 'pg_am'::regclass AS c, 1 AS n) AS t;
----
{"c":"pg_am","n":1}|["scratch.sold"]|(pg_am,1)

SELECT (-1)::oid, 4294967295::oid;
----
4294967295|4294967295

SELECT 4294967296::oid;
---- error 22003

-- Built-in functions are listed, with their types.
SELECT proname, prokind, provolatile, proretset, pg_get_function_result(oid), oidvectortypes(proargtypes), pg_function_is_visible(oid) FROM pg_proc
WHERE pronamespace = 'pg_catalog'::regnamespace AND (proname, oidvectortypes(proargtypes)) IN
  (('abs', 'bigint'), ('upper', 'text'), ('bool_and', 'boolean'), ('row_number', ''), ('now', ''), ('random', ''), ('jsonb_object_keys', 'jsonb'));
----
abs|f|i|f|bigint|bigint|t
upper|f|i|f|text|text|t
bool_and|a|i|f|boolean|boolean|t
row_number|w|i|f|bigint||t
now|f|s|f|timestamp with time zone||t
random|f|v|f|double precision||t
jsonb_object_keys|f|i|t|SETOF text|jsonb|t

SELECT 'now'::regproc, obj_description('now'::regproc, 'pg_proc') IS NOT NULL, count(*) = count(DISTINCT oid), max(oid::int8) < 16384
FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace;
----
now|t|t|t

SELECT count(*) FROM pg_proc WHERE prorettype NOT IN (SELECT oid FROM pg_type);
----
0
