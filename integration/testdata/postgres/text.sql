CREATE TABLE words (id int, t text, pattern text, n int);

INSERT INTO words VALUES (1, 'naïve café au lait', '%é_au%', 3), (2, 'ab', 'a%', -1), (3, '', '_', 0), (4, NULL, '%', 1),
  (5, 'exactly12byt', 'exact%', 13), (6, 'A string that is longer than a view', NULL, 14), (7, '日本語のテキスト', '日_語%', NULL);

-- Parts are views of the argument, on both sides of the length that a view holds inline.
SELECT id, substr(t, 1, 2), substr(t, 3, 2), substr(t, 2), substr(t, n, 13), left(t, n), right(t, n), btrim(t, 'At日') FROM words;
----
1|na|ïv|aïve café au lait|ïve café au l|naï|ait|naïve café au lai
2|ab||b|ab|a|b|ab
3|||||||
4|NULL|NULL|NULL|NULL|NULL|NULL|NULL
5|ex|ac|xactly12byt||exactly12byt|exactly12byt|exactly12by
6|A |st| string that is longer than a view| is longer th|A string that |er than a view| string that is longer than a view
7|日本|語の|本語のテキスト|NULL|NULL|NULL|本語のテキスト

SELECT id, length(t), upper(t), initcap(t), reverse(t), strpos(t, 'a'), translate(t, 'aé日', 'A') FROM words;
----
1|18|NAÏVE CAFÉ AU LAIT|Naïve Café Au Lait|tial ua éfac evïan|2|nAïve cAf Au lAit
2|2|AB|Ab|ba|1|Ab
3|0||||0|
4|NULL|NULL|NULL|NULL|NULL|NULL
5|12|EXACTLY12BYT|Exactly12byt|tyb21yltcaxe|3|exActly12byt
6|35|A STRING THAT IS LONGER THAN A VIEW|A String That Is Longer Than A View|weiv a naht regnol si taht gnirts A|12|A string thAt is longer thAn A view
7|8|日本語のテキスト|日本語のテキスト|トスキテの語本日|0|本語のテキスト

SELECT id, lpad(t, n, 'é-'), rpad(t, n, '.'), repeat('é', n), split_part(t, ' ', -2), overlay(t PLACING 'X' FROM 3 FOR n) FROM words;
----
1|naï|naï|ééé|au|naX café au lait
2|||||abXb
3|||||X
4|NULL|NULL|é|NULL|NULL
5|éexactly12byt|exactly12byt.|ééééééééééééé||exX
6|A string that |A string that |éééééééééééééé|a|A X longer than a view
7|NULL|NULL|NULL||NULL

SELECT id, t || n, concat(t, n, true), concat_ws('/', t, n, pattern), format('%L %4s|%-3s|', t, n, id) FROM words;
----
1|naïve café au lait3|naïve café au lait3t|naïve café au lait/3/%é_au%|'naïve café au lait'    3|1  |
2|ab-1|ab-1t|ab/-1/a%|'ab'   -1|2  |
3|0|0t|/0/_|''    0|3  |
4|NULL|1t|1/%|NULL    1|4  |
5|exactly12byt13|exactly12byt13t|exactly12byt/13/exact%|'exactly12byt'   13|5  |
6|A string that is longer than a view14|A string that is longer than a view14t|A string that is longer than a view/14|'A string that is longer than a view'   14|6  |
7|NULL|日本語のテキストt|日本語のテキスト/日_語%|'日本語のテキスト'     |7  |

SELECT id, t LIKE pattern, t LIKE 'na%', t LIKE 'exactly%', t LIKE '%view', t LIKE '%a%', t ILIKE '%CAFÉ%L__T' FROM words;
----
1|t|t|f|f|t|t
2|t|f|f|f|t|f
3|f|f|f|f|f|f
4|NULL|NULL|NULL|NULL|NULL|NULL
5|t|f|t|f|t|f
6|NULL|f|f|t|t|f
7|t|f|f|f|f|f

SELECT 'a'::char(3) LIKE 'a', 'a'::char(3) LIKE 'a__', octet_length('é'::char(3)), length('é'::char(3));
----
f|t|4|1

SELECT 'A' ILIKE 'Xa' ESCAPE 'X', '\xc3a9'::bytea LIKE '__', 'a' LIKE 'a\';
----
t|t|f

SELECT 'ab' LIKE 'a\';
---- error 22025 LIKE pattern must not end with escape character

SELECT id, t ~ '\yau\y', regexp_replace(t, '(\w)(\w*)', '\2\1', 'g'), regexp_match(t, '^(.*?) (.*)$'), regexp_count(t, '^.|a', 2) FROM words;
----
1|t|aïven aféc ua aitl|{naïve,"café au lait"}|4
2|f|ba|NULL|0
3|f||NULL|0
4|NULL|NULL|NULL|NULL
5|f|xactly12byte|NULL|1
6|f|A trings hatt si ongerl hant a iewv|{A,"string that is longer than a view"}|3
7|f|本語のテキスト日|NULL|0

