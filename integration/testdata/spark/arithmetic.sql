SELECT string(1.5 * 100), typeof(1.5 * 100);
----
150.0|decimal(6,1)

SELECT string(100 / 1.5), typeof(100 / 1.5);
----
66.666667|decimal(10,6)

SELECT string(1.5 + 1Y), typeof(1.5 + 1Y);
----
2.5|decimal(5,1)

SELECT string(5 div 2.0), typeof(5 div 2.0);
----
2|bigint

SELECT string(pmod(-5.5D, 2)), typeof(pmod(-5.5D, 2));
----
0.5|double

SELECT string(1F / 3F), typeof(1F / 3F);
----
0.3333333333333333|double

SELECT string(interval 1 day + interval 1 hour), typeof(interval 1 day + interval 1 hour);
----
INTERVAL '1 01' DAY TO HOUR|interval day to hour

SELECT string(interval 1 day / 7), typeof(interval 1 day / 7);
----
INTERVAL '0 03:25:42.857143' DAY TO SECOND|interval day to second

SELECT string(interval 1 year / 7D), typeof(interval 1 year / 7D);
----
INTERVAL '0-2' YEAR TO MONTH|interval year to month

SELECT string(make_interval(1,1,1,1,1,1,1.5) * 1.5), typeof(make_interval(1,1,1,1,1,1,1.5) * 1.5);
----
1 years 7 months 12 days 1 hours 31 minutes 32.25 seconds|interval

SELECT string(interval 1 day + null), typeof(interval 1 day + null);
----
NULL|interval day

SELECT string(date'2020-01-02' - timestamp'2020-01-01'), typeof(date'2020-01-02' - timestamp'2020-01-01');
----
INTERVAL '1 00:00:00' DAY TO SECOND|interval day to second

SELECT string(cast(80.654321 as interval hour to minute)), typeof(cast(80.654321 as interval hour to minute));
----
INTERVAL '01:20' HOUR TO MINUTE|interval hour to minute

SELECT string(cast('interval 3 month 1 hour' as interval)), typeof(cast('interval 3 month 1 hour' as interval));
----
3 months 1 hours|interval

SELECT string(extract(hour from make_interval(0,0,0,1,30))), typeof(extract(hour from make_interval(0,0,0,1,30)));
----
6|tinyint

SELECT string(months_between('2020-03-30 10:00:00','2020-01-31',false)), typeof(months_between('2020-03-30 10:00:00','2020-01-31',false));
----
1.9811827956989247|double

SELECT string(timestampdiff(MONTH,'2020-01-31','2020-02-29')), typeof(timestampdiff(MONTH,'2020-01-31','2020-02-29'));
----
0|bigint

SELECT string(to_date(20200101,'yyyyMMdd')), typeof(to_date(20200101,'yyyyMMdd'));
----
2020-01-01|date

SELECT string(try_to_number('x','9')), typeof(try_to_number('x','9'));
----
NULL|decimal(1,0)

SELECT try_add(2147483647, '1');
----
2147483648

SELECT dateadd('DAY', 1, DATE '2020-01-01');
---- error 22023 without quotes

-- A bad pattern is a fault of the statement, which try_ does not hide.
SELECT try_to_timestamp('2020', 'T');
---- error 22007

SET spark.sql.ansi.enabled = false;

SELECT string(2147483647 + 1), typeof(2147483647 + 1);
----
-2147483648|int

SELECT string(-(-128Y)), typeof(-(-128Y));
----
-128|tinyint

SELECT string(1.0 / 0), typeof(1.0 / 0);
----
NULL|decimal(7,6)

SELECT string(cast(3000000000.5 as int)), typeof(cast(3000000000.5 as int));
----
-1294967296|int

SELECT string(cast(1e19 as smallint)), typeof(cast(1e19 as smallint));
----
-1|smallint

SELECT string(make_date(1,13,1)), typeof(make_date(1,13,1));
----
NULL|date

SELECT string(try_add(2147483647,1)), typeof(try_add(2147483647,1));
----
NULL|int

-- On the days of a shift, the time since midnight is not what the clock shows.
SET TIME ZONE 'America/New_York';

SELECT months_between('2024-11-03 05:30:00Z', '2024-03-10 07:30:00Z');
----
7.77284946
