package define

import (
	"context"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/analyzer/typename"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// A holder is a copy of a nested type whose parts a statement changes, and the name that leads to it.
type holder struct {
	*draft
	types.Type
	path ast.Name
}

// alterField changes a field inside a column, which comes to giving the column a new type.
func (d *draft) alterField(ctx context.Context, action *ast.AlterField) error {
	position, err := d.Column(d.table, action.Within[0])
	if err != nil {
		return err
	}
	if _, renames := action.Change.(*ast.RenameColumn); renames && !d.canRenameInPlace() {
		if err := requireOwnFiles(d.table, "renaming a field"); err != nil {
			return err
		}
	}
	column := &holder{d, d.table.Columns[position].Type.Type, action.Within[:1]}
	if err := column.change(action); err != nil {
		return err
	}
	return d.save(ctx, d.retype(ctx, position, column.Type, nil))
}

// change follows the action's path down to the type that has the field.
func (h *holder) change(action *ast.AlterField) error {
	if !h.IsNested() {
		return h.notAStruct()
	}
	if h.Fields = slices.Clone(h.Fields); len(h.path) == len(action.Within) {
		return h.apply(action.Change)
	}
	index, err := h.find(action.Within[len(h.path)])
	if err != nil {
		return err
	}
	inner := &holder{h.draft, h.Fields[index].Type, action.Within[:len(h.path)+1]}
	err = inner.change(action)
	h.Fields[index].Type = inner.Type
	return err
}

func (h *holder) apply(action ast.Action) error {
	if alter, ok := action.(*ast.AlterColumn); ok {
		return h.alterPart(alter)
	}
	if h.Kind != types.KindStruct {
		return h.notAStruct()
	}
	switch action := action.(type) {
	case *ast.AddColumn:
		return unlessExists(h.Session, action.IfNotExists, h.add(action))
	case *ast.DropColumn:
		return unlessMissing(h.Session, action.IfExists, h.drop(action.Column))
	case *ast.RenameColumn:
		index, err := h.find(action.Column)
		if err != nil {
			return err
		}
		field := h.take(index)
		field.Name = action.To.In(h.Dialect())
		return h.insertAt(index, field)
	}
	return sqlerr.Internal("%T is no change to a field", action)
}

func (h *holder) add(action *ast.AddColumn) error {
	definition := action.Column
	if !isBare(definition) || len(action.Constraints) > 0 {
		return errFieldRule.At(definition.Name.Pos())
	}
	t, err := typename.Resolve(definition.Type, h.Dialect())
	if err != nil {
		return err
	}
	return h.insertPlaced(action.Placement, types.Field{Name: definition.Name.In(h.Dialect()), Type: h.asStored(t)})
}

var errFieldRule = sqlerr.Unsupported("a default or a constraint on a field").WithHint("Put a DEFAULT or a CHECK on the whole column.")

func (h *holder) drop(name ast.Identifier) error {
	index, err := h.find(name)
	if err != nil {
		return err
	}
	if len(h.Fields) == 1 {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "cannot drop the only field of %s", h.path).WithHint("Drop what holds it.").At(name.Pos())
	}
	h.take(index)
	return nil
}

func (h *holder) alterPart(action *ast.AlterColumn) error {
	index, err := h.find(action.Column)
	switch {
	case err != nil:
		return err
	case action.Default != nil || action.NotNull != nil && *action.NotNull:
		return errFieldRule.At(action.Column.Pos())
	case action.Comment != nil:
		h.Notify("the comment on a field is not kept")
	}
	if action.Type != nil {
		if h.Fields[index].Type, err = typename.Resolve(action.Type, h.Dialect()); err != nil {
			return err
		}
	}
	switch {
	case action.Placement == ast.Placement{}:
		return nil
	case h.Kind != types.KindStruct:
		return h.notAStruct()
	}
	return h.insertPlaced(action.Placement, h.take(index))
}

func (h *holder) take(index int) types.Field {
	field := h.Fields[index]
	h.Fields = slices.Delete(h.Fields, index, index+1)
	return field
}

func (h *holder) insertPlaced(placement ast.Placement, field types.Field) error {
	switch {
	case placement.First:
		return h.insertAt(0, field)
	case placement.After.IsZero():
		return h.insertAt(len(h.Fields), field)
	}
	index, err := h.find(placement.After)
	if err != nil {
		return err
	}
	return h.insertAt(index+1, field)
}

// insertAt refuses a name that differs from another only in letter case, since readers would give it the other's values.
func (h *holder) insertAt(index int, field types.Field) error {
	if slices.ContainsFunc(h.Fields, func(other types.Field) bool { return strings.EqualFold(other.Name, field.Name) }) {
		return sqlerr.New(sqlerr.DuplicateColumn, "field %q of %s already exists", field.Name, h.path)
	}
	h.Fields = slices.Insert(h.Fields, index, field)
	return nil
}

// find returns the index of a struct's field, or of an array's element or a map's key or value, which go by those names.
func (h *holder) find(name ast.Identifier) (int, error) {
	parts := make([]metastore.Column, len(h.Fields))
	for i, field := range h.Fields {
		parts[i].Name = field.Name
	}
	index := h.FindColumn(parts, name)
	if index < 0 {
		return 0, sqlerr.New(sqlerr.UndefinedColumn, "field %q of %s does not exist", name.In(h.Dialect()), h.path).
			WithHint("It has: %s.", strings.Join(fieldNames(h.Type), ", ")).At(name.Pos())
	}
	return index, nil
}

func (h *holder) notAStruct() error {
	err := sqlerr.New(sqlerr.DatatypeMismatch, "%s is of type %s, which has no fields", h.path, h.NameIn(h.Dialect())).At(h.path.Pos())
	if h.IsNested() {
		return err.WithHint("For a struct inside it, write %s.%s.", h.path, h.Fields[len(h.Fields)-1].Name)
	}
	return err
}
