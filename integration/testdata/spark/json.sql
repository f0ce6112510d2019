SELECT id, from_json(j, 'a INT, b ARRAY<STRUCT<c: STRING>>'), get_json_object(j, '$.b[0].c')
FROM VALUES (1, '{"a": 1, "b": [{"c": "a rather long string"}]}'), (2, NULL), (3, '{"b": [1]}'), (4, "{'a': 4}"), (5, '') AS t(id, j);
----
1|{"a": 1, "b": [{"c": "a rather long string"}]}|a rather long string
2|NULL|NULL
3|{"a": null, "b": null}|NULL
4|{"a": 4, "b": null}|NULL
5|NULL|NULL

SELECT get_json_object('{"a":[{"b":1},{"b":2},{"c":3}]}', '$.a[*].b');
----
[1,2]

SELECT get_json_object('{"a":[{"b":"x"},{"c":3}]}', '$.a[*].b');
----
"x"

SELECT get_json_object('{"a":[{"b":"x"},{"b":"y"}]}', '$.a[*].b');
----
["x","y"]

SELECT get_json_object('{"a":[{"b":[1]},{"b":[2,3]}]}', '$.a[*].b[*]');
----
[[1],[2,3]]

SELECT get_json_object('{"a":[[1,2],[3,[4]]]}', '$.a[*][*]');
----
[1,2,3,4]

SELECT get_json_object('{"a":[[1,2],[3]]}', '$.a[1][*]');
----
[3]

SELECT get_json_object('{"a":[[1,2],[3]]}', '$.a[*][0]');
----
[1,3]

SELECT get_json_object('{"a":["x"]}', '$.a[*]');
----
"x"

SELECT get_json_object('{"a":[]}', '$.a[*]');
----
NULL

SELECT get_json_object('{"a":[null]}', '$.a[0]');
----
null

SELECT get_json_object('{"a":[{"b":1}]}', '$.a.b');
----
NULL

SELECT get_json_object('{"a":{"x":1,"y":2}}', '$.a.*');
----
NULL

SELECT get_json_object('{"a":1,"a":2}', '$.a');
----
1

SELECT get_json_object('{"a":null,"a":2}', '$.a');
----
2

SELECT get_json_object('{"a":1e2,"b":1.10,"c":-0,"d":123456789012345678901234567890, "e":1e400}', '$');
----
{"a":100.0,"b":1.1,"c":0,"d":123456789012345678901234567890,"e":"Infinity"}

SELECT get_json_object('{"a":1} junk', '$.a');
----
1

SELECT get_json_object('{"a":1, "b": oops}', '$.a');
----
NULL

SELECT get_json_object('"x"', '$');
----
x

SELECT get_json_object('null', '$');
----
null

SELECT get_json_object('{"a":{"b":"\\u00e9\\/\\u001f"}}', '$.a');
----
{"b":"é/\u001F"}

SELECT get_json_object('[1,2]', '$[-1]');
----
NULL

SELECT get_json_object('{"a b":1}', '$.a b');
----
1

SELECT get_json_object('{"a":NaN}', '$.a');
----
NULL

SELECT json_tuple('{"a":1.50,"b":null,"c":true,"a":3.10,"d":[1.50, "x"]}', 'a', 'b', 'c', 'd');
----
3.1|NULL|true|[1.5,"x"]

SELECT json_tuple('[1]', 'a');
----
NULL

SELECT from_json('{"a":1', 'a INT');
----
{"a": null}

SELECT from_json('', 'a INT');
----
NULL

SELECT from_json('  ', 'array<int>');
----
NULL

SELECT from_json('null', 'a INT');
----
{"a": null}

SELECT from_json('5', 'a INT');
----
{"a": null}

SELECT from_json('[{"a":1}]', 'a INT');
----
{"a": null}

SELECT from_json('[{"a":1},{"a":2}]', 'a INT');
----
{"a": null}

SELECT from_json('[]', 'a INT');
----
{"a": null}

SELECT from_json('{"a":"x","b":2}', 'a INT, b INT');
----
{"a": null, "b": 2}

SELECT from_json('{"a":[1,"x"],"b":2}', 'a ARRAY<INT>, b INT');
----
{"a": null, "b": 2}

SELECT from_json('{"a":{"x":"q","y":1},"b":2}', 'a STRUCT<x:INT,y:INT>, b INT');
----
{"a": {"x": null, "y": 1}, "b": 2}

SELECT from_json('{"a":[{"x":"q","y":1},{"x":2}],"b":2}', 'a ARRAY<STRUCT<x:INT,y:INT>>, b INT');
----
{"a": [{"x": null, "y": 1}, {"x": 2, "y": null}], "b": 2}

SELECT from_json('{"a":{"x":"q","y":1},"b":2}', 'a MAP<STRING,INT>, b INT');
----
{"a": null, "b": 2}

SELECT from_json('{"x":"q","y":1}', 'MAP<STRING,INT>');
----
NULL

SELECT from_json('[{"x":"q","y":1},{"x":2}]', 'ARRAY<STRUCT<x:INT,y:INT>>');
----
[{"x": null, "y": 1}, {"x": 2, "y": null}]

SELECT from_json('{"a":{"x": 1.50, "y":[1, 2]},"b":1.50,"c":true,"d":1e2}', 'a STRING, b STRING, c STRING, d STRING');
----
{"a": "{\"x\":1.5,\"y\":[1,2]}", "b": "1.5", "c": "true", "d": "100.0"}

