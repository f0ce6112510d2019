SELECT id, transform(a, (x, i) -> x * id + i), filter(a, x -> x > id), aggregate(a, id, (s, x) -> s * 2 + coalesce(x, 0), s -> s + id), array_sort(a, (l, r) -> coalesce(r, 0) % 3 - coalesce(l, 0) % 3), exists(a, x -> x = id)
FROM VALUES (1, array(5, 1, NULL, 8, 3, 9, 4)), (2, NULL), (3, array()), (4, array(7)), (5, array(2, 5, 11)) AS t(id, a);
----
1|{5,2,NULL,11,7,14,10}|{5,8,3,9,4}|579|{5,8,1,4,NULL,3,9}|t
2|NULL|NULL|NULL|NULL|NULL
3|{}|{}|6|{}|f
4|{28}|{7}|19|{7}|f
5|{10,26,57}|{11}|74|{2,5,11}|t

SELECT id, array_union(a, b), array_except(a, b), array_intersect(a, b), arrays_overlap(a, b), concat(a, b), zip_with(a, b, (x, y) -> x || y)
FROM VALUES (1, array('a rather long string', 'b', NULL), array('b', 'c')), (2, NULL, array('x')), (3, array(), array(NULL)), (4, array('p', 'p'), array('a rather long string', 'p')) AS t(id, a, b);
----
1|{"a rather long string",b,NULL,c}|{"a rather long string",NULL}|{b}|t|{"a rather long string",b,NULL,b,c}|{"a rather long stringb",bc,NULL}
2|NULL|NULL|NULL|NULL|NULL|NULL
3|{NULL}|{}|{}|f|{NULL}|{NULL}
4|{p,"a rather long string"}|{}|{p}|t|{p,p,"a rather long string",p}|{"pa rather long string",pp}

SELECT id, map_zip_with(m, map('b', id, 'z', 0), (k, x, y) -> coalesce(x, 0) + coalesce(y, 0)), map_filter(m, (k, v) -> v > id), m['b'], map_keys(m)
FROM VALUES (1, map('a', 1, 'b', 5)), (2, NULL), (3, map()), (4, map('b', NULL, 'c', 9)) AS t(id, m);
----
1|{"a": 1, "b": 6, "z": 0}|{"b": 5}|5|{a,b}
2|NULL|NULL|NULL|NULL
3|{"b": 3, "z": 0}|{}|NULL|{}
4|{"b": 4, "c": 9, "z": 0}|{"c": 9}|NULL|{b,c}

SELECT id, transform(g, r -> aggregate(r, 0, (s, x) -> s + x * id)), flatten(g), array_max(g), array_distinct(g)
FROM VALUES (1, array(array(1, 2), array(3), array(1, 2))), (2, array(NULL, array(4))), (3, array(array())) AS t(id, g);
----
1|{3,3,3}|{1,2,3,1,2}|{3}|[[1, 2], [3]]
2|{NULL,8}|NULL|{4}|[null, [4]]
3|{0}|{}|{}|[[]]

SELECT aggregate(sequence(1, 500), '', (s, x) -> right(s || x, 15)), array_sort(sequence(1, 40), (l, r) -> l % 7 - r % 7);
----
496497498499500|{7,14,21,28,35,1,8,15,22,29,36,2,9,16,23,30,37,3,10,17,24,31,38,4,11,18,25,32,39,5,12,19,26,33,40,6,13,20,27,34}

SELECT array_distinct(array(0.0D, double('NaN'), double('NaN'), 1D)), sort_array(array(double('NaN'), 1D, double('-inf'))), array_position(array(double('NaN')), double('NaN'));
----
{0,NaN,1}|{-Infinity,1,NaN}|1

SELECT *
FROM VALUES (1, array(7, 8)), (2, NULL), (3, array()) AS t(id, a) LATERAL VIEW posexplode_outer(a) e AS p, x;
----
1|{7,8}|0|7
1|{7,8}|1|8
2|NULL|NULL|NULL
3|{}|NULL|NULL

SELECT * FROM stack(3, 1, 'a', NULL, 'b', 3);
----
1|a
3|NULL
NULL|b

SELECT * FROM range(9223372036854775805, 9223372036854775807);
----
9223372036854775805
9223372036854775806

SELECT map('a', 1, 'a', 2);
---- error 23505

SELECT transform_keys(map(1, 1, 2, 2), (k, v) -> 0);
---- error 23505

SELECT str_to_map('a:1,a:2');
---- error 23505

SELECT concat('a', array(1));
---- error 42883

SELECT array_join(array('a', NULL), ',', NULL);
----
NULL

SELECT array_insert(array(1,2), 5, 9), array_insert(array(1,2), -1, 9), array_insert(array(1,2), -3, 9);
----
{1,2,NULL,NULL,9}|{1,2,9}|{9,1,2}

SELECT array_position(array(1), NULL);
----
NULL

SELECT array_remove(array(1), NULL);
----
NULL

SELECT sequence(DATE'2024-01-01', DATE'2024-01-03', INTERVAL 36 HOURS);
----
{2024-01-01,2024-01-02}

SELECT sequence(TIMESTAMP'2024-01-01', TIMESTAMP'2024-01-01 01:00:00', INTERVAL 25 MINUTES);
----
{"2024-01-01 00:00:00+00","2024-01-01 00:25:00+00","2024-01-01 00:50:00+00"}

SELECT typeof(sequence(1Y, 2Y)), typeof(array()), typeof(map()), typeof(array_repeat(NULL, 2));
----
array<tinyint>|array<void>|map<void,void>|array<void>

SELECT map_from_entries(array(struct(1,2), NULL));
----
NULL

SELECT map(1,2)[1L], map(1.5,2)[1.5D], element_at(map('1',2), '1');
----
2|2|2

SELECT size(NULL);
----
NULL

SELECT aggregate(array(1,2), NULL, (a,x) -> x);
---- error 42804

SELECT aggregate(array(1,2), 0L, (a,x) -> a + x);
----
3

SELECT aggregate(array(1,2), array(0), (a,x) -> concat(a, array(x)));
----
{0,1,2}

SELECT arrays_zip(), struct(), flatten(array(array()));
----
[]|{}|{}

SELECT map_zip_with(map(1,'a'), map(2L,'b'), (k,x,y) -> concat(k, coalesce(x,y)));
----
{"1": "1a", "2": "2b"}

-- An array that is the same for all rows, and one that is a join's key.
SELECT n, array_contains(array(1, 2), n), array_contains(array(1, NULL), n), array_contains(slice(array(1), 1, 0), n), array_contains(CAST(NULL AS array<int>), n)
FROM VALUES (1), (3), (NULL) AS t(n);
----
1|t|t|f|NULL
3|f|NULL|f|NULL
NULL|NULL|NULL|NULL|NULL

-- The pairs are (n, n) for each n, and (n, 2n) for n from 1 to 49.
SELECT count(*), sum(b.id) FROM range(100) a JOIN range(100) b ON array_contains(array(a.id, a.id * 2, a.id, NULL), b.id);
----
149|7400
