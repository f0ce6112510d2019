SELECT bit_count(-1Y), bit_count(-1S), bit_count(-1), bit_count(-1L);
----
64|64|64|64

SELECT typeof(bit_count(1L)), typeof(getbit(1, 0)), typeof(1Y & 1Y), typeof(1Y | 1), typeof(~1S), typeof(shiftleft(1Y, 1)), typeof(1L << 1);
----
int|tinyint|tinyint|int|smallint|int|bigint

SELECT 1 << 33, 1L << 33, -8 >> 1, -8 >>> 28, -8L >>> 60, 1 | 2 ^ 3 & 4 << 1 + 1, ~0Y;
----
2|8589934592|-4|15|15|3|-1

SELECT round(1.45), round(-1.5), round(99.95, 1), typeof(round(99.95, 1)), typeof(round(99.95, 5)), typeof(round(99.95, -4)), typeof(round(5BD)), typeof(ceil(5BD)), round(99.95, -4);
----
1|-2|100.0|decimal(4,1)|decimal(5,2)|decimal(5,0)|decimal(2,0)|decimal(1,0)|0

SELECT round(1e300, -299), round(1.25e-30, 31), bround(0.125D, 2), bround(2.5F), round(double('NaN')), round(1234.5D, -2), round('2.5'), round(0.285F, 2);
----
1e+300|1.3e-30|0.12|2|NaN|1200|3|0.28

SELECT abs(-1Y), typeof(abs(-1Y)), abs(-1.5F), typeof(abs(-1.5F)), abs('-2'), typeof(abs(-1.50)), string(abs(INTERVAL -3 MONTH)), sign(INTERVAL -3 DAY), abs(NULL);
----
1|tinyint|1.5|float|2|decimal(3,2)|INTERVAL '3' MONTH|-1|NULL

SELECT abs(-128Y);
---- error 22003

SELECT isnan(NULL), isnan(1), isnan(float('NaN')), nanvl(NULL, 1), nanvl(float('NaN'), 2F), typeof(nanvl(1F, 2F)), typeof(nanvl(1, 2));
----
f|f|t|NULL|2|float|double

SELECT pow(1, double('NaN')), pow(-8, 1 / 3), log(1, 5), log2(0), acosh(0), atanh(1), sqrt(2.25), typeof(sqrt(2.25)), typeof(power(1.5, 2)), typeof(ln(2.5));
----
NaN|NaN|Infinity|NULL|NaN|Infinity|1.5|double|double|double

SELECT conv('-10', 10, -16), conv('ffffffffffffffff', 16, -10), conv('', 10, 2), conv('z', 10, 2), conv(' 7 ', 8, 2), conv('-0', 10, -10), bin(-2), bin(0);
----
-A|-1|NULL|0|111|-0|1111111111111111111111111111111111111111111111111111111111111110|0

SELECT width_bucket(INTERVAL 5 DAY, INTERVAL 0 DAY, INTERVAL 10 DAY, 4), width_bucket(0, 10, 0, 5), width_bucket(11, 10, 0, 5), width_bucket(1, 1, 1, 5), factorial(-1), factorial(0);
----
3|6|0|NULL|NULL|1

SELECT rand(7), randn(7) FROM range(0, 3, 1, 1);
----
0.28188121484885875|-1.773755556110447
0.45998819035056326|-0.32537852999017897
0.7690971666031955|1.1637571325924414
