CREATE TYPE mood AS ENUM ('sad', 'Ok', 'happy');
CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE TABLE sample (id int PRIMARY KEY, small smallint, big bigint, price numeric(38, 2), loose numeric, ratio float8, single real,
  word varchar(20), note text COLLATE caseless, code char(4), mood mood, flag boolean, day date, at timestamp, instant timestamptz, data bytea);

CREATE TABLE kinds (token uuid, doc jsonb, raw json, span interval, clock time, numbers int[], words varchar[], prices numeric(5, 2)[],
  address inet, thing regclass, huge numeric, wide numeric(50, 2), far timestamp, ancient date);
INSERT INTO kinds VALUES ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{"b": 1, "a": [true]}', '{"b":  1}', '1 year 2 days 00:00:03', '23:59:59.5',
  '{1,NULL}', '{"a b",c}', '{1.5}', '10.0.0.1/8', 'kinds', 2 / 3.0, -123456789012345678901234567890.12, '20000-01-01', '0044-03-15 BC');
