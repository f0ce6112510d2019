CREATE TABLE m (id int, d date, ts timestamp, tz timestamptz, iv interval);

INSERT INTO m VALUES (1, '2024-02-29', '2024-01-31 13:45:30.5', '2024-11-03 05:30+00', '1 year 2 mons 3 days 04:05:06'),
  (2, '0044-03-15 BC', '1969-12-31 23:59:59', '2024-11-03 06:30+00', '-1 day +02:00'),
  (3, 'infinity', '-infinity', '2024-03-10 06:59:59+00', '-14 mons -50 hours'), (4, NULL, NULL, NULL, NULL);

SELECT id, d + 1, d + INTERVAL '1 year', ts + iv, ts - iv, iv * 1.5, iv / 7, justify_interval(iv) FROM m;
---- types
int4|date|timestamp|timestamp|timestamp|interval|interval|interval
1|2024-03-01|2025-02-28 00:00:00|2025-04-03 17:50:36.5|2022-11-27 09:40:24.5|1 year 9 mons 4 days 18:07:39|2 mons 10:52:09.428572|1 year 2 mons 3 days 04:05:06
2|0044-03-16 BC|0043-03-15 00:00:00 BC|1969-12-31 01:59:59|1970-01-01 21:59:59|-1 days -09:00:00|-03:08:34.285714|-22:00:00
3|infinity|infinity|-infinity|-infinity|-1 years -9 mons -75:00:00|-2 mons -07:08:34.285714|-1 years -2 mons -2 days -02:00:00
4|NULL|NULL|NULL|NULL|NULL|NULL|NULL

SELECT id, date_part('year', d), date_part('century', d), extract(dow FROM d), extract(second FROM ts), extract(epoch FROM iv) FROM m;
----
1|2024|21|4|30.500000|37015506.000000
2|-44|-1|5|59.000000|-79200.000000
3|Infinity|Infinity|NULL|NULL|-36921600.000000
4|NULL|NULL|NULL|NULL|NULL

SELECT id, u, date_trunc(u, ts), date_part(u, iv) FROM m, (VALUES ('hour'), ('quarter'), ('century')) v(u) WHERE id < 3;
----
1|hour|2024-01-31 13:00:00|4
1|quarter|2024-01-01 00:00:00|1
1|century|2001-01-01 00:00:00|0
2|hour|1969-12-31 23:00:00|2
2|quarter|1969-10-01 00:00:00|1
2|century|1901-01-01 00:00:00|0

SELECT date_trunc('fortnight', ts) FROM m;
---- error 22023

SELECT id, age(ts, '2000-03-31 09:00'), ts - TIMESTAMP '2000-01-01', date_bin('7 days', ts, '2001-01-01') FROM m WHERE id < 3;
----
1|23 years 10 mons 04:45:30.5|8796 days 13:45:30.5|2024-01-29 00:00:00
2|-30 years -2 mons -30 days -09:00:01|-10957 days -00:00:01|1969-12-29 00:00:00

SELECT (a, b) OVERLAPS (DATE '2024-02-01', DATE '2024-03-01')
FROM (VALUES (DATE '2024-01-01', DATE '2024-02-01'), ('2024-02-10', NULL), (NULL, '2024-01-01'), ('2024-04-01', '2024-02-01')) v(a, b) ORDER BY a;
---- ordered
f
t
t
NULL

SELECT make_interval(days => 2, secs => 1.5), make_date(-44, 3, 15), make_timestamptz(2024, 7, 1, 12, 0, 0, '+05:30');
----
2 days 00:00:01.5|0044-03-15 BC|2024-07-01 06:30:00+00

SET TIME ZONE 'America/New_York';

SELECT id, tz, tz + INTERVAL '1 day', tz + INTERVAL '24 hours', date_trunc('hour', tz), date_trunc('day', tz), tz::timestamp::timestamptz FROM m;
----
1|2024-11-03 01:30:00-04|2024-11-04 01:30:00-05|2024-11-04 00:30:00-05|2024-11-03 01:00:00-04|2024-11-03 00:00:00-04|2024-11-03 01:30:00-05
2|2024-11-03 01:30:00-05|2024-11-04 01:30:00-05|2024-11-04 01:30:00-05|2024-11-03 01:00:00-05|2024-11-03 00:00:00-04|2024-11-03 01:30:00-05
3|2024-03-10 01:59:59-05|2024-03-11 01:59:59-04|2024-03-11 02:59:59-04|2024-03-10 01:00:00-05|2024-03-10 00:00:00-05|2024-03-10 01:59:59-05
4|NULL|NULL|NULL|NULL|NULL|NULL

