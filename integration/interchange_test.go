package integration

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/integration/outside"
)

// A sampleColumn has an expression of id, which both engines evaluate.
type sampleColumn struct{ name, kind, value string }

// oneOf gives each of some values in turn, and then NULL.
func oneOf(values string) string { return "get(array(" + values + "), CAST(id % 8 AS int))" }

var (
	plainColumns = []sampleColumn{
		{"n", "int", "id"}, {"flag", "boolean", oneOf("true, false")},
		{"big", "bigint", oneOf("-9223372036854775807L - 1, 9223372036854775807L, 0")},
		{"single", "float", oneOf("'1.5', 'NaN', '-Infinity'")}, {"ratio", "double", oneOf("'0.1', '1e300', 'NaN', '-2.5e-300'")},
		{"price", "decimal(9,2)", oneOf("-9999999.99, 0, 1.50")}, {"wide", "decimal(38,10)", oneOf("'-1234567890123456789012345678.0123456789', '0.0000000001'")},
		{"word", "string", oneOf(`'é☃😀', 'a, "b"', 'NULL', 'it\'s'`)}, {"day", "date", oneOf("'2024-02-29', '1969-12-31', '9999-12-31', '1600-01-01'")},
		{"instant", "timestamp", oneOf("'2024-02-29 12:34:56.789', '1969-12-31 23:59:58.5', '9999-12-31 23:59:59', '1900-01-01 00:00:00'")},
	}
	nestedColumns = []sampleColumn{
		{"list", "array<int>", oneOf("array(1, NULL), array(3)")}, {"pairs", "map<string,double>", oneOf("map('a', 1.5, 'b', NULL)")},
		{"record", "struct<a:int,b:array<string>>", oneOf("named_struct('a', 1, 'b', array('x', 'y')), named_struct('a', NULL, 'b', array('z'))")},
	}
	awkwardText = sampleColumn{"lines", "string", oneOf(`'a\nb', 'a\r\nb', 'back\\slash', '\t', '\\"', 'a\u0001b'`)}
	// exactColumns are those that only Spark's binary formats keep.
	exactColumns = []sampleColumn{
		awkwardText, {"empty", "string", oneOf("'', ' '")}, {"bytes", "binary", oneOf("x'00ff', x''")}, {"none", "array<array<int>>", oneOf("array(), array(array())")},
		{"first_day", "date", oneOf("'0001-01-01', '1582-10-04'")}, {"micros", "timestamp", oneOf("'0001-01-01 00:00:00.000001', '1960-01-01 00:00:00.999999'")},
		{"clock", "timestamp_ntz", oneOf("'2024-03-10 02:30:00.000001', '1500-01-01 00:00:00'")},
		{"months", "interval year to month", oneOf("INTERVAL '-1-2' YEAR TO MONTH")}, {"span", "interval day to second", oneOf("INTERVAL '1 02:03:04.5' DAY TO SECOND")},
	}
	smallColumns = []sampleColumn{{"tiny", "tinyint", oneOf("-128, 127")}, {"small", "smallint", oneOf("-32768, 32767")}}
	keyColumns   = []sampleColumn{
		{"n", "int", "id"}, {"k", "string", oneOf(`'a/b', 'x:y', '100%', 'NULL', 'a b=#?', '%2F', 'it\'s'`)},
		{"day", "date", oneOf("'2024-02-29', '1969-12-31'")}, {"part", "int", oneOf("-1, 7, 0")},
	}
	// manyRows fill several pages and row groups, of which a filter skips most.
	manyRows = []sampleColumn{{"n", "bigint", "id"}, {"word", "string", "CASE WHEN id % 3 > 0 THEN concat('w', id) END"},
		{"kind", "string", "concat('k', id DIV 9000)"}, {"price", "decimal(12,2)", "id / 4"}, {"list", "array<bigint>", "slice(array(id, id), 1, CAST(id % 3 AS int))"}}
)

