CREATE TABLE sample (id integer PRIMARY KEY, small smallint, big bigint, price decimal_text(38, 2), loose numeric, ratio double, single real,
  word varchar(20) COLLATE NOCASE, note text COLLATE RTRIM, code char(4), mood text, flag boolean, day date, at timestamp, instant timestamptz, data blob);

CREATE TABLE kinds (untyped, mixed, price decimal(5, 2), truth boolean, moment datetime);
INSERT INTO kinds VALUES (1, 1, 1.5, 'false', '2024-02-29T12:00:00'), (2.5, 'two', 3, 1, NULL);
