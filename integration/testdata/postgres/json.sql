CREATE TABLE documents (id int, body jsonb);

INSERT INTO documents VALUES (1, '{"n": 10, "tags": ["a", "a string that is long"], "o": {"k": null}}'), (2, '{"n": 9.50}'),
  (3, '[1, "a", {"n": -2}]'), (4, NULL), (5, '{"n": 9.5}'), (6, '{"n": "9"}');

SELECT id, body -> 'tags', body -> 'tags' ->> -1, body #>> '{o,k}', body #> '{2,n}', body ? 'a', body @> '{"n": 9.5}' FROM documents;
----
1|["a", "a string that is long"]|a string that is long|NULL|NULL|f|f
2|NULL|NULL|NULL|NULL|f|t
3|NULL|NULL|NULL|-2|t|f
4|NULL|NULL|NULL|NULL|NULL|NULL
5|NULL|NULL|NULL|NULL|f|t
6|NULL|NULL|NULL|NULL|f|f

-- Numbers in jsonb compare, sort, group and join by value, not by their text.
SELECT id FROM documents ORDER BY body -> 'n', id;
---- ordered
6
2
5
1
3
4

SELECT count(*) FROM documents GROUP BY body;
----
1
1
1
2
1

SELECT a.id, b.id FROM documents a JOIN documents b ON a.body = b.body AND a.id < b.id;
----
2|5

SELECT id FROM documents WHERE body -> 'n' > '9.6' OR body -> 'n' IN ('"9"', '1', '2', '3', '4', '5', '6', '7', '8', '9.500');
----
1
2
5
6

SELECT id, body - 'a' - 'tags', body || '{"z": 1}', body #- '{0}', jsonb_set(body, '{2,m}', '[]'), jsonb_strip_nulls(body) FROM documents;
----
1|{"n": 10, "o": {"k": null}}|{"n": 10, "o": {"k": null}, "z": 1, "tags": ["a", "a string that is long"]}|{"n": 10, "o": {"k": null}, "tags": ["a", "a string that is long"]}|{"n": 10, "o": {"k": null}, "tags": ["a", "a string that is long"]}|{"n": 10, "o": {}, "tags": ["a", "a string that is long"]}
2|{"n": 9.50}|{"n": 9.50, "z": 1}|{"n": 9.50}|{"n": 9.50}|{"n": 9.50}
3|[1, {"n": -2}]|[1, "a", {"n": -2}, {"z": 1}]|["a", {"n": -2}]|[1, "a", {"m": [], "n": -2}]|[1, "a", {"n": -2}]
4|NULL|NULL|NULL|NULL|NULL
5|{"n": 9.5}|{"n": 9.5, "z": 1}|{"n": 9.5}|{"n": 9.5}|{"n": 9.5}
6|{"n": "9"}|{"n": "9", "z": 1}|{"n": "9"}|{"n": "9"}|{"n": "9"}

SELECT id, jsonb_path_query_array(body, '$.** ? (@ > 0 || @ starts with "a ")'), body @@ '$.n >= 9.5' FROM documents;
----
1|[10, "a string that is long", "a string that is long"]|t
2|[9.50]|t
3|[1, 1]|f
4|NULL|NULL
5|[9.5]|t
6|[]|NULL

SELECT jsonb_path_query(body, 'strict $.n') FROM documents;
---- error 2203A

SELECT id, key, value FROM documents, jsonb_each_text(body) WHERE id < 3;
----
1|n|10
1|o|{"k": null}
1|tags|["a", "a string that is long"]
2|n|9.50

SELECT id, json_build_object(id, body, 'list', ARRAY[id]), to_json(d), to_jsonb(d) FROM documents d WHERE id BETWEEN 2 AND 4;
----
2|{"2" : {"n": 9.50}, "list" : [2]}|{"id":2,"body":{"n": 9.50}}|{"id": 2, "body": {"n": 9.50}}
3|{"3" : [1, "a", {"n": -2}], "list" : [3]}|{"id":3,"body":[1, "a", {"n": -2}]}|{"id": 3, "body": [1, "a", {"n": -2}]}
4|{"4" : null, "list" : [4]}|{"id":4,"body":null}|{"id": 4, "body": null}

SELECT * FROM jsonb_to_recordset('[{"a": "1", "b": [1, 2], "c": {"d": 1}}, {}]') AS t(a int, b int[], c text);
----
1|{1,2}|{"d": 1}
NULL|NULL|NULL

SELECT '{"a": 1, "a": 2}'::json -> 'a', '7'::jsonb ->> 0, '{"a": {"b": 1, "b": 2}}' IS JSON WITH UNIQUE KEYS;
----
2|7|f

SELECT jsonb_insert(body, '{n}', '1') FROM documents WHERE id = 2;
---- error 22023

SELECT j::jsonb, j::jsonb @> '{"tag": "t7"}', '{"a": [{"b": "long\nstring"}]}' <@ j::jsonb, j::jsonb @> '{"n": 1.0}'
FROM (VALUES (1, '{"tag":"t\u0037" , "n":1}'), (2, '{"t7": "tag", "n": 2, "n": 1e0}'), (3, '{"tag": "t77", "a": [0, {"c": 1, "b": "long\u000astring"}]}'), (4, NULL)) t(i, j)
ORDER BY i;
----
{"n": 1, "tag": "t7"}|t|f|t
{"n": 1, "t7": "tag"}|f|f|t
{"a": [0, {"b": "long\nstring", "c": 1}], "tag": "t77"}|f|t|f
NULL|NULL|NULL|NULL

SELECT '{"a": "\u0000", "a": 1}'::jsonb;
---- error 22P05 unsupported Unicode escape sequence

SELECT json_build_object('k"', s, 7, NULL, true, 'é'), to_jsonb(ROW(lower(s), ARRAY[1, NULL])), jsonb_set(jsonb_build_object('a', s), '{b}', '1') #>> '{a}'
FROM (VALUES ('a "b"'), (NULL)) t(s) ORDER BY s;
----
{"k\"" : "a \"b\"", "7" : null, "true" : "é"}|{"f1": "a \"b\"", "f2": [1, null]}|a "b"
{"k\"" : null, "7" : null, "true" : "é"}|{"f1": null, "f2": [1, null]}|NULL
