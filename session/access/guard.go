package access

import (
	"context"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/storage/hivestore"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Guard returns a catalog that gives only what the user may read.
func (u *User) Guard(names catalog.Catalog) catalog.Catalog {
	return guard{Catalog: names, reader: u, caller: u}
}

type guard struct {
	catalog.Catalog
	// reader is a view's owner inside the view, and elsewhere the caller.
	reader, caller     *User
	inView, inFunction bool
}

// WithSearchPath enters a function, which has the caller's rights even inside a view. Otherwise
// whoever can replace the function would have those of the view's owner.
func (g guard) WithSearchPath(schemas []string) catalog.Catalog {
	return guard{Catalog: g.Catalog.WithSearchPath(schemas), reader: g.caller, caller: g.caller, inFunction: true}
}

// CheckScripts refuses them in any function, or whoever wrote one could run commands as a superuser who calls it.
func (g guard) CheckScripts() error {
	switch {
	case g.inFunction:
		return Denied("to run a script in a function").WithHint("Put it in a view that a superuser owns.")
	case !g.reader.IsSuperuser():
		return Denied("to run a script").WithHint("Only a superuser may use TRANSFORM.")
	}
	return nil
}

func (g guard) Files(ctx context.Context, format, path string, options map[string]string) (catalog.Table, error) {
	err := g.reader.RequireFiles(ReadServerFiles)
	if path == "" {
		err = g.reader.RequireRemote()
	}
	if err != nil {
		return nil, err
	}
	return g.Catalog.Files(ctx, format, path, options)
}

func (g guard) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	if hivestore.Has(name) {
		if err := g.reader.RequireHive(); err != nil {
			return nil, err
		}
		return g.Catalog.Relation(ctx, name)
	}
	found, err := g.Catalog.Relation(ctx, name)
	if err != nil || metastore.ID(found.ID) < metastore.FirstID { // Anyone may read the system relations.
		return found, err
	}
	object := g.reader.Roles.tx.Entry(metastore.ID(found.ID)).Object
	if err := g.check(object); err != nil {
		return nil, err
	}
	if found.View == nil {
		return found, nil
	}
	relation, view := *found, *found.View
	relation.View, view.Scope = &view, func(catalog.Catalog) catalog.Catalog {
		owner := g.reader.Roles.User(g.reader.latest(object).Owner)
		return guard{Catalog: found.View.Catalog(g.Catalog), reader: owner, caller: g.caller, inView: true}
	}
	return &relation, nil
}

func (g guard) check(relation *metastore.Object) error {
	if !g.inView { // A view's names were looked up when it was made.
		if err := g.reader.RequireSchemaOf(relation); err != nil {
			return err
		}
	}
	if err := g.reader.Require(relation, metastore.Select); err != nil {
		return err
	}
	return g.reader.RequireLocation(relation, ReadServerFiles)
}

// RequireReading fails unless the user may read a table or a view by its name.
func (u *User) RequireReading(relation *metastore.Object) error {
	return guard{reader: u}.check(relation)
}

// RequireSchemaOf fails unless the user may use the schema that an object is in.
func (u *User) RequireSchemaOf(object *metastore.Object) error {
	if object.Schema == 0 || u.IsSuperuser() {
		return nil
	}
	return u.Require(u.Roles.tx.Entry(object.Schema).Object, metastore.Usage)
}
