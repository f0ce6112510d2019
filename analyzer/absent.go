package analyzer

import (
	"path"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// absentFunctions lists, as patterns, the functions of either engine that are left out on purpose, with what to do instead.
var absentFunctions = []struct{ names, hint string }{
	{"input_file_block_*", "Files are not read in Hadoop's blocks. input_file_name names the file."},
	{"python_worker_logs", "There are no Python workers. A script's standard error is in its failure's detail."},
	{"reflect try_reflect java_method", "There is no JVM. CREATE FUNCTION makes a function in SQL."},
	{"xpath* *_xml", "XML is not supported. regexp_extract can pick text out of it."},
	{"*variant* *parse_json", "Use the type jsonb, or from_json."},
	{"hll_* kll_* theta_* count_min_sketch approx_top_k_*", "Sketches cannot be stored. approx_count_distinct, percentile_approx and approx_top_k are exact."},
	{"*_avro *_protobuf", "Avro is read from files, with read_avro."},
	{"st_*", "There are no geospatial types."},
	{"to_tsvector *to_tsquery ts_*", "There is no full-text search. Use ILIKE or a regular expression."},
	{"int?range numrange daterange tsrange tstzrange", "There are no range types. Use BETWEEN or OVERLAPS."},
	{"setseed", "Give rand a seed of its own."},
}

// refuseAbsent returns the error for a function that is left out, or nil for any other name.
func refuseAbsent(name string) error {
	for _, absent := range absentFunctions {
		for pattern := range strings.FieldsSeq(absent.names) {
			if matches, _ := path.Match(pattern, name); matches {
				return sqlerr.Unsupported("the function %s", name).WithHint("%s", absent.hint)
			}
		}
	}
	return nil
}
