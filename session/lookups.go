package session

import (
	"context"
	"reflect"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
)

// lookups are the questions that a plan asked of a catalog, each with a test that the answer is the
// same. A table is replaced when its rows, files or columns change, so a plan whose lookups hold is
// never stale, whoever changed what, and it outlives changes to everything else.
type lookups []func(ctx context.Context, names catalog.Catalog) bool

func (l *lookups) holdIn(ctx context.Context, names catalog.Catalog) bool {
	for _, holds := range *l {
		if !holds(ctx, names) {
			return false
		}
	}
	return true
}

// recorder is a catalog that notes its lookups.
type recorder struct {
	catalog.Catalog
	lookups *lookups
}

func record(names catalog.Catalog) recorder { return recorder{names, new(lookups)} }

func (r recorder) note(holds func(context.Context, catalog.Catalog) bool) {
	*r.lookups = append(*r.lookups, holds)
}

func (r recorder) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	found, err := r.Catalog.Relation(ctx, name)
	switch {
	case err != nil:
		r.note(func(ctx context.Context, names catalog.Catalog) bool {
			_, err := names.Relation(ctx, name)
			return err != nil
		})
		return nil, err
	case found.View != nil:
		return r.recordView(name, found), nil
	}
	r.note(func(ctx context.Context, names catalog.Catalog) bool {
		again, err := names.Relation(ctx, name)
		return err == nil && again.ID == found.ID && again.Table == found.Table && slices.Equal(again.PrimaryKey, found.PrimaryKey)
	})
	return found, nil
}

// recordView also notes what is looked up in a view's own catalog.
func (r recorder) recordView(name catalog.Name, found *catalog.Relation) *catalog.Relation {
	relation, view, inside := *found, *found.View, record(found.View.Catalog(r.Catalog))
	id, source, built, columns, insideLookups := found.ID, view.Source, view.Built, view.Columns, inside.lookups
	relation.View, view.Scope = &view, func(catalog.Catalog) catalog.Catalog { return inside }
	r.note(func(ctx context.Context, names catalog.Catalog) bool {
		again, err := names.Relation(ctx, name)
		return err == nil && again.ID == id && again.View != nil && again.View.Built == built && reflect.DeepEqual(again.View.Source, source) &&
			reflect.DeepEqual(again.View.Columns, columns) && insideLookups.holdIn(ctx, again.View.Catalog(names))
	})
	return &relation
}

func (r recorder) Files(ctx context.Context, format, path string, options map[string]string) (catalog.Table, error) {
	found, err := r.Catalog.Files(ctx, format, path, options)
	r.note(func(ctx context.Context, names catalog.Catalog) bool {
		again, err := names.Files(ctx, format, path, options)
		return err == nil && again == found
	})
	return found, err
}

func (r recorder) CheckScripts() error {
	r.note(func(_ context.Context, names catalog.Catalog) bool { return names.CheckScripts() == nil })
	return r.Catalog.CheckScripts()
}

func (r recorder) Functions(name catalog.Name) []*catalog.Function {
	found := r.Catalog.Functions(name)
	r.note(func(_ context.Context, names catalog.Catalog) bool {
		return reflect.DeepEqual(names.Functions(name), found)
	})
	return found
}

func (r recorder) WithSearchPath(schemas []string) catalog.Catalog {
	inside := record(r.Catalog.WithSearchPath(schemas))
	insideLookups := inside.lookups
	r.note(func(ctx context.Context, names catalog.Catalog) bool {
		return insideLookups.holdIn(ctx, names.WithSearchPath(schemas))
	})
	return inside
}
