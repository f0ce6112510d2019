package analyzer

import (
	"path"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// absentFunctions lists, as patterns, the functions of either engine that are left out on purpose, with what to do instead.
var absentFunctions = remedies{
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

// functionsElsewhere lists the functions that people bring from DuckDB, Hive, MySQL and the like, with what does their job here.
// The nearest spelling would send them to something unrelated.
var functionsElsewhere = remedies{
	{"read_csv read_json read_parquet read_orc read_avro read_text", "It gives a table, so it goes after FROM."},
	{"read_csv_auto sniff_csv", "Use read_csv, which finds the layout and the types by itself."},
	{"read_json_auto read_ndjson*", "Use read_json, which finds the layout and the types by itself."},
	{"parquet_scan", "Use read_parquet."},
	{"read_xlsx read_excel", "Save the sheet as CSV, and use read_csv."},
	{"delta_scan iceberg_scan", "Write the table out as plain Parquet first, and use read_parquet."},
	{"sqlite_scan postgres_scan mysql_scan dblink", "Use CREATE TABLE name USING jdbc OPTIONS (url '...', dbtable '...')."},
	{"strftime", "Use to_char(t, 'YYYY-MM-DD') or date_format(t, 'yyyy-MM-dd')."},
	{"strptime try_strptime str_to_date date_parse", "Use to_date or to_timestamp, with a pattern of the session's dialect."},
	{"getdate sysdate today", "Use now() or current_date."},
	{"epoch epoch_ms", "Use extract(epoch FROM t), or to_timestamp(seconds) for the reverse."},
	{"time_bucket", "Use date_bin or date_trunc."},
	{"list", "Use array_agg."},
	{"group_concat", "Use string_agg(value, ',')."},
	{"arg_max arg_min argmax argmin", "Use max_by or min_by."},
	{"quantile quantile_cont quantile_disc approx_quantile", "Use percentile(value, 0.5), or percentile_cont or percentile_disc WITHIN GROUP."},
	{"list_transform list_filter list_reduce", "Use transform, filter or reduce."},
	{"list_* sort_array_by", "SHOW FUNCTIONS LIKE 'array*' lists the functions on arrays."},
	{"string_split str_split", "Use string_to_array or split."},
	{"struct_pack", "Use named_struct('a', 1)."},
	{"json_extract json_extract_string json_extract_scalar", "Use get_json_object(value, '$.key'), or the operators -> and ->>."},
	{"parse_url_tuple", "Call parse_url for each part."},
	{"mask_hash", "Use sha2(value, 256)."},
	{"logged_in_user", "Use session_user."},
	{"nextval currval setval lastval", "There are no sequences. Number a column with serial, and read it back with RETURNING."},
}

// remedies pair some patterns of names with a hint.
type remedies []struct{ names, hint string }

// find returns "" if no pattern matches.
func (r remedies) find(name string) string {
	for _, remedy := range r {
		for pattern := range strings.FieldsSeq(remedy.names) {
			if matches, _ := path.Match(pattern, name); matches {
				return remedy.hint
			}
		}
	}
	return ""
}

// refuseAbsent returns the error for a function that is left out, or nil for any other name.
func refuseAbsent(name string) error {
	if hint := absentFunctions.find(name); hint != "" {
		return sqlerr.Unsupported("the function %s", name).WithHint("%s", hint)
	}
	return nil
}
