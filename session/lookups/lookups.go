// Package lookups tells whether a kept plan may run again.
//
// A plan is made through a [Recorder], which logs the questions that it asks of the catalog. A table is replaced when
// its rows, files or columns change, so a plan whose [Log] holds is never stale, whoever changed what, and it
// outlives changes to everything else.
package lookups

import (
	"context"
	"reflect"
	"slices"

	"github.com/emberhouse/emberhouse/sql/catalog"
)

// A Log has a test for each question that was asked, that the answer is still the same.
type Log []func(ctx context.Context, names catalog.Catalog) bool

// HoldsIn reports whether a catalog gives all the same answers.
func (l *Log) HoldsIn(ctx context.Context, names catalog.Catalog) bool {
	for _, holds := range *l {
		if !holds(ctx, names) {
			return false
		}
	}
	return true
}

// Recorder is a catalog that notes its lookups.
type Recorder struct {
	catalog.Catalog
	log *Log
	// held is the size of the rows in memory that the plan refers to. A view's recorder adds to the same count.
	held *int64
}

// Record starts a log of what is asked of a catalog.
func Record(names catalog.Catalog) Recorder { return Recorder{names, new(Log), new(int64)} }

// Log returns what was asked, or nil if the plan is not to be kept. A kept plan outlives its transaction, and with it
// the charge for that transaction's rows.
func (r Recorder) Log() *Log {
	const mostHeld = 32 << 10
	if *r.held > mostHeld {
		return nil
	}
	return r.log
}

func (r Recorder) inner(names catalog.Catalog) Recorder { return Recorder{names, new(Log), r.held} }

func (r Recorder) note(holds func(context.Context, catalog.Catalog) bool) {
	*r.log = append(*r.log, holds)
}

// Relation implements [catalog.Catalog].
func (r Recorder) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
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
	if table, ok := found.Table.(catalog.Holder); ok {
		*r.held += table.HeldBytes()
	}
	r.note(func(ctx context.Context, names catalog.Catalog) bool {
		again, err := names.Relation(ctx, name)
		return err == nil && again.ID == found.ID && again.Table == found.Table && slices.Equal(again.PrimaryKey, found.PrimaryKey)
	})
	return found, nil
}

// recordView also notes what is looked up in a view's own catalog.
func (r Recorder) recordView(name catalog.Name, found *catalog.Relation) *catalog.Relation {
	relation, view, inside := *found, *found.View, r.inner(found.View.Catalog(r.Catalog))
	id, source, built, columns, insideLog := found.ID, view.Source, view.Built, view.Columns, inside.log
	relation.View, view.Scope = &view, func(catalog.Catalog) catalog.Catalog { return inside }
	r.note(func(ctx context.Context, names catalog.Catalog) bool {
		again, err := names.Relation(ctx, name)
		return err == nil && again.ID == id && again.View != nil && again.View.Built == built && reflect.DeepEqual(again.View.Source, source) &&
			reflect.DeepEqual(again.View.Columns, columns) && insideLog.HoldsIn(ctx, again.View.Catalog(names))
	})
	return &relation
}

// Files implements [catalog.Catalog].
func (r Recorder) Files(ctx context.Context, format, path string, options map[string]string) (catalog.Table, error) {
	found, err := r.Catalog.Files(ctx, format, path, options)
	r.note(func(ctx context.Context, names catalog.Catalog) bool {
		again, err := names.Files(ctx, format, path, options)
		return err == nil && again == found
	})
	return found, err
}

// CheckScripts implements [catalog.Catalog].
func (r Recorder) CheckScripts() error {
	r.note(func(_ context.Context, names catalog.Catalog) bool { return names.CheckScripts() == nil })
	return r.Catalog.CheckScripts()
}

// Functions implements [catalog.Catalog].
func (r Recorder) Functions(name catalog.Name) []*catalog.Function {
	found := r.Catalog.Functions(name)
	r.note(func(_ context.Context, names catalog.Catalog) bool {
		return reflect.DeepEqual(names.Functions(name), found)
	})
	return found
}

// WithSearchPath implements [catalog.Catalog].
func (r Recorder) WithSearchPath(schemas []string) catalog.Catalog {
	inside := r.inner(r.Catalog.WithSearchPath(schemas))
	insideLog := inside.log
	r.note(func(ctx context.Context, names catalog.Catalog) bool {
		return insideLog.HoldsIn(ctx, names.WithSearchPath(schemas))
	})
	return inside
}
