package format

import (
	"io"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/datafile"
)

// binaryProperties are, for each format, the table properties that Hive reads as options.
var binaryProperties = map[string][]string{
	"parquet": {"parquet.compression", "parquet.bloom.filter.enabled", "parquet.bloom.filter.fpp"},
	"orc":     {"orc.compress", "orc.row.index.stride", "orc.force.positional.evolution"},
	"avro":    {"avro.output.codec", "avro.schema.literal", "avro.schema.url"},
}

// isBinaryProperty goes by what comes before the name of a column.
func isBinaryProperty(format, key string) bool {
	name, _, _ := strings.Cut(key, "#")
	return slices.Contains(binaryProperties[format], name)
}

// tryEncoder makes an option that is wrong fail now, and not at the first insert.
func tryEncoder(f Format) error {
	trial, err := f.NewEncoder(io.Discard, []Column{{Name: "trial", Type: types.Bool}}, Resources{})
	if err == nil {
		trial.Abort()
	}
	return err
}

func readOptions(request catalog.ScanRequest) datafile.ReadOptions {
	return datafile.ReadOptions{BatchSize: request.BatchSize, UseCache: request.UseCache, Memory: request.Memory}
}

// countedParts returns parts whose numbers of rows are exact.
func countedParts(rows []int) []Part {
	parts, firstRow := make([]Part, len(rows)), int64(0)
	for i, n := range rows {
		parts[i], firstRow = Part{n, firstRow}, firstRow+int64(n)
	}
	return parts
}

func badOption(key, value string) error {
	return sqlerr.New(sqlerr.InvalidParameterValue, "option %q cannot be %q", key, value)
}
