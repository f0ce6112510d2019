CREATE TABLE sample (id int PRIMARY KEY, small smallint, big bigint, price decimal(38, 2), loose decimal(65, 30), ratio double, single float,
  word varchar(20), note text, code char(4), mood enum('sad', 'Ok', 'happy'), flag boolean, day date, at datetime(6),
  instant timestamp(6) NULL, data varbinary(20), KEY (word));

CREATE TABLE kinds (top bigint unsigned, medium int unsigned, born year, bits bit(9), one bit(1), clock time(1), doc json,
  western varchar(5) CHARACTER SET latin1, choices set('a', 'b'), truth boolean);
INSERT INTO kinds VALUES (18446744073709551615, 4294967295, 1970, b'100000001', 1, '23:59:59.5', '{"a": 1}', 'né', 'a,b', 2);
