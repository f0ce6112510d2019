package define

import (
	"context"
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/session/command/write"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// CreateTable prepares every form of CREATE TABLE.
func CreateTable(ctx context.Context, s *task.Session, statement *ast.CreateTable) (*task.Command, error) {
	command := &task.Command{Writes: true}
	if statement.Query != nil {
		a := s.Analyzer(ctx)
		result, err := a.Query(statement.Query)
		if err != nil {
			return nil, err
		}
		command.Plan, command.Parameters = result.Query, a.Parameters()
	}
	command.Run = func(ctx context.Context, s *task.Session, _ task.Emit) (string, error) {
		return createTable(ctx, s, statement, command.Plan)
	}
	return command, nil
}

func createTable(ctx context.Context, s *task.Session, statement *ast.CreateTable, query *plan.Query) (tag string, err error) {
	const plainTag = "CREATE TABLE"
	table, err := newObject(s, metastore.KindTable, statement.Name, statement.Persistence)
	if err != nil {
		return "", err
	}
	if old := rival(s, table); statement.OrReplace && old != nil && (old.Kind == table.Kind && !old.Stream.Materialized || old.Temporary) {
		s.Store.Drop(old.ID)
		succeed(table, old)
	}
	if err := checkNameIsFree(s, table); err != nil {
		return plainTag, unlessExists(s, statement.IfNotExists, err)
	}
	d := &draft{s, table}
	sources, err := d.declare(ctx, statement, query)
	if err != nil {
		return "", err
	}
	entry, err := d.put(ctx)
	if err != nil || query == nil || statement.WithNoData && !entry.IsConnected() {
		return plainTag, err
	}
	if statement.WithNoData { // The write is what makes the table at its source.
		empty := *query
		empty.Root = &plan.Values{Columns: query.Result}
		query = &empty
	}
	rows, err := write.Fill(ctx, s, entry, query, sources)
	return fmt.Sprint("SELECT ", rows), err
}

// draft is a table's definition while a statement works on it.
type draft struct {
	*task.Session
	table *metastore.Object
}

// declare fills in the definition. It returns the column that each of the query's outputs goes to.
func (d *draft) declare(ctx context.Context, statement *ast.CreateTable, query *plan.Query) (sources []metastore.ColumnID, err error) {
	if err := d.setLifetime(statement); err != nil {
		return nil, err
	}
	d.table.Comment = statement.Comment
	if statement.Like != nil {
		if err := d.copyFrom(statement); err != nil {
			return nil, err
		}
	}
	d.table.Properties = withOptions(d.table.Properties, statement.Properties)
	if err := d.setStorage(statement.Storage, statement.External); err != nil {
		return nil, err
	}
	if err := d.checkOwnership(statement.Properties); err != nil {
		return nil, err
	}
	if query != nil {
		sources, err = d.addQueryColumns(query, statement.Columns)
	} else {
		err = d.addColumns(ctx, statement.Columns)
	}
	if err != nil {
		return nil, err
	}
	if d.table.IsConnected() {
		return sources, d.connect(ctx, statement)
	}
	if err := d.arrange(ctx, statement); err != nil {
		return nil, err
	}
	for _, constraint := range statement.Constraints {
		if err := d.addConstraint(ctx, constraint); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

func (d *draft) setLifetime(statement *ast.CreateTable) error {
	switch {
	case statement.OnCommit == ast.PreserveRows:
	case !d.table.Temporary:
		return sqlerr.New(sqlerr.InvalidTableDefinition, "ON COMMIT can only be used on temporary tables")
	case statement.OnCommit == ast.DeleteRows:
		d.table.Table.OnCommit = metastore.DeleteRows
	default:
		d.table.Table.OnCommit = metastore.DropTable
	}
	return nil
}

// copyFrom takes another table's columns. Spark's LIKE takes the way that it is stored too.
func (d *draft) copyFrom(statement *ast.CreateTable) error {
	model, err := d.Relation(statement.Like)
	if err != nil {
		return err
	}
	copied := model.Clone()
	d.table.Columns, d.table.Table.LastColumnID = copied.Columns, max(copied.Table.LastColumnID, metastore.ColumnID(len(copied.Columns)))
	for i := range d.table.Columns {
		column := &d.table.Columns[i]
		if !statement.LikeDefaults {
			column.Default, column.Sequence = metastore.SQL{}, metastore.Sequence{}
		} else if column.Sequence.ID != 0 {
			column.Sequence.ID = d.Store.Store.NewID()
		}
	}
	if statement.LikeConstraints {
		d.table.Table.Constraints = copied.Table.Constraints
		for i := range d.table.Table.Constraints {
			d.table.Table.Constraints[i].ID = d.Store.Store.NewID()
		}
	}
	if statement.LikeDefaults && statement.LikeConstraints && !model.IsConnected() {
		from, to := copied.Table, &d.table.Table
		to.Format, to.Options, to.DataSource, to.PartitionBy, to.Buckets = from.Format, from.Options, from.DataSource, from.PartitionBy, from.Buckets
	}
	return nil
}

// arrange settles the partitions and buckets. As in Hive, partition columns come last.
func (d *draft) arrange(ctx context.Context, statement *ast.CreateTable) error {
	if d.table.IsExternal() {
		if err := d.discover(ctx, statement); err != nil {
			return err
		}
	}
	for _, definition := range statement.PartitionedBy {
		if definition.Type != nil {
			if err := d.addColumn(ctx, definition, len(d.table.Columns)); sqlerr.Is(err, sqlerr.DuplicateColumn) {
				return sqlerr.From(err).WithHint("To partition by a column that the table already has, name it without a type.")
			} else if err != nil {
				return err
			}
		}
		if err := d.partitionBy(definition.Name); err != nil {
			return err
		}
	}
	partitionBy := d.table.Table.PartitionBy
	if err := d.checkHasStoredColumn(); err != nil {
		return err
	}
	slices.SortStableFunc(d.table.Columns, func(a, b metastore.Column) int {
		return slices.Index(partitionBy, a.ID) - slices.Index(partitionBy, b.ID)
	})
	return d.setBuckets(statement.Buckets)
}

func (d *draft) checkHasStoredColumn() error {
	if keys := len(d.table.Table.PartitionBy); keys > 0 && keys == len(d.table.Columns) {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "a table cannot be partitioned by all its columns")
	}
	return nil
}

func (d *draft) partitionBy(name ast.Identifier) error {
	position, err := d.Column(d.table, name)
	if err != nil {
		return err
	}
	column := d.table.Columns[position]
	if slices.Contains(d.table.Table.PartitionBy, column.ID) {
		return task.RepeatedColumn(column.Name).At(name.Pos())
	}
	if !canPartition(column.Type.Type) {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "cannot partition by column %q of type %s", column.Name, column.Type.NameIn(d.Dialect())).At(name.Pos())
	}
	d.table.Table.PartitionBy = append(slices.Clip(d.table.Table.PartitionBy), column.ID)
	return nil
}

// setBuckets claims nothing of a managed table's files that is not so: they are not sorted.
func (d *draft) setBuckets(buckets *ast.Buckets) (err error) {
	const mostBuckets = 100_000 // As in Spark.
	stored := &d.table.Table.Buckets
	if buckets == nil {
		stored.SortBy = nil // LIKE may have brought it.
		return nil
	}
	if stored.Count = buckets.Count; stored.Count < 1 || stored.Count > mostBuckets {
		return sqlerr.New(sqlerr.InvalidParameterValue, "the number of buckets must be from 1 to %d", mostBuckets)
	}
	if stored.By, err = d.columnIDs(buckets.Columns); err != nil {
		return err
	}
	if slices.ContainsFunc(stored.By, func(id metastore.ColumnID) bool { return slices.Contains(d.table.Table.PartitionBy, id) }) {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "a partition column cannot also be a bucket column")
	}
	if stored.SortBy, err = d.columnIDs(buckets.SortedBy); stored.SortBy != nil && !d.table.IsExternal() {
		stored.SortBy = nil
		d.Notify("SORTED BY is not kept: the rows of a bucket stay in the order in which they are written")
	}
	return err
}

func (d *draft) columnIDs(names []ast.Identifier) (ids []metastore.ColumnID, err error) {
	positions, err := d.Columns(d.table, names)
	for _, position := range positions {
		ids = append(ids, d.table.Columns[position].ID)
	}
	return ids, err
}

// put enters the definition in the transaction. A table that moves into a folder must find it empty.
func (d *draft) put(ctx context.Context) (*warehouse.Entry, error) {
	if d.table.Kind == metastore.KindTable && !d.table.IsConnected() {
		if err := d.Tables().CheckDefinition(d.table); err != nil {
			return nil, err
		}
	}
	folder := d.table.Table.Folder
	entry := d.Store.Put(d.table)
	d.table = entry.Clone()
	if entry.Table.Folder == folder {
		return entry, nil
	}
	strays, err := d.Tables().Strays(ctx, entry)
	if err == nil && len(strays) > 0 {
		return nil, sqlerr.New(sqlerr.DuplicateObject, "the folder of table %q already has files, such as %s", entry.Name, strays[0].Path).
			WithHint("Move them away, or choose another name.")
	}
	return entry, err
}
