package metastore

import (
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
)

// ID names an object for as long as it exists, whatever it is renamed to. It serves as its OID.
type ID uint32

// The objects that every warehouse has. PublicSchema and FirstID are PostgreSQL's numbers.
const (
	PublicSchema     ID = 2200
	GlobalTempSchema ID = 2201
	FirstID          ID = 16384
)

// Kind says what an object is.
type Kind string

// The kinds of object.
const (
	KindSchema   Kind = "schema"
	KindTable    Kind = "table"
	KindView     Kind = "view"
	KindFunction Kind = "function"
	KindRole     Kind = "role"
	// KindState is a table of what a stream remembers. In place of a schema it has the stream's table.
	KindState Kind = "state"
	// KindExport is a folder that one transaction writes as it would an external table. It is never committed.
	KindExport Kind = "export"
)

// Object defines a schema, table, view, function or role. Once shared it is immutable: change a copy.
//
// Its JSON form is what the metastore holds, so a key may be added but never renamed or reused.
type Object struct {
	ID   ID   `json:"-"`
	Kind Kind `json:"-"`
	// Schema holds the object. It is zero for a schema or a role.
	Schema ID     `json:"-"`
	Name   string `json:"-"`
	// Temporary objects are never stored.
	Temporary bool `json:"-"`

	Owner      ID                `json:"owner,omitempty"`
	Grants     Grants            `json:"grants,omitempty"`
	Comment    string            `json:"comment,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
	// Columns are those of a table or a view.
	Columns []Column `json:"columns,omitempty"`

	Table    Table    `json:"table,omitzero"`
	View     Body     `json:"view,omitzero"`
	Function Function `json:"function,omitzero"`
	Role     Role     `json:"role,omitzero"`
	// Hive is set for a table or a view that a Hive metastore defined.
	Hive   *HiveOrigin `json:"hive,omitempty"`
	Stream Stream      `json:"stream,omitzero"`
}

// HiveOrigin says where a definition came from.
type HiveOrigin struct {
	Database string `json:"database"`
	Name     string `json:"name"`
	// Fingerprint changes when the definition does in Hive.
	Fingerprint string `json:"fingerprint"`
}

// ColumnID numbers a column within its table, from 1. A dropped column's number is not used again.
type ColumnID int32

// Column is a column of a table or a view, or a function's parameter.
type Column struct {
	ID       ColumnID `json:"id"`
	Name     string   `json:"name"`
	Type     Type     `json:"type"`
	NotNull  bool     `json:"not_null,omitempty"`
	Comment  string   `json:"comment,omitempty"`
	Default  SQL      `json:"default,omitzero"`
	Sequence Sequence `json:"sequence,omitzero"`
}

// SQL is an expression or a query as it was written.
type SQL struct {
	Text    string  `json:"text"`
	Dialect Dialect `json:"dialect"`
}

// Sequence numbers the rows of a serial or identity column. Restarting it gives it a new ID.
type Sequence struct {
	ID        ID    `json:"id"`
	Start     int64 `json:"start"`
	Increment int64 `json:"increment"`
	// Identity is false for a serial column. Always refuses values that an INSERT gives.
	Identity bool `json:"identity,omitempty"`
	Always   bool `json:"always,omitempty"`
}

// Table says how a table's rows are stored, and what they must satisfy.
type Table struct {
	Format  string            `json:"format"`
	Options map[string]string `json:"options,omitempty"`
	// DataSource is set for a table declared with USING, which Spark overwrites differently from Hive's.
	DataSource bool `json:"data_source,omitempty"`
	// Folder is a managed table's place within the warehouse, and Location an external table's
	// absolute path. A temporary table may have neither.
	Folder   string `json:"folder,omitempty"`
	Location string `json:"location,omitempty"`
	// DeclaredOnly gives an external table only its declared partitions, as in Hive, and not all that its folder holds.
	DeclaredOnly bool `json:"declared_only,omitempty"`

	// Connector is set when Format names one, and the rows are not in files.
	Connector *Connector `json:"connector,omitempty"`

	PartitionBy  []ColumnID   `json:"partition_by,omitempty"`
	Buckets      Buckets      `json:"buckets,omitzero"`
	Constraints  []Constraint `json:"constraints,omitempty"`
	LastColumnID ColumnID     `json:"last_column_id"`

	// OnCommit is what becomes of a temporary table when a transaction ends.
	OnCommit OnCommit `json:"-"`
}

// Connector says how a connector's table came to be.
type Connector struct {
	// Inferred columns follow the source's when the table is refreshed.
	Inferred bool `json:"inferred,omitempty"`
	// Attached is set for a table that came with its schema.
	Attached bool `json:"attached,omitempty"`
	// UsesFile says that the options name a file of the server's.
	UsesFile bool `json:"uses_file,omitempty"`
}

// OnCommit is a temporary table's fate at the end of each transaction.
type OnCommit uint8

// The fates of a temporary table.
const (
	PreserveRows OnCommit = iota
	DeleteRows
	DropTable
)

// Buckets is a CLUSTERED BY clause.
type Buckets struct {
	Count  int        `json:"count"`
	By     []ColumnID `json:"by"`
	SortBy []ColumnID `json:"sort_by,omitempty"`
}

// ConstraintKind says what a constraint demands.
type ConstraintKind string

// The kinds of constraint.
const (
	Check      ConstraintKind = "check"
	Unique     ConstraintKind = "unique"
	PrimaryKey ConstraintKind = "primary_key"
)

// Constraint is a rule that a table's rows keep.
type Constraint struct {
	ID   ID             `json:"id"`
	Name string         `json:"name"`
	Kind ConstraintKind `json:"kind"`
	// Columns are the key, or the columns that Condition reads.
	Columns   []BoundColumn `json:"columns,omitempty"`
	Condition SQL           `json:"condition,omitzero"`
}

// BoundColumn ties the name that stored SQL uses to a column, which may have been renamed since.
type BoundColumn struct {
	ID   ColumnID `json:"id"`
	Name string   `json:"name"`
}

// Bound ties the column's present name to it.
func (c Column) Bound() BoundColumn { return BoundColumn{c.ID, c.Name} }

// Body is a stored query with what is needed to read it again as it was meant.
type Body struct {
	SQL
	SearchPath []string `json:"search_path,omitempty"`
	// Bindings are the tables and views that it named when it was created.
	Bindings []Binding `json:"bindings,omitempty"`
	// Built is [catalog.View.Built]. Only a temporary view has it.
	Built any `json:"-"`
}

// Binding ties a name in a stored query to a table or view, and the columns that it then had.
type Binding struct {
	// Name is as it was written, in parts.
	Name    []string      `json:"name"`
	Object  ID            `json:"object"`
	Columns []BoundColumn `json:"columns,omitempty"`
}

// Function is a function written in SQL.
type Function struct {
	Body
	Language   string   `json:"language"`
	Parameters []Column `json:"parameters,omitempty"`
	// Result is a struct of the columns when ReturnsSet is set.
	Result     Type `json:"result,omitzero"`
	ReturnsSet bool `json:"returns_set,omitempty"`
	Strict     bool `json:"strict,omitempty"`
	// Resources are set for a function in Java.
	Resources []catalog.Resource `json:"resources,omitempty"`
}

// IsRelation reports whether the object is a table or a view.
func (o *Object) IsRelation() bool { return o.Kind == KindTable || o.Kind == KindView }

// IsExternal reports whether the object is a table whose rows belong to someone else.
func (o *Object) IsExternal() bool { return o.Table.Location != "" || o.IsConnected() }

// IsConnected reports whether the object is an external table that has a connector in place of files.
func (o *Object) IsConnected() bool { return o.Table.Connector != nil }

// Position returns the index in Columns of a column, or -1 if it has been dropped.
func (o *Object) Position(id ColumnID) int {
	return slices.IndexFunc(o.Columns, func(c Column) bool { return c.ID == id })
}

// Clone returns a copy whose fields, columns and constraints may be changed.
func (o *Object) Clone() *Object {
	clone := *o
	clone.Columns, clone.Table.Constraints = slices.Clone(o.Columns), slices.Clone(o.Table.Constraints)
	return &clone
}

// Collides reports whether two objects may not both exist: tables and views share their names,
// and functions are told apart by their parameters' types.
func (o *Object) Collides(other *Object) bool {
	sameType := func(a, b Column) bool { return a.Type.Equal(b.Type.Type) }
	return o.ID != other.ID && o.Schema == other.Schema && o.Name == other.Name &&
		(o.Kind == other.Kind || o.IsRelation() && other.IsRelation()) &&
		slices.EqualFunc(o.Function.Parameters, other.Function.Parameters, sameType)
}
