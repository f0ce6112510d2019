package define

import (
	"cmp"
	"context"
	"slices"

	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/script"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// CreateFunction runs CREATE FUNCTION. The body is stored as text, which the analyzer inlines at each call.
func CreateFunction(ctx context.Context, s *task.Session, statement *ast.CreateFunction) error {
	if statement.Language == script.Language && !s.User.IsSuperuser() {
		return sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied for language %s", script.Language).
			WithHint("A script's memory is not limited, so only a superuser may make one.")
	}
	if statement.Language == catalog.Java && !s.User.IsSuperuser() {
		return sqlerr.New(sqlerr.InsufficientPrivilege, "permission denied for language %s", catalog.Java).
			WithHint("Its code runs on the cluster with all of Spark's rights, so only a superuser may make one.")
	}
	object, err := newObject(s, metastore.KindFunction, statement.Name, PersistenceOf(statement))
	if err != nil {
		return err
	}
	object.Comment = statement.Comment
	if object.Function, err = declareFunction(ctx, s, statement, object.Name); err != nil {
		return err
	}
	if object.Temporary {
		object.Function.SearchPath = temporaryFirst(s)
	}
	if old := rival(s, object); old != nil && statement.OrReplace {
		object.ID = old.ID
		succeed(object, old)
	}
	if err := checkNameIsFree(s, object); err != nil {
		return unlessExists(s, statement.IfNotExists, err)
	}
	a := s.WithCatalog(published{s.Analysis.Catalog}).Analyzer(ctx)
	if object.Function.Result.Type, err = a.CheckFunction(object.CatalogFunction()); err != nil {
		return err
	}
	s.Store.Put(object)
	return nil
}

// PersistenceOf says whether a function is to be temporary.
func PersistenceOf(statement *ast.CreateFunction) ast.Persistence {
	if statement.Temporary {
		return ast.Temporary
	}
	return ast.Permanent
}

func declareFunction(ctx context.Context, s *task.Session, statement *ast.CreateFunction, name string) (metastore.Function, error) {
	function := metastore.Function{Body: metastore.Body{SQL: s.SQL(statement.Body), SearchPath: s.Store.SearchPath()},
		Language: cmp.Or(statement.Language, "sql"), ReturnsSet: statement.ReturnsSet, Strict: statement.Strict}
	for _, resource := range statement.Resources {
		function.Resources = append(function.Resources, catalog.Resource{Kind: resource.Key, Location: resource.Value})
	}
	d := &draft{s, &metastore.Object{}}
	for i, definition := range statement.Parameters {
		parameter := metastore.Column{ID: metastore.ColumnID(i + 1), Name: definition.Name.In(s.Dialect())}
		if parameter.Name != "" && d.checkColumnName(parameter.Name) != nil {
			return function, sqlerr.New(sqlerr.InvalidFunctionDefinition, "parameter name %q used more than once", parameter.Name)
		}
		if err := d.setType(&parameter, definition); err != nil {
			return function, err
		}
		if err := d.setDefault(ctx, &parameter, definition.Default); err != nil {
			return function, err
		}
		d.table.Columns = append(d.table.Columns, parameter)
	}
	var err error
	function.Parameters = d.table.Columns
	function.Result.Type, err = declaredResult(s, statement, name)
	return function, err
}

// declaredResult is the type of a bare NULL when the result is left to be inferred.
func declaredResult(s *task.Session, statement *ast.CreateFunction, name string) (types.Type, error) {
	columns := statement.ReturnsColumns
	switch {
	case statement.Returns != nil && !statement.ReturnsSet:
		return typename.Resolve(statement.Returns, s.Dialect())
	case statement.Returns != nil && columns == nil:
		columns = []ast.ColumnDefinition{{Name: task.Exactly(name), Type: statement.Returns}}
	case columns == nil:
		return types.Null, nil
	}
	fields := make([]types.Field, len(columns))
	for i, column := range columns {
		t, err := typename.Resolve(column.Type, s.Dialect())
		if err != nil {
			return types.Null, err
		}
		fields[i] = types.Field{Name: column.Name.In(s.Dialect()), Type: t}
	}
	return types.Struct(fields...), nil
}

// findFunction finds the one function of a name or, if the signature is not nil, of a name and parameter types.
func findFunction(s *task.Session, name ast.Name, signature []*ast.TypeName) (*warehouse.Entry, error) {
	wanted := make([]types.Type, len(signature))
	for i, typeName := range signature {
		var err error
		if wanted[i], err = typename.Resolve(typeName, s.Dialect()); err != nil {
			return nil, err
		}
	}
	found := slices.DeleteFunc(s.Store.FindFunctions(s.Name(name)), func(e *warehouse.Entry) bool {
		sameKind := func(parameter metastore.Column, t types.Type) bool { return parameter.Type.Kind == t.Kind }
		return signature != nil && !slices.EqualFunc(e.Function.Parameters, wanted, sameKind)
	})
	switch {
	case len(found) == 0:
		return nil, sqlerr.New(sqlerr.UndefinedFunction, "function %s does not exist", name).At(name.Pos())
	case len(found) > 1 && found[0].Schema == found[1].Schema:
		return nil, sqlerr.New(sqlerr.AmbiguousFunction, "function name %q is not unique", name).
			WithHint("Give its parameters' types.").At(name.Pos())
	}
	return found[0], nil
}
