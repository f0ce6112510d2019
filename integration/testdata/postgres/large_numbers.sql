CREATE TABLE amounts AS SELECT i, (i * 7919 % 20011 * 0.01)::numeric(12,2) AS price, (i * 7919 % 20011)::float8 / 100 AS measure FROM generate_series(1, 5000) AS s(i);

-- Batches of these mix rows that the loops take with rows that they leave. Only digits that we promise are shown.
SELECT round(sum(sqrt(price)), 8), round(sum(sqrt(price / 3)), 8), round(sum(ln(price + 0.01)), 8), round(sum(log(price + 1)), 8), round(sum(log(2, price + 0.5)), 8), round(sum(exp(price / 100)), 8) FROM amounts;
----
47149.17091514|27221.58651992|21490.40300642|9402.43773409|31132.16078446|15981.02651196

SELECT round(sum(power(price, 2)), 4), round(sum(power(price, 0.5 * (i % 5))), 5), round(sum(power(1 + price * 0.0001, i % 60 - 20)), 10), round(sum(power(-price, i % 3)), 4) FROM amounts;
----
66720300.4988|14485190.97327|5612.7090872307|22075095.1670

SELECT round(ln(1.000000000000000100) * 1e16, 6), round(power(1.000000000001, 1000000000000), 12), round(power(1.05, 30), 15);
----
1.000000|2.718281828458|4.321942375150662

SELECT round(sum(power(measure - 100, i % 4))::numeric, 3), round(sum(exp(measure / 50))::numeric, 6), round(sum(log(measure + 1))::numeric, 6) FROM amounts;
----
3718869.274|67077.236123|9402.437734

SELECT power(10::float8, 22), power(100::float8, 47), power(1.05::float8, 100), power(-2::float8, 63), power(0::float8, 0), exp(1.5::float8), log(2::float8);
----
1e+22|1e+94|131.50125784630401|-9.223372036854776e+18|1|4.4816890703380645|0.3010299956639812

SELECT sum(ln(price - 0.5)) FROM amounts WHERE price > 0.4;
---- error 2201E cannot take logarithm of a negative number

SELECT sum(sqrt(price - 1)) FROM amounts;
---- error 2201F cannot take square root of a negative number

SELECT sum(log(i % 3 + 1.0, price + 1)) FROM amounts;
---- error 22012 division by zero

SELECT sum(power(price - 1, 1.5)) FROM amounts;
---- error 2201F a negative number raised to a non-integer power yields a complex result

SELECT sum(power(measure - 1, 1.5)) FROM amounts;
---- error 2201F a negative number raised to a non-integer power yields a complex result

SELECT sum(exp(measure * 4)) FROM amounts;
---- error 22003 value out of range: overflow

SELECT sum(exp(measure * -4)) FROM amounts;
---- error 22003 value out of range: underflow

SELECT sum(power(measure * 1e-200, 2)) FROM amounts;
---- error 22003 value out of range: underflow

SELECT sum(price % 7), sum(-price % 0.3), sum(gcd(i, 360)), sum(sign(price - 100)), sum(sign(measure - 100)), round(sum(degrees(measure) + radians(measure))::numeric, 4) FROM amounts;
----
17342.16|-725.66|52290|-1|-1|28668604.0386

SELECT gcd(123456789012345678901234567890, 9876543210987654321098765432100);
----
9000000000900000000090

-- Many of these prices are on the edge of a bucket.
SELECT sum(width_bucket(price, 0.1, 150.1, 1500)), sum(width_bucket(price, 180, 0.3, 599)), sum(width_bucket(measure, 10, 150, 7)), sum(width_bucket(measure, 150, 10, 7)) FROM amounts;
----
4688360|1351740|24010|15990

SELECT count(array_position(ARRAY[i % 5, NULL, i % 7], 3)), sum(array_position(ARRAY[i % 5, NULL, i % 7], 3, i % 3)) FROM amounts;
----
1571|2524

SELECT sum(width_bucket(i % 12, (ARRAY[1, 2, 4, 4, 7, 9, 11])[1:i % 8]) * i), sum(width_bucket(i::text, ARRAY['2', '35', '4'])) FROM amounts;
----
31798938|7778

SELECT sum(array_position(ARRAY[i % 5, NULL, i % 7], nullif(i % 4, 0)) * i), round(sum(sind(i) * cosd(i * 0.5))::numeric, 8) FROM amounts;
----
11347386|12.70207615
