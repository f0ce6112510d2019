package partition

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/hive"
)

// InferColumns finds the partition columns in some folders' paths.
func InferColumns(paths []string) (columns []catalog.Column) {
	for _, path := range paths {
		for _, key := range hive.ParsePath(path) {
			if !slices.ContainsFunc(columns, func(c catalog.Column) bool { return strings.EqualFold(c.Name, key.Column) }) {
				columns = append(columns, catalog.Column{Name: key.Column, Type: inferKeyType(KeysOf(paths, key.Column))})
			}
		}
	}
	return columns
}

type keySpelling struct {
	pattern *regexp.Regexp
	types   []types.Type
}

// keySpellings are Spark's guesses at a key's type, in order.
var keySpellings = sync.OnceValue(func() []keySpelling {
	return []keySpelling{
		{regexp.MustCompile(`^[-+]?\d+$`), []types.Type{types.Int32, types.Int64, types.Decimal(types.MaxPrecision, 0), types.String}},
		{regexp.MustCompile(`^[-+]?\d{1,15}(\.\d+)?(E[-+]?\d+)?$`), []types.Type{types.Float64}},
		{regexp.MustCompile(`^\d{4}-\d\d-\d\d$`), []types.Type{types.Date}},
		{regexp.MustCompile(`^\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d{1,6})?)?$`), []types.Type{types.TimestampTZ}},
	}
})

func inferKeyType(keys []hive.Key) types.Type {
	keys = slices.DeleteFunc(keys, func(key hive.Key) bool { return key.IsNull })
	for _, spelling := range keySpellings() {
		if len(keys) == 0 || slices.ContainsFunc(keys, func(key hive.Key) bool { return !spelling.pattern.MatchString(key.Value) }) {
			continue
		}
		for _, t := range spelling.types {
			if _, err := Parse(keys, t); err == nil {
				return t
			}
		}
	}
	return types.String
}
