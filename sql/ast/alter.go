package ast

// Alter is ALTER TABLE, VIEW, SCHEMA or FUNCTION.
type Alter struct {
	command
	Kind     ObjectKind
	Name     Name
	IfExists bool
	// Signature holds a function's parameter types, as in a [Drop].
	Signature []*TypeName
	// Partition is the one partition that the actions apply to, if any.
	Partition PartitionSpec
	Actions   []Action
}

// Action is one change made by an [Alter].
type Action interface{ action() }

// change marks the structs that are actions.
type change struct{}

func (change) action() {}

// Rename is RENAME TO.
type Rename struct {
	change
	To Name
}

// SetSchema is SET SCHEMA.
type SetSchema struct {
	change
	Schema Identifier
}

// Placement is FIRST or AFTER a column. The zero value asks for nothing.
type Placement struct {
	First bool
	After Identifier
}

// AddColumn adds one column, with the constraints written on it.
type AddColumn struct {
	change
	Column      ColumnDefinition
	Constraints []Constraint
	IfNotExists bool
	Placement   Placement
}

// DropColumn removes one column.
type DropColumn struct {
	change
	Column            Identifier
	IfExists, Cascade bool
}

// RenameColumn is RENAME COLUMN.
type RenameColumn struct {
	change
	Column, To Identifier
}

// AlterColumn changes the parts of a column that are set here.
// Hive's CHANGE COLUMN to a new name is one of these and then a [RenameColumn].
type AlterColumn struct {
	change
	Column Identifier
	Type   *TypeName
	// Using computes the values of the new type.
	Using       Expr
	NotNull     *bool
	Default     *Source
	DropDefault bool
	Comment     *string
	Placement   Placement
}

// AlterField changes a field inside a column.
type AlterField struct {
	change
	// Within is the column, and the fields that lead from it to the one that holds the field.
	Within Name
	// Change is an [AddColumn], [DropColumn], [RenameColumn] or [AlterColumn] whose column is the field.
	Change Action
}

// ReplaceColumns is Hive's REPLACE COLUMNS.
type ReplaceColumns struct {
	change
	Columns []ColumnDefinition
}

// AddConstraint is ADD CONSTRAINT.
type AddConstraint struct {
	change
	Constraint Constraint
}

// DropConstraint is DROP CONSTRAINT.
type DropConstraint struct {
	change
	Name     Identifier
	IfExists bool
}

// AddPartition adds one partition.
type AddPartition struct {
	change
	Partition   PartitionSpec
	Location    string
	IfNotExists bool
}

// DropPartition removes the partitions that match.
type DropPartition struct {
	change
	Partition PartitionSpec
	Bounds    []PartitionBound
	IfExists  bool
}

// PartitionBound is Hive's comparison of a partition column with a constant, by <, <=, >, >= or <>.
type PartitionBound struct {
	PartitionValue
	Symbol string
}

// RenamePartition gives new values to the partition of the [Alter].
type RenamePartition struct {
	change
	To PartitionSpec
}

// SetProperties is SET TBLPROPERTIES or DBPROPERTIES.
type SetProperties struct {
	change
	Properties []Option
}

// UnsetProperties is UNSET TBLPROPERTIES.
type UnsetProperties struct {
	change
	Keys     []string
	IfExists bool
}

// SetStorage is SET LOCATION, FILEFORMAT, SERDE or SERDEPROPERTIES. Only what was given is set.
type SetStorage struct {
	change
	Storage
}

// SetQuery is ALTER VIEW ... AS.
type SetQuery struct {
	change
	Query *Query
	Text  string
}