// An exchangedTable is declared alike in both engines. Its exported fields are for exchange.py.
type exchangedTable struct {
	Name, Clauses string
	// Source, if it is set, is the format in which both engines read the other's folder with nothing declared.
	Source string
	// Where picks the rows to compare.
	Where string
	// Zone is the time zone of Spark and of its JVM, which is UTC unless it is set.
	Zone    string
	columns []sampleColumn
	rows    int
	// isReadOnly says that only Spark writes it.
	isReadOnly bool

	Columns, Query, Ours, Theirs string
}

func exchangedTables() (tables []exchangedTable) {
	const someRows = "n BETWEEN 40000 AND 40003 OR word = 'w130001' OR kind = 'k15' AND n % 1000 = 0"
	// A row group spans under three hours, so bounds in the wrong zone would have it skipped.
	const oneSecond = "seen = TIMESTAMP '2024-01-01 04:00:00'"
	seconds := []sampleColumn{{"seen", "timestamp", "TIMESTAMP '2024-01-01 00:00:00' + make_dt_interval(0, 0, 0, id)"}}
	all, hive := slices.Concat(plainColumns, nestedColumns, exactColumns), slices.Concat(plainColumns, nestedColumns, smallColumns)
	for source, codecs := range map[string][]string{"parquet": {"gzip", "zstd", "lz4_raw", "none"}, "orc": {"zlib", "zstd", "lz4", "none"}, "avro": {"deflate", "zstandard", "bzip2", "xz"}} {
		tables = append(tables, exchangedTable{Name: source, Source: source, Clauses: "USING " + source, columns: all},
			exchangedTable{Name: source + "_keys", Source: source, Clauses: "USING " + source + " PARTITIONED BY (k, day, part)", columns: keyColumns},
			exchangedTable{Name: source + "_hive", Clauses: "STORED AS " + source, columns: slices.Concat(plainColumns, nestedColumns)})
		for _, codec := range codecs {
			tables = append(tables, exchangedTable{Name: source + "_" + codec, Source: source, columns: manyRows[:2], rows: 300,
				Clauses: fmt.Sprintf("USING %s OPTIONS (compression '%s')", source, codec)})
		}
	}
	return append(tables, []exchangedTable{
		{Name: "parquet_small", Source: "parquet", Clauses: "USING parquet", columns: smallColumns},
		{Name: "orc_small", Source: "orc", Clauses: "USING orc", columns: smallColumns},
		{Name: "parquet_indexed", Source: "parquet", Clauses: "USING parquet OPTIONS ('parquet.bloom.filter.enabled' 'true')", columns: manyRows, rows: 140_000, Where: someRows},
		{Name: "orc_indexed", Source: "orc", Clauses: "USING orc", columns: manyRows, rows: 140_000, Where: someRows},
		{Name: "orc_west", Source: "orc", Clauses: "USING orc", columns: seconds, rows: 30_000, Where: oneSecond, Zone: "Pacific/Honolulu"},
		{Name: "orc_east", Source: "orc", Clauses: "USING orc", columns: seconds, rows: 30_000, Where: oneSecond, Zone: "Asia/Tokyo"},
		// Spark has no empty key, so that row only has to leave the others readable.
		{Name: "empty_key", Source: "parquet", Clauses: "USING parquet PARTITIONED BY (k)", rows: 3, Where: "n > 0",
			columns: []sampleColumn{keyColumns[0], {"k", "string", oneOf("'', '..', '7'")}}},
		{Name: "buckets", Clauses: "USING parquet CLUSTERED BY (word) INTO 16 BUCKETS", columns: manyRows, rows: 200, Where: "word IN ('w1', 'w50', 'w199')"},
		{Name: "json", Clauses: "USING json", columns: append(slices.Clip(hive), awkwardText)},
		{Name: "json_keys", Clauses: "USING json OPTIONS (compression 'bzip2') PARTITIONED BY (k, day, part)", columns: keyColumns},
		{Name: "csv", Clauses: "USING csv OPTIONS (compression 'gzip')", columns: slices.Concat(plainColumns, smallColumns)},
		{Name: "csv_lines", Clauses: "USING csv OPTIONS (header true, sep ';', multiLine true, compression 'snappy', " +
			"ignoreLeadingWhiteSpace false, ignoreTrailingWhiteSpace false)", columns: append(plainColumns[:1:1], awkwardText)},
		{Name: "csv_keys", Clauses: "USING csv OPTIONS (compression 'lz4') PARTITIONED BY (k, day, part)", columns: keyColumns},
		{Name: "text", Source: "text", Clauses: "USING text OPTIONS (compression 'deflate')", columns: []sampleColumn{{"value", "string", "concat('line ', id)"}}},
		{Name: "delimited", Clauses: "STORED AS TEXTFILE", columns: hive},
		{Name: "delimited_keys", Clauses: `PARTITIONED BY (k) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t'`, columns: keyColumns[:2],
			rows: 7}, // Spark misreads a NULL key of a Hive table, even in its own folders.
		{Name: "escaped", Clauses: `ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' ` +
			`WITH SERDEPROPERTIES ('field.delim' = ',', 'escape.delim' = '\\', 'serialization.null.format' = 'none')`, columns: plainColumns},
		{Name: "opencsv", Clauses: "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'",
			columns: []sampleColumn{{"n", "string", "id"}, {"word", "string", `coalesce(` + oneOf(`'a, "b"', 'é', ' '`) + `, '')`}}},
		{Name: "sequence", Clauses: "STORED AS SEQUENCEFILE", columns: hive, isReadOnly: true},
	}...)
}

