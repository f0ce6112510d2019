package dataframe

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// SaveMode says what to do when the folder or table is there already.
type SaveMode uint8

// The save modes.
const (
	ErrorIfExists SaveMode = iota
	Append
	Overwrite
	Ignore
)

// Writer says how to write a frame. Each method returns a changed copy.
type Writer struct {
	frame       *Frame
	format      string
	mode        SaveMode
	options     []ast.Option
	partitionBy []string
}

// Write starts to write the frame, as Parquet unless [Writer.Format] says otherwise.
func (f *Frame) Write() Writer { return Writer{frame: f, format: "parquet"} }

// Format is one of those of [Reader.Format].
func (w Writer) Format(format string) Writer {
	w.format = strings.ToLower(format)
	return w
}

// Mode replaces [ErrorIfExists].
func (w Writer) Mode(mode SaveMode) Writer {
	w.mode = mode
	return w
}

// Option sets one of the format's options, such as "compression".
func (w Writer) Option(key string, value any) Writer {
	w.options = withOption(w.options, key, value)
	return w
}

// PartitionBy puts the rows in a folder for each value of some columns, as in year=2024/month=1.
func (w Writer) PartitionBy(columns ...string) Writer {
	w.partitionBy = slices.Clone(columns)
	return w
}

// Save writes files in a folder. Overwrite refuses a folder that holds any file but those of an
// earlier Overwrite or first write. Under partitionOverwriteMode = dynamic it replaces only the partitions that it writes.
func (w Writer) Save(ctx context.Context, folder string) error {
	settings, err := w.frame.session.settings()
	if err != nil {
		return inStep("Save", err)
	}
	entries, err := os.ReadDir(folder)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return inStep("Save", err)
	case len(entries) > 0 && (w.mode == Append || w.mode == Overwrite && settings.DynamicOverwrite && len(w.partitionBy) > 0):
		return inStep("Save", w.insertInFolder(ctx, folder))
	case len(entries) == 0 || w.mode == Overwrite:
		return w.frame.inside(ctx, "Save", func(query *ast.Query) ast.Statement { return w.export(query, folder) }, client{})
	case w.mode == Ignore:
		return nil
	}
	return inStep("Save", fmt.Errorf("%s: %w", folder, fs.ErrExist))
}

func (w Writer) export(query *ast.Query, folder string) ast.Statement {
	options := withOption(w.options, "format", w.format)
	if w.format == "csv" && !slices.ContainsFunc(options, func(option ast.Option) bool { return option.Key == "header" }) {
		options = withOption(options, "header", false) // COPY would write one, which Load does not expect.
	}
	if len(w.partitionBy) > 0 {
		options = append(options, ast.Option{Key: "partition_by", List: w.partitionBy})
	}
	return &ast.Copy{Query: query, Path: strings.TrimSuffix(folder, "/") + "/", Options: options}
}

// insertInFolder inserts into an external table that lasts only as long as that takes.
func (w Writer) insertInFolder(ctx context.Context, folder string) error {
	schema, err := w.frame.Schema(ctx)
	if err != nil {
		return err
	}
	table := w.temporaryTable()
	table.External, table.Location = true, folder
	table.Columns = mapped(schema, func(column types.Field) ast.ColumnDefinition {
		return ast.ColumnDefinition{Name: identifier(column.Name), Type: typeNameOf(column.Type)}
	})
	return w.insertThrough(ctx, "Save", table)
}

// insertThrough inserts into a temporary table that stands for rows kept elsewhere, and drops it.
func (w Writer) insertThrough(ctx context.Context, action string, table *ast.CreateTable) error {
	if err := w.frame.session.do(ctx, table); err != nil {
		return err
	}
	return errors.Join(w.insert(ctx, action, table.Name, w.mode == Overwrite), w.drop(ctx, table))
}

func (w Writer) drop(ctx context.Context, table *ast.CreateTable) error {
	return w.frame.session.do(context.WithoutCancel(ctx), &ast.Drop{Names: []ast.Name{table.Name}})
}

func (w Writer) temporaryTable() *ast.CreateTable {
	table := w.table(ast.NewName(0, "written_"+strings.ToLower(rand.Text())))
	table.Persistence = ast.Temporary
	return table
}

func (w Writer) table(name ast.Name) *ast.CreateTable {
	partitions := mapped(w.partitionBy, func(column string) ast.ColumnDefinition { return ast.ColumnDefinition{Name: identifier(column)} })
	return &ast.CreateTable{Name: name, Storage: ast.Storage{Using: w.format, Options: w.options}, PartitionedBy: partitions}
}

// SaveAsTable creates a table of the rows. Overwrite replaces one that is there, definition and all. Append
// adds to it by column name, in the format and partitions that it has.
func (w Writer) SaveAsTable(ctx context.Context, name string) error {
	if w.mode == Append {
		if _, err := w.frame.session.Table(name).Schema(ctx); !sqlerr.Is(err, sqlerr.UndefinedTable) {
			return w.insert(ctx, "SaveAsTable", dotted(name), false)
		}
	}
	return w.frame.inside(ctx, "SaveAsTable", func(query *ast.Query) ast.Statement {
		table := w.table(dotted(name))
		table.Query, table.OrReplace, table.IfNotExists = query, w.mode == Overwrite, w.mode == Ignore
		return table
	}, client{})
}

// InsertInto adds the rows to a table by column name or, under Overwrite, puts them in place of its own.
func (w Writer) InsertInto(ctx context.Context, table string) error {
	if len(w.options)+len(w.partitionBy) > 0 {
		return inStep("InsertInto", errors.New("the table has its own options and partitions"))
	}
	return w.insert(ctx, "InsertInto", dotted(table), w.mode == Overwrite)
}

func (w Writer) insert(ctx context.Context, action string, table ast.Name, overwrite bool) error {
	return w.frame.inside(ctx, action, func(query *ast.Query) ast.Statement {
		return &ast.Insert{Table: &ast.Table{Name: table}, Query: query, ByName: true, Overwrite: overwrite}
	}, client{})
}
