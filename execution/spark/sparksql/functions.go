package sparksql

import (
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/sql/types"
)

// forms lists the ways to call functions, by their main names. The first that fits is used.
type forms map[string][]form

func (f forms) add(dialect types.Dialect, names, params, template string) {
	for _, name := range strings.Fields(names) {
		f[name] = append(f[name], form{dialect, params, template})
	}
}

// same adds functions that Spark has under the same names.
func (f forms) same(dialect types.Dialect, names, params string) { f.add(dialect, names, params, "") }

const both, postgres, spark = types.AnyDialect, types.Postgres, types.Spark

// scalars leaves out whatever docs/compatibility.md lists as differing from Spark. It also leaves out exp, ln, sin
// and their like, whose last digit depends on the library that computes them.
var scalars = sync.OnceValue(func() forms {
	f := forms{}
	f.addNumbers()
	f.addStrings()
	f.addMoments()
	f.addCollections()
	return f
})

func (f forms) addNumbers() {
	f.add(both, "abs", "long", "trim(LEADING '-' FROM "+plainDigits("$1")+")")
	f.same(both, "abs", "number")
	f.add(postgres, "sign", "float", "(nanvl(sign($1), 0) + 0)") // It gives neither NaN nor -0.
	f.same(both, "sign", "number")
	f.same(both, "ceil floor", "exact")
	f.same(spark, "ceil floor", "double")
	f.add(postgres, "floor", "double", "(CASE WHEN rint($1) > $1 THEN rint($1) - 1 ELSE rint($1) END)")
	f.add(postgres, "ceil", "double", "(CASE WHEN rint($1) < $1 THEN -(-1 - rint($1)) ELSE rint($1) END)")
	f.same(both, "round", "exact, int!?")
	f.same(spark, "round", "double, int!?")
	f.add(postgres, "round", "double", "rint($1)")
	f.same(spark, "bround", "exact, int!?")
	f.same(both, "rint", "double")
	f.same(spark, "sqrt", "double")
	f.add(postgres, "sqrt", "double", failingIf("$1 < 0", errNegativeRoot, "sqrt($1)"))
	f.add(both, "&", "integer, integer", "($1 & $2)")
	f.add(both, "|", "integer, integer", "($1 | $2)")
	f.add(spark, "^", "integer, integer", "($1 ^ $2)")
	f.same(spark, "shiftleft shiftright shiftrightunsigned", "word, int")
	f.same(both, "greatest least", "scalar, scalar, scalar*")
}

func (f forms) addStrings() {
	f.same(both, "length", "string")
	f.same(both, "length octet_length bit_length md5 crc32", "binary")
	f.same(both, "octet_length bit_length md5 ascii reverse", "text")
	f.same(spark, "upper lower", "text")
	f.add(postgres, "upper", "string", letterByLetter("upper", "CASE WHEN length(upper(letter)) = 1 THEN upper(letter) ELSE "+iotaCapital()+" END"))
	f.add(postgres, "lower", "string", letterByLetter("lower", "left(lower(letter), 1)"))
	f.same(spark, "substring", "text, int, int?")
	f.add(postgres, "substring", "string, int", "substring($1, greatest($2, 1) + 0 * $2)")
	f.add(postgres, "substring", "string, int, int",
		failingIf("$3 < 0 AND $1 IS NOT NULL AND $2 IS NOT NULL", errNegativeLength, "substring($1, greatest($2, 1) + 0 * $2, int(greatest($3 + (least($2, 1) - 1L), 0) + 0 * $3))"))
	f.same(spark, "left right", "text, int")
	f.add(postgres, "left", "string, int", "left($1, CASE WHEN $2 < 0 THEN length($1) + $2 ELSE $2 END)")
	f.add(postgres, "right", "string, int", "right($1, CASE WHEN $2 < 0 THEN length($1) + $2 ELSE $2 END)")
	f.add(both, "strpos", "text, text", "instr($1, $2)")
	f.same(both, "position contains endswith find_in_set", "text, text")
	f.add(both, "starts_with", "text, text", "startswith($1, $2)")
	f.add(both, "btrim trim", "string", "trim($1)")
	f.same(both, "ltrim rtrim", "string")
	f.same(postgres, "btrim", "text, text")
	f.add(postgres, "ltrim", "text, text", "trim(LEADING $2 FROM $1)")
	f.add(postgres, "rtrim", "text, text", "trim(TRAILING $2 FROM $1)")
	f.same(both, "lpad rpad", "text, int, text?")
	f.same(both, "replace", "text, text, text?")
	f.same(spark, "translate", "text, text, text")
	f.same(spark, "split_part substring_index", "text, text, int")
	f.add(both, "||", "text, text", "concat($1, $2)")
	f.add(postgres, "||", "string, string", "concat($1, $2)")
	f.same(spark, "concat", "text*")
	f.add(postgres, "concat", "text, text*", "concat_ws('', $*)")
	f.same(both, "concat_ws", "text, text*")
	f.add(both, "array_to_string", "texts, text", "array_join($1, $2)")
	f.same(spark, "rlike", "text, text")
	f.same(spark, "regexp_extract regexp_extract_all", "text, text, int?")
	f.same(spark, "regexp_replace", "text, text, text")
	f.same(spark, "split", "text, text, int?")
	f.same(spark, "get_json_object levenshtein", "text, text")
	f.same(spark, "hex sha1", "text")
	f.same(spark, "hex sha1 base64", "binary")
	f.same(spark, "hex bin", "word")
	f.same(spark, "sha2", "binary, int")
	f.same(spark, "hash xxhash64", "key, key*")
}

