package postgres

import (
	"slices"
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v5"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// columnDefinition converts a column, and returns apart the constraints that belong to its table.
func (c *converter) columnDefinition(definition *pg.ColumnDef) (ast.ColumnDefinition, []ast.Constraint) {
	c.seek(definition.Location)
	column := ast.ColumnDefinition{Name: c.identifier(definition.Colname), Type: c.typeName(definition.TypeName)}
	c.checkCollation(definition.CollClause)
	var constraints []ast.Constraint
	for i, node := range definition.Constraints {
		switch rule := node.GetConstraint(); rule.Contype {
		case pg.ConstrType_CONSTR_NULL, pg.ConstrType_CONSTR_ATTR_NOT_DEFERRABLE, pg.ConstrType_CONSTR_ATTR_IMMEDIATE:
		case pg.ConstrType_CONSTR_NOTNULL:
			column.NotNull = true
		case pg.ConstrType_CONSTR_DEFAULT:
			from := c.source.Find(c.index(rule.Location), "default") + 1
			to := c.source.Find(from, ",", "collate")
			if i+1 < len(definition.Constraints) {
				to = min(to, c.index(definition.Constraints[i+1].GetConstraint().Location))
			}
			column.Default = c.sourceBetween(rule.RawExpr, from, to)
		case pg.ConstrType_CONSTR_GENERATED:
			column.Generated = c.parenthesized(rule)
		case pg.ConstrType_CONSTR_IDENTITY:
			column.Identity = c.identity(rule)
		default:
			constraint := c.constraint(rule)
			constraint.Columns = []ast.Identifier{column.Name}
			constraints = append(constraints, constraint)
		}
	}
	return column, constraints
}

// checkCollation accepts the collations that compare bytes, as all strings do here.
func (c *converter) checkCollation(clause *pg.CollateClause) {
	if clause != nil && !slices.Contains([]string{"C", "POSIX", "default", "ucs_basic"}, lastWord(clause.Collname)) {
		c.seek(clause.Location)
		c.refuse("collation %q", lastWord(clause.Collname))
	}
}

// parenthesized returns the expression of CHECK (...) or GENERATED ALWAYS AS (...).
func (c *converter) parenthesized(rule *pg.Constraint) *ast.Source {
	open := c.source.Find(c.index(rule.Location), "(")
	return c.sourceBetween(rule.RawExpr, open+1, c.source.Skip(open)-1)
}

func (c *converter) identity(rule *pg.Constraint) *ast.Identity {
	identity := &ast.Identity{Always: rule.GeneratedWhen == "a", Start: 1, Increment: 1}
	for _, option := range c.options(rule.Options) {
		number, err := strconv.ParseInt(option.Value, 10, 64)
		switch {
		case option.Key == "cache":
		case option.Key != "start" && option.Key != "increment":
			c.refuse("the identity option %s", option.Key)
		case err != nil:
			c.fail(sqlerr.New(sqlerr.NumericValueOutOfRange, "%s %s is not a bigint", option.Key, option.Value))
		case option.Key == "start":
			identity.Start = number
		default:
			identity.Increment = number
		}
	}
	return identity
}

func (c *converter) constraint(rule *pg.Constraint) ast.Constraint {
	constraint := ast.Constraint{Position: c.seek(rule.Location), Name: c.identifier(rule.Conname), Columns: c.identifiers(rule.Keys)}
	c.refuseIf(rule.Deferrable || rule.Initdeferred, "a deferrable constraint")
	c.refuseIf(rule.NullsNotDistinct, "NULLS NOT DISTINCT")
	c.refuseIf(rule.Indexname != "", "a constraint USING INDEX")
	c.refuseAndAdviseIf(rule.SkipValidation, "NOT VALID", "Leave it out: the rows that are there are always checked.")
	switch rule.Contype {
	case pg.ConstrType_CONSTR_PRIMARY:
		constraint.Kind = ast.PrimaryKey
	case pg.ConstrType_CONSTR_UNIQUE:
		constraint.Kind = ast.Unique
	case pg.ConstrType_CONSTR_CHECK:
		constraint.Kind, constraint.Check = ast.Check, c.parenthesized(rule)
	case pg.ConstrType_CONSTR_FOREIGN:
		constraint.Kind, constraint.Columns = ast.ForeignKey, c.identifiers(rule.FkAttrs)
		constraint.References, constraint.ReferencedColumns = c.tableName(rule.Pktable), c.identifiers(rule.PkAttrs)
	default:
		c.refuse("a deferrable or exclusion constraint")
	}
	return constraint
}
