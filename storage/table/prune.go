package table

import (
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/summary"
)

// KeptPartitions marks the partitions that may pass the filters that read only partition columns.
// A column of keys is nil if its values are not known.
func (s *Shape) KeptPartitions(ctx context.Context, request catalog.ScanRequest, keys vector.Batch) []bool {
	kept := slices.Repeat([]bool{true}, keys.Len)
	var inputs []*expr.Column
	values := vector.Batch{Len: keys.Len}
	for i, column := range request.Columns {
		if ordinal := request.Ordinals[i]; ordinal < len(s.columns) && s.keyOf[ordinal] >= 0 && keys.Columns[s.keyOf[ordinal]] != nil {
			inputs, values.Columns = append(inputs, column), append(values.Columns, keys.Columns[s.keyOf[ordinal]])
		}
	}
	if len(inputs) == 0 || request.Env == nil || keys.Len == 0 {
		return kept
	}
	scope := eval.Scope{Context: ctx, Env: request.Env}
	for _, filter := range request.Filters {
		if !expr.Columns(filter).SubsetOf(expr.SetOf(inputs...)) || !expr.IsDeterministic(filter) || expr.Contains(filter, isUnbound) {
			continue
		}
		// A filter that fails prunes nothing: only the rows that reach it may raise its error.
		if result, err := eval.Compile(scope, inputs, filter).Evaluate(values); err == nil {
			for partition, passes := range eval.Truths(nil, result[0]) {
				kept[partition] = kept[partition] && passes
			}
		}
	}
	return kept
}

// isUnbound reports whether a node has no value yet, as a parameter or a subquery has not while a plan is made.
func isUnbound(e expr.Expr) bool {
	switch e.(type) {
	case *expr.Column, *expr.Literal, *expr.Call, *expr.Lambda, *expr.Case, *expr.Coalesce,
		*expr.Compare, *expr.And, *expr.Or, *expr.Not, *expr.IsNull, *expr.In:
		return false
	}
	return true
}

// mayPass reports whether some rows may pass some filters, given a description of each of the scan's columns.
func (s *scan) mayPass(filters []expr.Expr, describe func(i int) summary.Column) bool {
	lookup := func(column *expr.Column) summary.Column {
		i := slices.IndexFunc(s.request.Columns, func(c *expr.Column) bool { return c.ID == column.ID })
		if i < 0 || s.request.Ordinals[i] >= len(s.columns) {
			return summary.Column{}
		}
		return describe(i)
	}
	return !slices.ContainsFunc(filters, func(filter expr.Expr) bool { return !summary.MayPass(filter, lookup) })
}

func (s *scan) fileMayPass(file int) bool {
	return s.mayPass(s.request.Filters, func(i int) summary.Column {
		if ordinal := s.request.Ordinals[i]; s.IsStored(ordinal) {
			return s.Summary(s.Files[file].File, ordinal)
		}
		return summary.Column{}
	})
}

func (s *scan) passingParts(source int, file *openFile) []int {
	scratch := vector.NewArena(nil)
	defer scratch.Free()
	// The metastore's statistics have already spoken for a file of ours that has one part.
	isVouchedFor := len(file.parts) == 1 && s.Files[source].Statistics != nil
	passing := make([]int, 0, len(file.parts))
	for index := range file.parts {
		if isVouchedFor || s.partMayPass(scratch, s.request.Filters, file, index) {
			passing = append(passing, index)
		}
	}
	return passing
}

func (s *scan) partMayPass(a *vector.Arena, filters []expr.Expr, file *openFile, part int) bool {
	return s.mayPass(filters, func(i int) summary.Column {
		if s.slots[i] >= 0 {
			return file.projection.Summary(a, s.slots[i], part)
		}
		return summary.Column{}
	})
}

// batchMayPass goes by the bounds that gathered integers carry.
func (s *scan) batchMayPass(batch vector.Batch) bool {
	return s.mayPass(s.request.Filters, func(i int) summary.Column {
		v := batch.Columns[s.request.Ordinals[i]]
		described := summary.Column{Rows: int64(batch.Len), Nulls: -1}
		if v.Type.Layout() == types.LayoutInteger && v.Bounded && v.Width <= 8 {
			described.Min, described.Max = vector.Of(v.Type, v.Min), vector.Of(v.Type, v.Max)
		}
		return described
	})
}
