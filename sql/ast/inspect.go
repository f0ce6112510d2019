package ast

// ShowKind is what a [Show] lists.
type ShowKind uint8

// The things to list.
const (
	ShowTables ShowKind = iota
	ShowViews
	ShowSchemas
	ShowCatalogs
	ShowCurrentSchema
	ShowColumns
	ShowPartitions
	ShowProperties
	ShowCreateTable
	ShowStreams
	ShowTableExtended
	ShowFunctions
	ShowUserFunctions
	ShowSystemFunctions
)

// Show is one of Spark's SHOW statements. PostgreSQL's is [ShowSetting].
type Show struct {
	command
	Kind   ShowKind
	Table  Name
	Schema Name
	// Pattern follows LIKE: * stands for anything, and | separates alternatives.
	Pattern   *string
	Partition PartitionSpec
	// Key is the one property asked for.
	Key string
}

// Describe is DESCRIBE of a table, schema or function or, when Query is set, of a query.
type Describe struct {
	command
	Kind      ObjectKind
	Name      Name
	Extended  bool
	Partition PartitionSpec
	Column    Name
	Query     *Query
}

// Explain is EXPLAIN.
type Explain struct {
	command
	Statement Statement
	// Extended is Spark's EXTENDED or PostgreSQL's VERBOSE.
	Analyze, Extended bool
	// Options holds the others, in lower case: Spark's formatted, cost and codegen, and PostgreSQL's format, costs and so on.
	Options []Option
}

// Cache is CACHE TABLE. With a Query it also defines a temporary view.
type Cache struct {
	command
	Table   Name
	Lazy    bool
	Options []Option
	Query   *Query
	Text    string
}

// Uncache is UNCACHE TABLE or, without a table, CLEAR CACHE.
type Uncache struct {
	command
	Table    Name
	IfExists bool
}

// Analyze is ANALYZE or VACUUM. Without tables it means all of them, or all of Schema.
type Analyze struct {
	command
	Tables    []Name
	Schema    Name
	Partition PartitionSpec
	Columns   []Identifier
	Vacuum    bool
}

// Refresh is REFRESH TABLE or REFRESH 'path'.
type Refresh struct {
	command
	Table Name
	Path  string
}

// Repair is MSCK REPAIR TABLE or ALTER TABLE ... RECOVER PARTITIONS.
type Repair struct {
	command
	Table     Name
	Add, Drop bool
}

// ImportHive is IMPORT HIVE [FROM 'url'] [DRY RUN].
type ImportHive struct {
	command
	// URL is empty for the server's own metastore.
	URL    string
	DryRun bool
}

// Optimize is OPTIMIZE, which merges a table's small files.
type Optimize struct {
	command
	Table Name
}
