package ast

// Set gives a setting a value. SET TIME ZONE sets "timezone".
// SET hivevar:name = value keeps the prefix in Name.
type Set struct {
	command
	// Name has its letter case as written, unless PostgreSQL's grammar folded it.
	Name string
	// Values has several items for a list such as search_path, and none for DEFAULT.
	Values []string
	// Raw is the value as written, quotes and all, which is what ${name} stands for.
	Raw   string
	Local bool
}

// Reset is RESET. Without a name it resets all.
type Reset struct {
	command
	Name string
}

// ShowSetting is SHOW name, or Spark's SET name without a value. Without a name it shows all.
type ShowSetting struct {
	command
	Name string
	// AsPairs asks for Spark's two columns, key and value.
	AsPairs bool
}

// Use is USE schema.
type Use struct {
	command
	Schema Name
}

// DeclareVariable is Spark's DECLARE VARIABLE. Either Type or Default may be nil.
type DeclareVariable struct {
	command
	Name      Name
	OrReplace bool
	Type      *TypeName
	Default   *Source
}

// SetVariable is Spark's SET VAR.
type SetVariable struct {
	command
	Set []Assignment
	// From, if not nil, gives the one row that the values read.
	From []Relation
}

// TransactionKind is a step in a transaction's life.
type TransactionKind uint8

// The transaction statements.
const (
	Begin TransactionKind = iota
	StartTransaction
	Commit
	Rollback
	Savepoint
	Release
	RollbackTo
	SetTransaction
	SetSessionCharacteristics
)

// Transaction begins, ends or configures a transaction.
type Transaction struct {
	command
	Kind      TransactionKind
	Savepoint string
	// Isolation is empty or a level in lower case, such as "repeatable read".
	Isolation string
	ReadOnly  *bool
	Chain     bool
}

// Prepare is PREPARE.
type Prepare struct {
	command
	Name      string
	Types     []*TypeName
	Statement Statement
	Text      string
}

// Execute is EXECUTE of a prepared statement.
type Execute struct {
	command
	Name      string
	Arguments []Expr
}

// ExecuteImmediate runs the statement that is in a string. Its markers, ? or :name, take the arguments.
type ExecuteImmediate struct {
	command
	Text      Expr
	Into      []Name
	Arguments []SelectItem
}

// Deallocate is DEALLOCATE. Without a name it frees all.
type Deallocate struct {
	command
	Name string
}

// DeclareCursor is DECLARE ... CURSOR.
type DeclareCursor struct {
	command
	Name                 string
	Binary, Scroll, Hold bool
	Query                *Query
}

// FetchDirection says how a [Fetch] counts.
type FetchDirection uint8

// The directions. FIRST is Absolute 1, and LAST is Absolute -1.
const (
	Forward FetchDirection = iota
	Backward
	Absolute
	Relative
)

// Fetch is FETCH or MOVE.
type Fetch struct {
	command
	Cursor    string
	Direction FetchDirection
	// Count is math.MaxInt64 for ALL.
	Count int64
	Move  bool
}

// CloseCursor is CLOSE. Without a name it closes all.
type CloseCursor struct {
	command
	Name string
}

// Discard is DISCARD. What is "ALL", "PLANS", "SEQUENCES" or "TEMP".
type Discard struct {
	command
	What string
}

// Unlisten is UNLISTEN, which connection pools send to reset a session.
type Unlisten struct{ command }
