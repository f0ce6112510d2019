SELECT round(1.5, 3)::text, round(1234.5, -2)::text, trunc(-1.99)::text, ceil(0.01)::text, round(5, 1)::text, round(2.345::numeric, 2)::text, round(1 / 3.0, 4)::text, round(0.5, 30)::text;
----
1.500|1200|-1|1|5.0|2.35|0.3333|0.500000000000000000000000000000

SELECT x, round(12.345, x), trunc(12.345, x) FROM (VALUES (-1), (0), (2), (3), (NULL)) t(x);
----
-1|10|10
0|12|12
2|12.35|12.34
3|12.345|12.345
NULL|NULL|NULL

SELECT round(5), ceil(5::bigint), floor(2.5::real), trunc(5::smallint), sign(-5), sign(-2.5), abs(-5::smallint), abs(-2.5::real), @ -3, round('2.5'), abs('-1');
----
5|5|2|5|-1|-1|5|2.5|3|2|1

SELECT sqrt(4), sqrt(4::bigint), sqrt(4::real), power(2, 3), power(2::real, 2.0), 2 ^ 3, |/ 16, ||/ 8, exp(0), log(100);
---- types
float8|float8|float8|float8|float8|float8|float8|float8|float8|float8
2|2|2|8|4|8|4|2|1|2

SELECT round(sqrt(2.0), 15), round(power(2, 0.5), 12), round(2.5 ^ 2, 2), round(ln(1.0000000001), 18), round(log(100.0), 12), round(log(2, 8), 12);
----
1.414213562373095|1.414213562373|6.25|0.000000000100000000|2.000000000000|3.000000000000

SELECT sqrt(999999999999999999999999999999999999::numeric), sqrt(2.000000000000000001);
----
1000000000000000000|1.414213562373095049

SELECT power(2::numeric, 64), round(power(1.01, 365), 15), round(power(-2.0, -3), 3), round(power(1.0000001, 10000000.5), 12), round(power(0.0, 0));
----
18446744073709551616|37.783434332887159|-0.125|2.718281828459|1

SELECT power(-2.0, 0.5);
---- error 2201F a negative number raised to a non-integer power yields a complex result

SELECT log(1, 5);
---- error 22012 division by zero

SELECT power(10::float8, 400);
---- error 22003 value out of range: overflow

SELECT exp(-1000::float8);
---- error 22003 value out of range: underflow

SELECT sin('inf'::float8);
---- error 22003 input is out of range

SELECT acosh(0);
---- error 22003 input is out of range

SELECT sind(180), cosd(-120), tand(135), tand(90), cotd(90), asind(-1), acosd(-0.5), atand(-1), atan2d(1, 1), erf(1), erfc(1);
----
0|-0.5|-1|Infinity|0|-90|120|-45|45|0.8427007929497149|0.15729920705028513

SELECT 5 # 3, 5 & 3::bigint, 1::smallint | 2::smallint, ~5::smallint, 1::smallint << 15, 1 << 33, 1::bigint << 33, -8 >> 1, bit_count('\x0f01'::bytea);
----
6|1|3|-6|-32768|2|8589934592|-4|5

SELECT gcd(1.5, 0.25), lcm(1.5, 0.2), gcd(12::bigint, -18), lcm(0, 5), factorial(25), scale(1.50), min_scale(1.50), trim_scale(1.50)::text;
----
0.25|3.0|6|0|15511210043330985984000000|2|1|1.5

SELECT gcd(-2147483648, 0);
---- error 22003 integer out of range

SELECT width_bucket(0.3, 0, 1, 10), width_bucket(5, 0, 10, 4), width_bucket(0.0, 10, 0, 5), width_bucket(10.0, 10, 0, 5), width_bucket(3, ARRAY[1, 3, 5]), width_bucket('b'::text, ARRAY['a', 'c']);
----
4|3|6|1|2|1

SELECT random() BETWEEN 0 AND 1, random(3, 3), random_normal(5, 0);
----
t|3|5

SELECT count(DISTINCT random()) FROM generate_series(1, 100);
----
100

-- Numbers compare though no decimal of 38 digits holds both.
CREATE TABLE vast (id int, n numeric(38, 2));
INSERT INTO vast VALUES (1, 123456789012345678901234567890123456.78), (2, 0.01), (3, -999999999999999999999999999999999999.99), (4, NULL);

SELECT id, n > 0.005, n = 0.005, 0.005 >= n, n IN (0.005, 0.010), n BETWEEN -0.001 AND 0.011, n > ALL (ARRAY[0.005, 0.010]) FROM vast;
----
1|t|f|f|f|f|t
2|t|f|f|t|t|f
3|f|f|t|f|f|f
4|NULL|NULL|NULL|NULL|NULL|NULL

SELECT id FROM vast WHERE n IN (0.005, 223456789012345678901234567890123456.78, -999999999999999999999999999999999999.99);
----
3

SELECT id FROM vast WHERE n > (SELECT avg(id) FROM vast);
----
1

SELECT id FROM vast JOIN (VALUES (0.010), (0.005)) v(x) ON n = x;
----
2

SELECT 99999999999999999999999999999999999999 > 9999999999999999999999999999999999999.9,
  -99999999999999999999999999999999999999 < -9999999999999999999999999999999999999.9;
----
t|t

-- Two constants or more in a list are read as reals beside a real.
SELECT x = 0.1, x IN (0.1), x IN (0.1, 0.2), x NOT IN (0.1, 1), x IN (0.1, 0.2::float8), x IN (0.1, x + 1) FROM (VALUES (0.1::real)) v(x);
----
f|f|t|f|f|f