-- The first quantifier decides whether the whole match is the longest or the shortest.
SELECT regexp_match('abc01234xyz', '(.*?)(\d+)(.*)'), regexp_match('abc01234xyz', '^(.*?)(\d+)(.*)$'), substring('abcd' FROM 'a|abc|ab');
----
{abc,0,""}|{abc,01234,xyz}|abc

SELECT id, word FROM words, regexp_split_to_table(t, '\s+') AS word WHERE id < 5;
----
1|naïve
1|café
1|au
1|lait
2|ab
3|

SELECT id, string_to_array(t, ' ', 'au'), t SIMILAR TO '(a|n)%[bt]' FROM words;
----
1|{naïve,café,NULL,lait}|t
2|{ab}|t
3|{}|f
4|NULL|NULL
5|{exactly12byt}|f
6|{A,string,that,is,longer,than,a,view}|f
7|{日本語のテキスト}|f

SELECT regexp_like('a', 'a', 'g');
---- error 22023

SELECT 'a' ~ 'a{2,1}';
---- error 2201B invalid regular expression: invalid repetition count(s)

SELECT encode(repeat('a', 57)::bytea, 'base64'), decode('a\\\001', 'escape'), convert_to('€', 'WIN1252'), quote_literal('a\b');
----
YWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFhYWFh\n|\x615c01|\x80|E'a\\b'

SELECT convert_from('\xff', 'UTF8');
---- error 22021

SELECT repeat('ab', 2000000000);
---- error 54000 requested length too large

-- A pattern that needs backtracking takes the longest match too, or the shortest if it begins lazily.
SELECT regexp_replace('abab ab', '(a|ab)\1?', 'X', 'g'), regexp_match('foobar x', '\m(foo|foobar)'), substring('xabcd' FROM '(?=a)a*?(?:abc|ab)');
----
X X|{foobar}|ab

SELECT hashtext(''), hashtext('123456789'), hashtext('123456789012'), hashtext('a longer string, with an é in it');
----
-1477818771|1014187944|-2102057603|-1605219703

SELECT U&'d!0061t!!\' UESCAPE '!', U&'\0061\\', '\101'::"char", 'é'::"char", 65::"char", '\303'::"char"::int;
----
dat!\|a\|A|\303|A|-61

SELECT ('{{1,2},{3,4}}'::int[])[2][1], cardinality('{{1,2},{3,4}}'::int[]), time '10:00' + '1:30';
----
3|4|11:30:00

SELECT length(substring(repeat('ab', 50) || 'c' FROM '(?=a)a*.*?b')), substring('x' || repeat('ab', 50) FROM '(?=x)x*?.*b');
----
100|xab

-- Patterns that vary by row, plain or not.
SELECT p, s LIKE p, s ILIKE p, convert_to(s, 'UTF8') LIKE convert_to(p, 'UTF8'), s LIKE p ESCAPE 'C', starts_with(s, p)
FROM (VALUES ('Café 100%')) t(s), (VALUES (1, '%fé%'), (2, 'caf%'), (3, '%0\%'), (4, 'Caf_ %'), (5, 'Café 100'), (6, '%'), (7, ''), (8, NULL), (9, 'c%É%1%'), (10, 'x\')) u(i, p)
ORDER BY i;
----
%fé%|t|t|t|t|f
caf%|f|t|f|f|f
%0\%|t|t|t|f|f
Caf_ %|t|t|f|f|f
Café 100|f|f|f|f|t
%|t|t|t|t|f
|f|f|f|f|t
NULL|NULL|NULL|NULL|NULL|NULL
c%É%1%|f|t|f|f|f
x\|f|f|f|f|f

SELECT s LIKE p FROM (VALUES ('ab', 'a%'), ('ab', 'a\')) t(s, p);
---- error 22025 LIKE pattern must not end with escape character

SELECT s, s LIKE ANY (ARRAY['a%', '%z']), s LIKE ALL (ARRAY['a%', '%z', NULL]), s NOT ILIKE ALL ('{A%,_B_}'), s ~ ANY (ARRAY['^b', NULL]),
  s LIKE ANY ('{}'::text[]), s > ALL (ARRAY['a', 'abz'])
FROM (VALUES ('abz'), ('ac'), ('bbb'), ('c'), (NULL)) t(s) ORDER BY s;
----
abz|t|NULL|f|NULL|f|f
ac|t|f|f|NULL|f|t
bbb|f|f|f|t|f|t
c|f|f|t|NULL|f|t
NULL|NULL|NULL|NULL|NULL|f|NULL
