package session

import (
	"io"
	"strings"

	"github.com/emberhouse/emberhouse/session/copydata"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

func (t *task) compileCopy(node *ast.Copy) (*compiled, error) {
	rows := node.Query
	if rows == nil {
		rows = selectFrom(&ast.Table{Name: node.Table}, node.Columns, nil)
	}
	if node.Path != "" {
		c := t.newFileCopy(node)
		plain, isPlain := c.asPostgres()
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
	return &compiled{parameters: query.parameters, writes: node.From, run: run}, nil
}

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
		return insert.run(t, discardRows)
	}
	stream, err := t.client.CopyIn(t.ctx, format.Binary, len(columns))
	if err != nil {
		return "", err
	}
	data.Attach(stream)
	if tag, err = insert.run(t, discardRows); err == nil {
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
	rows := selectFrom(clientTable(node.Table.Last()), node.Columns, node.Where)
	insert := &ast.Insert{Table: &ast.Table{Name: node.Table}, ByName: true, OverrideIdentity: true, Query: rows}
	return t.compileCommand(insert, withClientRows{t.catalog(), data})
}
