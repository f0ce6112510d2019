package connect

import (
	"fmt"
	"maps"
	"slices"
)

// Relation is a plan that gives rows.
type Relation struct{ encoded message }

// Plan is what a session runs.
type Plan struct{ encoded message }

// SQL returns a query that can name some other relations as tables.
func SQL(text string, tables map[string]Relation) Relation {
	const sql, subqueryAlias, withRelations = 10, 16, 41
	query := holding(sql, message{}.withText(1, text))
	if len(tables) == 0 {
		return Relation{query}
	}
	joined := holding(1, query)
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		joined = joined.with(2, holding(subqueryAlias, holding(1, tables[name].encoded).withText(2, name)))
	}
	return Relation{holding(withRelations, joined)}
}

// Source is a data source of Spark's, with its options.
type Source struct {
	Format  string
	Options map[string]string
}

// Read reads a source. The schema is a list of columns in Spark's DDL, or empty for the source's own.
func Read(source Source, schema string, paths []string) Relation {
	const read, dataSource = 2, 2
	described := message{}.withText(1, source.Format).withPairs(3, source.Options).withTexts(4, paths)
	if schema != "" {
		described = described.withText(2, schema)
	}
	return Relation{holding(read, holding(dataSource, described))}
}

// Rows returns the rows of an Arrow stream.
func Rows(stream []byte) Relation {
	const localRelation = 11
	return Relation{holding(localRelation, holding(1, stream))}
}

// Output is a column to write.
type Output struct {
	// SQL is an expression of the input's columns.
	SQL, Name string
	// FieldID is Parquet's, or zero.
	FieldID int32
}

// Select computes columns, which unlike those of a query may carry field IDs.
func (r Relation) Select(outputs []Output) Relation {
	const project, alias = 3, 6
	projection := holding(1, r.encoded)
	for _, output := range outputs {
		named := holding(1, expression(output.SQL)).withText(2, output.Name)
		if output.FieldID != 0 {
			named = named.withText(3, fmt.Sprintf(`{"parquet.field.id": %d}`, output.FieldID))
		}
		projection = projection.with(3, holding(alias, named))
	}
	return Relation{holding(project, projection)}
}

// Counted returns the same rows, whose number [Operation.Counted] then gives.
func (r Relation) Counted(name string) Relation {
	const common, planID, collectMetrics = 1, 2, 29
	observed := holding(1, r.encoded).withText(2, name).with(3, expression("count(1) AS counted"))
	return Relation{holding(common, message{}.withNumber(planID, 1)).with(collectMetrics, observed)}
}

func expression(text string) message {
	const expressionString = 4
	return holding(expressionString, message{}.withText(1, text))
}

// Query returns the plan that sends the rows back.
func (r Relation) Query() Plan {
	const root = 1
	return Plan{holding(root, r.encoded)}
}

// SaveMode says what a write does about rows that are there already.
type SaveMode uint64

// The modes, numbered as in the protocol.
const (
	Append SaveMode = iota + 1
	Overwrite
	FailIfPresent
)

// Write returns the plan that writes the rows to a source, in folders by some of their columns.
func (r Relation) Write(source Source, mode SaveMode, partitionBy []string) Plan {
	const command, writeOperation = 2, 2
	write := holding(1, r.encoded).withText(2, source.Format).withNumber(5, uint64(mode)).withTexts(7, partitionBy).withPairs(9, source.Options)
	return Plan{holding(command, holding(writeOperation, write))}
}

// Command returns the plan that runs a statement for its effect.
func Command(text string) Plan {
	const command, sqlCommand, input = 2, 5, 6
	return Plan{holding(command, holding(sqlCommand, holding(input, SQL(text, nil).encoded)))}
}
