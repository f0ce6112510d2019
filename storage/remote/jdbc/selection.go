package jdbc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/federation"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/types"
)

// selection is some columns of a node that the database runs.
type selection struct {
	*partner
	node    plan.Node
	columns []*expr.Column
}

func (s *selection) Columns() []catalog.Column {
	columns := make([]catalog.Column, len(s.columns))
	for i, column := range s.columns {
		columns[i] = catalog.Column{Name: column.Name, Type: column.DataType}
	}
	return columns
}

// Statistics implements [catalog.Estimator].
func (s *selection) Statistics(ctx context.Context, request catalog.ScanRequest) (catalog.Statistics, error) {
	if scan, isScan := s.node.(*plan.Scan); !isScan || len(scan.Filters) > 0 {
		return catalog.Statistics{}, errors.ErrUnsupported
	}
	return s.table.Statistics(ctx, request)
}

// Explain implements [catalog.Explainer].
func (s *selection) Explain(catalog.ScanRequest) []string {
	query, _ := s.print(s.node, s.columns, "") // It was accepted.
	lines := []string{"Source: " + s.table.Name, "Remote SQL: " + query}
	if ranges := s.ranges(s.node); len(ranges) > 1 {
		lines = append(lines, fmt.Sprint("Ranges: ", len(ranges)))
	}
	return lines
}

// ranges returns the conditions under which a node is read in parallel, or one that is empty. We choose ranges only
// for a whole table: under a filter that an index serves, each would do all the work.
func (s *selection) ranges(n plan.Node) []string {
	const usualRanges = 8
	scan, isScan := n.(*plan.Scan)
	if isScan && s.description.Ranges != nil && s.table.held == nil && (len(scan.Filters) == 0 || s.table.partition.column != "") {
		if ranges := s.description.Ranges(cmp.Or(s.table.partitions, usualRanges)); ranges != nil {
			return ranges
		}
	}
	return []string{""}
}

// narrowed adds the filters that are known only as a scan starts: the key ranges of joins, and the values of subqueries.
func (s *selection) narrowed(filters []expr.Expr) plan.Node {
	scan, isScan := s.node.(*plan.Scan)
	if !isScan {
		return s.node
	}
	narrowed := *scan
	for _, filter := range filters {
		alone := *scan
		if alone.Filters = []expr.Expr{filter}; !expr.NeedsGuard(filter) && federation.CanRun(s.partner, &alone) {
			narrowed.Filters = append(slices.Clip(narrowed.Filters), filter)
		}
	}
	return &narrowed
}

func (s *selection) Scan(ctx context.Context, request catalog.ScanRequest) (catalog.Scan, error) {
	node, opened := s.narrowed(request.Filters), &scan{connections: s.connections, request: request}
	for _, within := range s.ranges(node) {
		query, err := s.print(node, s.columns, within)
		if err != nil {
			return nil, err
		}
		opened.queries = append(opened.queries, query)
	}
	for _, column := range s.columns {
		opened.sent, opened.wanted = append(opened.sent, s.sentType(column)), append(opened.wanted, column.DataType)
	}
	if len(opened.queries) > 1 {
		return opened, s.connections.share(ctx)
	}
	return opened, nil
}

// sentType returns the type in which the driver reads a column. A number is read straight as the decimal that was
// declared for it, which may have more digits before the point than the one that we would choose.
func (s *selection) sentType(column *expr.Column) types.Type {
	remote, isScanned := s.scanned[column.ID]
	if !isScanned || remote.Type.Kind == types.KindDecimal && column.DataType.Kind == types.KindDecimal {
		return column.DataType
	}
	return remote.Type
}
