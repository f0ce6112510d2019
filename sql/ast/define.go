package ast

// CreateSchema is CREATE SCHEMA, DATABASE or NAMESPACE.
type CreateSchema struct {
	command
	Name              Name
	IfNotExists       bool
	Comment, Location string
	Properties        []Option
	Owner             *Role
	// Source has the USING and OPTIONS of a remote schema to attach. Only with one may OrReplace be set.
	Source    Storage
	OrReplace bool
}

// CreateView is CREATE VIEW. Spark's CREATE TEMP VIEW ... USING has a Storage in place of a Query.
type CreateView struct {
	command
	Name                   Name
	Persistence            Persistence
	IfNotExists, OrReplace bool
	// Columns have types only with USING.
	Columns    []ColumnDefinition
	Comment    string
	Properties []Option
	Query      *Query
	// Text is the query's source, which parses on its own. A temporary view that a program makes has none.
	Text string
	Storage
}

// CreateIndex is CREATE INDEX.
type CreateIndex struct {
	command
	Name                Identifier
	Table               Name
	Unique, IfNotExists bool
	Keys                []Expr
	Where               Expr
}

// CreateFunction defines a function in SQL.
type CreateFunction struct {
	command
	Name                              Name
	Temporary, IfNotExists, OrReplace bool
	// Parameters may lack names in PostgreSQL, where the body calls them $1, $2 and so on.
	Parameters []ColumnDefinition
	// Returns is nil when it is left to be inferred or is a table.
	Returns *TypeName
	// ReturnsSet is SETOF or TABLE. ReturnsColumns holds the latter's columns, if given.
	ReturnsSet     bool
	ReturnsColumns []ColumnDefinition
	// Strict functions give NULL for any NULL argument.
	Strict  bool
	Comment string
	// Language is in lower case. When it is empty, it is SQL.
	Language string
	// Body is the source of an expression or, if BodyIsQuery is set, of a query.
	Body        string
	BodyIsQuery bool
	// Resources are the kind and location of each file that a function in Java needs. Its body is its class's name.
	Resources []Option
}

// Drop removes objects of one kind.
type Drop struct {
	command
	Kind              ObjectKind
	Names             []Name
	IfExists, Cascade bool
	// Temporary is Spark's DROP TEMPORARY FUNCTION or VARIABLE.
	Temporary bool
	// Signatures holds each function's parameter types, or nil where there were no parentheses.
	Signatures [][]*TypeName
}

// Comment is COMMENT ON. A column's name ends its table's. An empty text removes the comment.
type Comment struct {
	command
	Kind ObjectKind
	Name Name
	Text string
}
