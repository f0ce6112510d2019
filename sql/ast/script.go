package ast

// Script is Hive's TRANSFORM: the rows that a command writes when it is given those of a query, a line each.
type Script struct {
	Position
	Input   *Query
	Command string
	// Columns are those after AS, if any. One without a type is a string.
	Columns []ColumnDefinition
	// InputFormat and OutputFormat are nil without ROW FORMAT.
	InputFormat, OutputFormat *RowFormat
}

func (*Script) relation() {}
