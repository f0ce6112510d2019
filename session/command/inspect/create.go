package inspect

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// showCreate writes the statement that would make a table or a view again, in the session's dialect.
func showCreate(ctx context.Context, s *task.Session, statement *ast.Show) ([]row, error) {
	entry, err := find(ctx, s, statement.Table)
	if err != nil {
		return nil, err
	}
	p := printer{entry.Object, s.Dialect()}
	name := quoted(entry.Name)
	if !entry.Temporary {
		_, schema := namespaceOf(s, entry)
		name = quoted(schema) + "." + name
	}
	var members []string
	for _, column := range entry.Columns {
		members = append(members, p.column(column))
	}
	for _, constraint := range entry.Table.Constraints {
		members = append(members, p.constraint(constraint))
	}
	text := fmt.Sprintf("CREATE %s %s (\n  %s)\n", strings.ToUpper(entry.KindName()), name, strings.Join(members, ",\n  "))
	for _, clause := range p.clauses() {
		if clause[1] != "" {
			text += fmt.Sprintf(clause[0], clause[1]) + "\n"
		}
	}
	return []row{{text}}, nil
}

type printer struct {
	*metastore.Object
	dialect types.Dialect
}

// clauses returns the pattern and argument of each clause. One without an argument is left out.
func (p printer) clauses() [][2]string {
	stored := p.Table
	storage, options := [2]string{"STORED AS %s", stored.Format}, "OPTIONS (%s)"
	if stored.DataSource {
		storage[0] = "USING %s"
	} else if class, isText := format.SerDes[stored.Format]; isText {
		storage, options = [2]string{"ROW FORMAT SERDE %s", p.literal(class)}, "WITH SERDEPROPERTIES (%s)"
	}
	assignment := func(key, value string) string { return p.literal(key) + " = " + p.literal(value) }
	buckets := columnList(p.Object, stored.Buckets.By)
	if sorted := columnList(p.Object, stored.Buckets.SortBy); sorted != "" {
		buckets += ") SORTED BY (" + sorted
	}
	return [][2]string{
		storage,
		{options, listed(stored.Options, assignment)},
		{"PARTITIONED BY (%s)", columnList(p.Object, stored.PartitionBy)},
		{fmt.Sprintf("CLUSTERED BY (%%s) INTO %d BUCKETS", stored.Buckets.Count), buckets},
		{"COMMENT %s", p.optionalLiteral(p.Comment)},
		{"LOCATION %s", p.optionalLiteral(stored.Location)},
		{"TBLPROPERTIES (%s)", listed(p.Properties, assignment)},
		{"TRIGGER %s", p.trigger()},
		{"AS %s", p.View.Text},
	}
}

// trigger is empty for the usual one.
func (p printer) trigger() string {
	switch stream := p.Stream; {
	case stream.Every > 0:
		return "EVERY " + strconv.FormatFloat(stream.Every.Seconds(), 'f', -1, 64) + " SECONDS"
	case stream.Trigger == metastore.OnArrival && stream.Materialized:
		return "ON UPDATE"
	case stream.Trigger == metastore.OnRequest && !stream.Materialized:
		return "AVAILABLE NOW"
	}
	return ""
}

func (p printer) column(column metastore.Column) string {
	text := quoted(column.Name)
	if p.Kind == metastore.KindTable && !p.IsMaintained() {
		text += " " + p.typeName(column.Type.Type)
	}
	if sequence := column.Sequence; sequence.ID != 0 {
		when := map[bool]string{true: "ALWAYS", false: "BY DEFAULT"}[sequence.Always]
		text += fmt.Sprintf(" GENERATED %s AS IDENTITY (START WITH %d INCREMENT BY %d)", when, sequence.Start, sequence.Increment)
	}
	if column.NotNull {
		text += " NOT NULL"
	}
	if column.Default.Text != "" {
		text += " DEFAULT " + column.Default.Text
	}
	if column.Comment != "" {
		text += " COMMENT " + p.literal(column.Comment)
	}
	return text
}

// typeName differs from the type's own name in quoting a struct's fields.
func (p printer) typeName(t types.Type) string {
	if !t.IsNested() {
		return strings.ToUpper(t.NameIn(p.dialect))
	}
	fields := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		if fields[i] = p.typeName(field.Type); t.Kind == types.KindStruct {
			fields[i] = quoted(field.Name) + ": " + fields[i]
		}
	}
	kind := map[types.Kind]string{types.KindArray: "ARRAY", types.KindMap: "MAP", types.KindStruct: "STRUCT"}[t.Kind]
	return kind + "<" + strings.Join(fields, ", ") + ">"
}

func (p printer) constraint(constraint metastore.Constraint) string {
	ids := make([]metastore.ColumnID, len(constraint.Columns))
	for i, column := range constraint.Columns {
		ids[i] = column.ID
	}
	rule := "UNIQUE (" + columnList(p.Object, ids) + ")"
	switch constraint.Kind {
	case metastore.PrimaryKey:
		rule = "PRIMARY KEY (" + columnList(p.Object, ids) + ")"
	case metastore.Check:
		rule = "CHECK (" + constraint.Condition.Text + ")"
	}
	return "CONSTRAINT " + quoted(constraint.Name) + " " + rule
}

func (p printer) literal(text string) string {
	if p.dialect == types.Spark {
		return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(text) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

func (p printer) optionalLiteral(text string) string {
	if text == "" {
		return ""
	}
	return p.literal(text)
}

func columnList(table *metastore.Object, ids []metastore.ColumnID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = quoted(table.Columns[table.Position(id)].Name)
	}
	return strings.Join(names, ", ")
}

var plainName = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)

// quoted uses backticks, which keep a name's letter case in both dialects.
func quoted(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
