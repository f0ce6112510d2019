package write

import (
	"context"

	"github.com/emberhouse/emberhouse/session/command/task"
)

// delegate has a cluster write a step's rows to files, if they all come from there and need nothing done
// to them here. Otherwise they come back, and are checked and written as any others are.
func (st *step) delegate(ctx context.Context, s *task.Session, out *sink, changed *changedRows) (count int64, isDone bool, err error) {
	onlyAdds := st.adds && !st.removes && st.numbered == nil && st.arbiters == nil && changed == nil
	if !onlyAdds || s.FileMaker == nil || out.writer == nil || len(out.checks)+len(out.keys) > 0 {
		return 0, false, nil
	}
	order, ok := out.writer.Order()
	if !ok || len(order.Columns) != len(st.query.analyzed.Result) {
		return 0, false, nil
	}
	if err := st.query.optimize(ctx, s); err != nil {
		return 0, true, err
	}
	fill, err := s.FileMaker(ctx, st.query.optimized)
	if fill == nil {
		return 0, err != nil, err
	}
	for position, column := range out.Columns {
		if column.NotNull {
			order.Columns[position].IfNull = out.nullViolation(column.Name)
		}
	}
	count, err = out.writer.Adopt(ctx, order, fill)
	return count, true, err
}
