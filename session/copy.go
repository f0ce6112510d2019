package session

import (
	"io"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/define"
	"github.com/emberhouse/emberhouse/session/copydata"
	"github.com/emberhouse/emberhouse/session/copyfile"
	"github.com/emberhouse/emberhouse/session/cursor"
	"github.com/emberhouse/emberhouse/session/supplied"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

func (t *task) compileCopy(node *ast.Copy) (*compiled, error) {
	rows := node.Query
	if rows == nil {
		rows = selectFrom(&ast.Table{Name: node.Table}, node.Columns, nil)
	}
	if node.Path != "" {
		c := copyfile.New(node, t.engine.store.Tables.IsFolder(t.ctx, node.Path))
		plain, isPlain := c.AsPostgres()
		if !isPlain {
			return t.compileFileCopy(c, rows)
		}
		node = plain
	}
	query, err := t.compileCopied(node, rows)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(query.columns))
	for i, column := range query.columns {
		names[i] = column.Name
	}
	format, err := copydata.NewFormat(node.Options, names)
	if err != nil {
		return nil, err
	}
	run := func(t *task, _ emitter) (string, error) {
		if t.hasSpoken = node.Path == ""; node.From {
			return asCopyTag(t.copyIn(node, format, query.columns))
		}
		return asCopyTag(t.copyOut(node.Path, query, format))
	}
	copying := &compiled{parameters: query.parameters, writes: node.From, run: run}
	if isCopyToClient(node) {
		copying.lookups = query.lookups
	}
	return copying, nil
}

// isCopyToClient finds the one kind of COPY whose plan depends on no more than its query's does, and so can be kept.
func isCopyToClient(node *ast.Copy) bool { return !node.From && node.Path == "" }

// compileCopied compiles the query of a COPY's rows. A COPY FROM only learns of its table's columns
// this way, and for that it needs no privilege.
func (t *task) compileCopied(node *ast.Copy, rows *ast.Query) (*compiled, error) {
	if !node.From {
		return t.compileQuery(rows)
	}
	superuser := t.actingUser().Roles.User(metastore.FirstUser)
	describer := *t
	describer.user = superuser
	return describer.compileQuery(rows)
}

// selectFrom builds SELECT columns FROM table WHERE condition. No columns means all.
func selectFrom(table *ast.Table, columns []ast.Identifier, condition ast.Expr) *ast.Query {
	block := &ast.Select{From: []ast.Relation{table}, Where: condition}
	for _, name := range columns {
		block.Items = append(block.Items, ast.SelectItem{Expr: &ast.Column{Position: name.Position, Name: ast.Name{name}}})
	}
	if len(columns) == 0 {
		block.Items = []ast.SelectItem{{Expr: &ast.Star{}}}
	}
	return &ast.Query{Body: block}
}

func asCopyTag(tag string, err error) (string, error) {
	return "COPY" + tag[max(strings.LastIndexByte(tag, ' '), 0):], err
}

// copyOut writes to a file, or to the client if the path is empty.
func (t *task) copyOut(path string, query *compiled, format *copydata.Format) (tag string, err error) {
	if path != "" {
		err = t.engine.store.Exports.ReplaceFile(t.ctx, path, nil, func(file io.Writer) (err error) {
			tag, err = t.encodeCopy(query, format, func(row []byte) error {
				_, err := file.Write(row)
				return err
			})
			return err
		})
		return tag, err
	}
	t.client.StartCopyOut(format.Binary, len(query.columns))
	if tag, err = t.encodeCopy(query, format, t.client.CopyRow); err == nil {
		t.client.EndCopyOut()
	}
	return tag, err
}

func (t *task) encodeCopy(query *compiled, format *copydata.Format, send func(row []byte) error) (tag string, err error) {
	encoders := make([]pgtypes.Encoder, len(query.columns))
	for i, column := range query.columns {
		encoders[i] = t.Encoder(column.Type, format.Binary)
	}
	writer, err := copydata.NewWriter(format, encoders, send)
	if err != nil {
		return "", err
	}
	if tag, err = query.run(t, writer.Write); err != nil {
		return "", err
	}
	return tag, writer.Close()
}

