package format

import (
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/orc"
	"github.com/emberhouse/emberhouse/storage/summary"
)

// Portable is a [Format] whose files say what they hold, so that another engine can find the same values in them.
type Portable interface {
	// Name is what Spark calls it.
	Name() string
	// Stored returns the name and type under which a file holds a projection's column. It is plain if Spark,
	// given those, reads the same values as we do.
	Stored(projection Projection, column int) (field types.Field, isMissing, isPlain bool)
}

func (parquetFormat) Name() string { return "parquet" }

func (parquetFormat) Stored(projection Projection, column int) (field types.Field, isMissing, isPlain bool) {
	return projection.(*parquetProjection).Stored(column)
}

func (orcFormat) Name() string { return "orc" }

func (orcFormat) Stored(projection Projection, column int) (field types.Field, isMissing, isPlain bool) {
	return projection.(*orc.Projection).Stored(column)
}

// ParquetCompression returns the codec that a format was given, and whether it is Parquet.
func ParquetCompression(f Format) (codec string, isParquet bool) {
	parquet, isParquet := f.(parquetFormat)
	return strings.ToLower(parquet.compression), isParquet
}

// Summarize describes a column of a Parquet file in some parts, which are not pieces of one row group, or else in all its rows.
func Summarize(projection Projection, column int, parts ...int) (whole summary.Column) {
	p := projection.(*parquetProjection)
	for i, part := range p.parts {
		if part.Start == 0 && (parts == nil || slices.Contains(parts, i)) {
			whole = whole.Merge(p.Summary(nil, column, i))
		}
	}
	return whole
}