SELECT z, TIMESTAMP '2010-07-01 12:00' AT TIME ZONE z FROM (VALUES ('europe/moscow'), ('MSK'), ('UTC+3'), ('PST'), (NULL)) v(z);
----
europe/moscow|2010-07-01 04:00:00-04
MSK|2010-07-01 05:00:00-04
UTC+3|2010-07-01 11:00:00-04
PST|2010-07-01 16:00:00-04
NULL|NULL

SELECT generate_series(TIMESTAMPTZ '2024-03-30 00:00+01', '2024-04-01 00:00+02', '1 day', 'Europe/Warsaw');
---- ordered
2024-03-29 19:00:00-04
2024-03-30 19:00:00-04
2024-03-31 18:00:00-04

SELECT time '10:00' + time '1:00';
---- error 42725

-- Years of four digits are written another way than the rest.
SELECT to_char(t, 'YYYY-MM-DD"T"HH24:MI:SS YY')
FROM (VALUES (TIMESTAMP '0001-12-31 23:59:59 BC'), ('0001-01-01 00:00:00'), ('1969-12-31 23:59:59.9'), ('9999-12-31 23:59:59'), ('10000-01-01 01:02:03')) v(t);
----
0001-12-31T23:59:59 01
0001-01-01T00:00:00 01
1969-12-31T23:59:59 69
9999-12-31T23:59:59 99
10000-01-01T01:02:03 00

SET TIME ZONE 'UTC';

SELECT to_timestamp(s, 'DD.MM.YYYY HH24:MI:SS')
FROM (VALUES (1, '29.02.2024 23:59:58'), (2, '00.00.2024 00:00:00'), (3, '01.01.0000 00:00:00'), (4, ' 1. 2.2024  3: 4: 5'), (5, '01/02/2024 03-04-05')) t(i, s) ORDER BY i;
----
2024-02-29 23:59:58+00
2024-01-01 00:00:00+00
0001-01-01 00:00:00+00 BC
2024-02-01 03:04:05+00
2024-02-01 03:04:05+00

SELECT to_date('29/02/2023', 'DD/MM/YYYY');
---- error 22008 date/time field value out of range: "29/02/2023"

SELECT n * interval '1 mon 1 day 1 hour', interval '1 mon 7 days 1 second' / n, date '2024-02-28' + n * interval '1 day', (n || ' hours')::interval
FROM (VALUES (-2.5::float8), (-1), (0.1), (3), (100000)) t(n) ORDER BY n;
----
-2 mons -17 days -14:30:00|-14 days -19:12:00.4|2024-02-25 12:00:00|-02:30:00
-1 mons -1 days -01:00:00|-1 mons -7 days -00:00:01|2024-02-27 00:00:00|-01:00:00
3 days 02:30:00|10 mons 70 days 00:00:10|2024-02-28 02:24:00|00:06:00
3 mons 3 days 03:00:00|12 days 08:00:00.333333|2024-03-02 00:00:00|03:00:00
8333 years 4 mons 100000 days 100000:00:00|00:00:31.96801|2297-12-13 00:00:00|100000:00:00

SELECT m - timestamp '2024-03-01 12:00', m::text::timestamptz - '2024-03-01 12:00:00-05:30'
FROM (VALUES (timestamp '2024-02-27 11:00'), ('2024-03-01 11:59:59.5'), ('2024-03-03 12:00'), (NULL)) t(m) ORDER BY m;
----
-3 days -01:00:00|-3 days -06:30:00
-00:00:00.5|-05:30:00.5
2 days|1 day 18:30:00
NULL|NULL

SELECT m - timestamp '2024-03-01' FROM (VALUES (timestamp '2024-01-01'), ('infinity')) t(m);
---- error 22008 cannot subtract infinite timestamps