func (t *task) copyIn(node *ast.Copy, format *copydata.Format, columns []Column) (tag string, err error) {
	data := copydata.NewTable(format, catalogColumns(columns))
	insert, err := t.compileCopyInsert(node, data)
	if err != nil {
		return "", err
	}
	if node.Path != "" {
		file, err := t.engine.store.Tables.OpenFile(t.ctx, node.Path)
		if err != nil {
			return "", err
		}
		defer file.Close() //nolint:errcheck // It was only read.
		data.Attach(io.NewSectionReader(file, 0, file.Identity().Size))
		return insert.run(t, cursor.Discard)
	}
	stream, err := t.client.CopyIn(t.ctx, format.Binary, len(columns))
	if err != nil {
		return "", err
	}
	data.Attach(stream)
	if tag, err = insert.run(t, cursor.Discard); err == nil {
		_, err = io.Copy(io.Discard, stream) // A condition that no row can pass leaves the data unread.
	}
	return tag, err
}

func catalogColumns(columns []Column) []catalog.Column {
	converted := make([]catalog.Column, len(columns))
	for i, column := range columns {
		converted[i] = catalog.Column{Name: column.Name, Type: column.Type}
	}
	return converted
}

// compileCopyInsert compiles INSERT INTO table BY NAME SELECT columns FROM data, which fills in defaults and checks rows as any insert does.
func (t *task) compileCopyInsert(node *ast.Copy, data catalog.Table) (*compiled, error) {
	rows := selectFrom(supplied.Table(node.Table.Last()), node.Columns, node.Where)
	insert := &ast.Insert{Table: &ast.Table{Name: node.Table}, ByName: true, OverrideIdentity: true, Query: rows}
	return t.compileCommand(insert, supplied.WithRows(t.catalog(), data))
}

func (t *task) compileFileCopy(c copyfile.Copy, rows *ast.Query) (*compiled, error) {
	switch {
	case c.Format == "":
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the name %q does not say what format it has", c.Path).
			WithHint("Add an option such as (FORMAT parquet).")
	case c.From && c.PartitionBy != nil:
		return nil, sqlerr.New(sqlerr.SyntaxError, "PARTITION_BY is only for COPY TO")
	case c.From:
		return t.compileCopyFromFiles(c, rows)
	}
	export := define.Export{Verb: "COPY", Query: rows, PartitionBy: c.PartitionBy, IsFile: !c.IsFolder,
		Storage: ast.Storage{Using: c.Format, Options: c.FormatOptions(), Location: c.Path}}
	return t.compilePrepared(t.catalog(), export.Prepare)
}

// compileCopyFromFiles inserts by name from a format that has types of its own, and reads any other as the table's columns.
func (t *task) compileCopyFromFiles(c copyfile.Copy, rows *ast.Query) (*compiled, error) {
	target, err := t.compileCopied(c.Copy, rows)
	if err != nil {
		return nil, err
	}
	options := map[string]string{}
	for _, option := range c.FormatOptions() {
		options[option.Key] = option.Value
	}
	var files catalog.Table
	if slices.Contains([]string{"parquet", "orc", "avro"}, c.Format) {
		files, err = t.catalog().Files(t.ctx, c.Format, c.Path, options)
	} else {
		files, err = t.engine.store.Tables.OpenPathAs(t.ctx, c.Format, c.Path, options, catalogColumns(target.columns))
	}
	if err != nil {
		return nil, err
	}
	insert, err := t.compileCopyInsert(c.Copy, files)
	if err != nil {
		return nil, err
	}
	return &compiled{writes: true, run: func(t *task, emit emitter) (string, error) { return asCopyTag(insert.run(t, emit)) }}, nil
}
