package database

import (
	"context"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/cast/output"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// NewScope returns a scope that reads values as databases write them: in PostgreSQL's forms, and in UTC.
func NewScope(ctx context.Context, arena *vector.Arena) eval.Scope {
	return eval.Scope{Context: ctx, Env: &function.Env{Dialect: types.Postgres, Zone: time.UTC}, Arena: arena}
}

// Convert casts values as storing them in a column of some type would.
func Convert(scope eval.Scope, values *vector.Vector, to types.Type) (*vector.Vector, error) {
	if values.Type.Equal(to) {
		return values, nil
	}
	bound, err := cast.Bind(values.Type, to, cast.Rules{Env: scope.Env, Assignment: true})
	if err != nil {
		return nil, err
	}
	input := new(expr.ColumnSource).New("value", values.Type)
	program := eval.Compile(scope, []*expr.Column{input}, &expr.Call{Function: bound, Args: []expr.Expr{input}})
	converted, err := program.Evaluate(vector.Batch{Len: values.Len, Columns: []*vector.Vector{values}})
	if err != nil {
		return nil, err
	}
	return converted[0], nil
}

// Printer returns what writes values of a type as text. It writes an instant as its wall-clock time in UTC.
func Printer(t types.Type) output.Appender {
	if t.Kind == types.KindTimestampTZ {
		t = types.Timestamp
	}
	return output.For(t, output.Wire, time.UTC)
}

// Text is [Printer] for the one row of a value.
func Text(value *vector.Vector) string { return string(Printer(value.Type)(nil, value, 0)) }

// IsPortable reports whether a value is one that every database can read from its text: a string has no zero
// byte, a number is finite, and a year has four digits.
func IsPortable(value *vector.Vector) bool {
	switch text := Text(value); value.Type.Kind {
	case types.KindString:
		return utf8.ValidString(text) && !strings.Contains(text, "\x00")
	case types.KindFloat32, types.KindFloat64:
		return !strings.ContainsAny(text, "NI") // NaN and Infinity.
	case types.KindDate, types.KindTimestamp, types.KindTimestampTZ:
		return strings.Index(text, "-") == len("2000") && !strings.HasSuffix(text, "BC")
	}
	return true
}

// Enclose puts text between two marks, doubling any inside it.
func Enclose(text, mark string) string {
	return mark + strings.ReplaceAll(text, mark, mark+mark) + mark
}

// Strings runs a short query of some columns of text. A NULL becomes the empty string.
func Strings(ctx context.Context, conn Conn, query string, width int) (found [][]string, err error) {
	columns := make([]types.Type, width)
	for i := range columns {
		columns[i] = types.String
	}
	rows, err := conn.Query(ctx, query, columns)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for {
		const batchRows = 64
		batch, err := rows.Next(NewScope(ctx, nil), batchRows)
		if err != nil || batch.Len == 0 {
			return found, err
		}
		for row := range batch.Len {
			texts := make([]string, width)
			for i, column := range batch.Columns {
				if !column.IsNull(row) {
					texts[i] = column.StringAt(row)
				}
			}
			found = append(found, texts)
		}
	}
}