func (f forms) addMoments() {
	f.same(both, "year quarter month day dayofyear dayofweek weekofyear weekday hour minute second", "moment")
	f.same(both, "last_day unix_date", "date")
	f.same(both, "date_add date_sub add_months", "date, int")
	f.same(both, "datediff", "date, date")
	f.same(spark, "trunc", "date, text")
	f.same(spark, "date_trunc", "text, instant")
	f.same(spark, "months_between", "instant, instant, boolean?")
	f.same(spark, "make_date", "int, int, int")
	f.same(both, "date_from_unix_date", "int")
	f.same(both, "unix_seconds unix_millis unix_micros", "instant")
	f.same(both, "timestamp_seconds timestamp_millis timestamp_micros", "integer")
	f.same(spark, "unix_timestamp", "moment")
	f.same(spark, "unix_timestamp to_date to_timestamp try_to_timestamp", "text, text!?")
	f.same(spark, "date_format", "instant, text!")
	f.same(spark, "from_utc_timestamp to_utc_timestamp", "instant, text!")
}

func (f forms) addCollections() {
	f.same(both, "array map", "any*")
	f.same(both, "struct", "any*")
	f.same(both, "named_struct", "any*")
	f.add(spark, "[]", "array, integer", "$1["+narrowed("$2")+"]")
	f.add(postgres, "[]", "array, integer", "(CASE WHEN $2 BETWEEN 1 AND size($1) THEN $1[CAST($2 - 1 AS int)] END)")
	f.add(both, "[] element_at try_element_at", "map, key", "try_element_at($1, $2)")
	for _, name := range []string{"get", "element_at", "try_element_at"} {
		f.add(both, name, "array, integer", name+"($1, "+narrowed("$2")+")")
	}
	f.same(both, "slice", "array, int, int")
	f.same(both, "size", "array")
	f.same(both, "size map_keys map_values map_entries", "map")
	f.same(both, "array_size flatten", "array")
	f.add(postgres, "cardinality", "list", "array_size($1)")
	f.same(both, "array_contains", "keys, key")
	f.same(spark, "array_position array_remove", "keys, key")
	f.same(both, "array_min array_max array_distinct", "keys")
	f.same(both, "sort_array", "keys, boolean!?")
	f.same(both, "array_union array_intersect array_except arrays_overlap", "keys, keys")
	f.same(spark, "concat", "array, array*")
	f.same(both, "map_contains_key", "map, key")
	f.same(both, "transform filter exists forall", "array, any")
	f.same(both, "transform_values map_filter", "map, any")
	f.add(both, "let", "any, any", "transform(array($1), $2)[0]")
}

// narrowed makes a position an int. One that is too large for that is outside every array either way.
func narrowed(position string) string {
	return fill("int(CASE WHEN $1 NOT BETWEEN -2147483647 AND 2147483647 THEN 2147483647 ELSE $1 END)", position)
}