// complete fills in what follows from a table's columns and from the folders of both engines.
func (e *exchangedTable) complete(warehouse, theirs string) {
	var declared, values []string
	for _, column := range e.columns {
		declared = append(declared, fmt.Sprintf("`%s` %s", column.name, column.kind))
		values = append(values, fmt.Sprintf("CAST(%s AS %s) AS `%s`", column.value, column.kind, column.name))
	}
	e.Columns, e.Query = strings.Join(declared, ", "), fmt.Sprintf("SELECT %s FROM range(%d)", strings.Join(values, ", "), cmp.Or(e.rows, 8))
	if e.Where, e.Theirs = cmp.Or(e.Where, "true"), filepath.Join(theirs, e.Name); !e.isReadOnly {
		e.Ours = filepath.Join(warehouse, "ours_"+e.Name)
	}
}

// Each engine writes every table from the same query, and compares the other's files with its own answer to that.
func TestSparkReadsOurFilesAndWeReadItsFiles(t *testing.T) {
	spark, err := outside.FindSpark()
	outside.Need(t, err)
	data, folder, tables := t.TempDir(), t.TempDir(), exchangedTables()
	server := startServer(t, "--data", data)
	conn := server.connect(t, "spark")
	for i := range tables {
		e := &tables[i]
		if e.complete(filepath.Join(data, "warehouse"), server.files); !e.isReadOnly {
			query(t, conn, fmt.Sprintf("CREATE TABLE ours_%[1]s (%s) %s; INSERT INTO ours_%[1]s %[4]s", e.Name, e.Columns, e.Clauses, e.Query))
		}
	}
	check(t, os.WriteFile(filepath.Join(folder, "tables.json"), must(json.Marshal(tables))(t), 0o600))
	script := must(filepath.Abs("testdata/interchange/exchange.py"))(t)
	check(t, spark.Submit(t.Context(), folder, "--driver-java-options", "-XX:TieredStopAtLevel=1", script, "tables.json", "problems.json"))
	var problems map[string]string
	check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(folder, "problems.json")))(t), &problems))

	for _, e := range tables {
		t.Run(e.Name, func(t *testing.T) {
			if problem, wasChecked := problems[e.Name]; problem != "" || !wasChecked {
				t.Errorf("in Spark, %s", problem)
			}
			theirs := fmt.Sprintf("%s.`%s`", e.Source, e.Theirs)
			if e.Source == "" {
				theirs = "theirs_" + e.Name
				query(t, conn, fmt.Sprintf("CREATE TABLE %s (%s) %s LOCATION '%s'", theirs, e.Columns, e.Clauses, e.Theirs))
			}
			const printed = "SELECT to_json(struct(*)) FROM %s WHERE %s ORDER BY 1"
			expect(t, conn, fmt.Sprintf(printed, theirs, e.Where), query(t, conn, fmt.Sprintf(printed, "("+e.Query+")", e.Where)))
		})
	}
}