SELECT from_json('{"a":"1.5","b":"NaN","c":1,"d":"true","e":"1,234.5","f":1.255,"g":300, "h":NaN}', 'a DOUBLE, b DOUBLE, c FLOAT, d BOOLEAN, e DECIMAL(6,1), f DECIMAL(5,2), g TINYINT, h DOUBLE');
----
{"a": null, "b": "NaN", "c": 1, "d": null, "e": 1234.5, "f": 1.26, "g": null, "h": "NaN"}

SELECT from_json('{"a":100,"b":"aGk=","c":"","d":"", "e":5}', 'a TIMESTAMP, b BINARY, c INT, d STRING, e DATE');
----
{"a": "1970-01-01T00:01:40+00:00", "b": "\\x6869", "c": null, "d": "", "e": null}

SELECT from_json('{"a":"x"}', 'a INT, _corrupt_record STRING');
----
{"a": null, "_corrupt_record": "{\"a\":\"x\"}"}

SELECT from_json('{"a":1}', 'INT');
---- error 42804

SELECT from_json('{"1":1}', 'MAP<INT,INT>');
---- error 42804

SELECT from_json('{"a":1}', 'a INT', map('mode','DROPMALFORMED'));
---- error 42601

SELECT from_json('{a:1 /* c */}', 'a INT', map('allowUnquotedFieldNames','true','allowComments','true'));
----
{"a": 1}

SELECT from_json('{"a":1,"a":2}', 'a INT');
----
{"a": 2}

SELECT from_json('{"a":1,"a":2}', 'map<string,int>');
----
{"a": 1, "a": 2}

SELECT to_json(named_struct('t', TIMESTAMP'2024-01-02 03:04:05.678912', 'n', TIMESTAMP_NTZ'2024-01-02 03:04:05', 'd', DATE'2024-01-02', 'i', INTERVAL 1 DAY, 'f', 1.5F, 'y', INTERVAL 14 MONTH));
----
{"t":"2024-01-02T03:04:05.678Z","n":"2024-01-02T03:04:05.000","d":"2024-01-02","i":"INTERVAL '1' DAY","f":1.5,"y":"INTERVAL '14' MONTH"}

SELECT to_json(named_struct('a', NULL, 'b', 1), map('ignoreNullFields','false'));
----
{"a":null,"b":1}

SELECT schema_of_json('[]');
----
ARRAY<STRING>

SELECT schema_of_json('{}');
----
STRUCT<>

SELECT schema_of_json('1');
----
BIGINT

SELECT schema_of_json('');
----
STRING

SELECT schema_of_json('{"a":{},"b":[],"c":[{"x":1},{"y":2.5,"x":1.5}],"d":12345678901234567890,"e f":"2024-01-01","g":[1,true],"h":[null,1]}');
----
STRUCT<b: ARRAY<STRING>, c: ARRAY<STRUCT<x: DOUBLE, y: DOUBLE>>, d: DECIMAL(20,0), `e f`: STRING, g: ARRAY<STRING>, h: ARRAY<BIGINT>>

SELECT schema_of_csv('1,12345678901,1.5,true,2024-01-02,2024-01-02 03:04:05,,x,1e3,123456789012345678901');
----
STRUCT<_c0: INT, _c1: BIGINT, _c2: DOUBLE, _c3: BOOLEAN, _c4: DATE, _c5: TIMESTAMP, _c6: STRING, _c7: STRING, _c8: DOUBLE, _c9: DECIMAL(21,0)>

SELECT from_csv('1', 'a INT, b INT');
----
{"a": 1, "b": null}

SELECT from_csv('1,2,3', 'a INT, b INT');
----
{"a": 1, "b": 2}

SELECT from_csv('', 'a INT, b STRING');
----
{"a": null, "b": null}

SELECT from_csv(' 1 , x ,"",TRUE,"a\\"b"', 'a INT, b STRING, c STRING, d BOOLEAN, e STRING');
----
{"a": null, "b": " x ", "c": null, "d": true, "e": "a\"b"}

SELECT from_csv('NA,2024-01-02,1.25', 'a STRING, b DATE, c DECIMAL(3,1)', map('nullValue','NA'));
----
{"a": null, "b": "2024-01-02", "c": 1.3}

SELECT to_csv(named_struct('a', ' x ', 'b', 'q"r', 'c', TIMESTAMP'2024-01-02 03:04:05', 'd', array(1,2), 'e', 1.0D, 'f', true, 'g', 'a\\b'));
----
x,"q\"r",2024-01-02T03:04:05.000Z,"[1, 2]",1.0,true,a\b

-- Documents that fit, are malformed or are missing, side by side in a batch.
SELECT i, from_json(j, 'a INT, b INT')
FROM VALUES (1, '{"b": 1, "a": 2, "c": "not in the schema"}'), (2, '{"a":1'), (3, ''), (4, '5'), (5, '{"a":3}'), (6, NULL), (7, '{"a":"x","b":2}') AS t(i, j) ORDER BY i;
----
1|{"a": 2, "b": 1}
2|{"a": null, "b": null}
3|NULL
4|{"a": null, "b": null}
5|{"a": 3, "b": null}
6|NULL
7|{"a": null, "b": 2}
