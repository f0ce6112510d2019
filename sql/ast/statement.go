package ast

// Statement is a [Query] or a command.
type Statement interface{ statement() }

// command marks the structs that are statements.
type command struct{}

func (command) statement() {}
func (*Query) statement()  {}

// Option is one entry of OPTIONS, TBLPROPERTIES, WITH (...) or the like.
// A number or a boolean is kept as text, and a key without a value has an empty one.
type Option struct {
	Position
	Key, Value string
	// List holds a value that is a list of names, as in COPY's FORCE_QUOTE (a, b).
	List []string
}

// ObjectKind is a kind of thing in the catalog.
type ObjectKind uint8

// The kinds of object. A Hive database is a schema.
const (
	TableObject ObjectKind = iota
	ViewObject
	SchemaObject
	ColumnObject
	IndexObject
	FunctionObject
	VariableObject
	StreamObject
	MaterializedViewObject
)

func (k ObjectKind) String() string {
	return [...]string{"TABLE", "VIEW", "SCHEMA", "COLUMN", "INDEX", "FUNCTION", "VARIABLE", "STREAM", "MATERIALIZED VIEW"}[k]
}

// PartitionSpec is PARTITION (column = value, column).
type PartitionSpec []PartitionValue

// PartitionValue is one column of a [PartitionSpec]. Value is nil for a dynamic partition.
type PartitionValue struct {
	Column Identifier
	Value  Expr
}
