package jdbc

import (
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/remote"
	"github.com/emberhouse/emberhouse/storage/remote/database"
)

// partition is Spark's way to read a table in parallel: equal ranges of one column. The bounds leave no row out.
type partition struct {
	column, lower, upper string
	count                int
}

func readPartition(options *remote.Options, count int) partition {
	p := partition{strings.Trim(options.Text("partitionColumn"), "\"`"), options.Text("lowerBound"), options.Text("upperBound"), count}
	if p.column+p.lower+p.upper != "" && (p.column == "" || p.lower == "" || p.upper == "" || count == 0) {
		options.Fail("options partitionColumn, lowerBound, upperBound and numPartitions go together")
	}
	return p
}

// ranges returns a condition for each range, or nothing if there is just one.
func (p partition) ranges(ctx context.Context, syntax database.Syntax, columns []database.Column) ([]string, error) {
	i := find(columns, p.column, nameOfColumn)
	if i < 0 {
		return nil, sqlerr.New(sqlerr.UndefinedColumn, "the partitionColumn %q does not exist", p.column)
	}
	t := columns[i].Type
	if t.IsNumeric() {
		t = types.Int64
	} else if t.Kind != types.KindDate && t.Kind != types.KindTimestamp && t.Kind != types.KindTimestampTZ {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the partitionColumn must be a number, a date or a timestamp")
	}
	ends := vector.NewBuilder(nil, types.Unknown, 2)
	ends.AppendString(p.lower)
	ends.AppendString(p.upper)
	read, err := database.Convert(database.NewScope(ctx, nil), ends.Vector(), t)
	if err != nil || read.IntAt(0) > read.IntAt(1) {
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "lowerBound and upperBound must be values of type %s, in that order", t)
	}
	var bounds []string
	for _, bound := range divide(read.IntAt(0), read.IntAt(1), p.count) {
		value := vector.NewBuilder(nil, t, 1)
		value.AppendInt(bound)
		if text, ok := literal(syntax, value.Vector()); ok {
			bounds = append(bounds, text)
		}
	}
	return database.RangesBetween(database.Apply(columns[i].Ranged, syntax.Quote(columns[i].Name)), bounds, true), nil
}

func nameOfColumn(column database.Column) string { return column.Name }

// divide returns the distinct points that cut a span into some equal parts.
func divide(lower, upper int64, parts int) (points []int64) {
	start := decimal.FromInt64(lower)
	span := decimal.FromInt64(upper).Sub(start)
	for i := 1; i < parts; i++ {
		offset, _ := decimal.Quotient(span.Mul(decimal.FromInt64(int64(i))), decimal.FromInt64(int64(parts)), 0) // It is within the span.
		points = append(points, start.Add(offset).Int64())
	}
	return slices.Compact(points)
}
