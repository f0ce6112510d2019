package access

import (
	"cmp"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// PrivilegeNames has the privileges by what SQL calls them.
var PrivilegeNames = map[string]metastore.Privileges{
	"INSERT": metastore.Insert, "SELECT": metastore.Select, "UPDATE": metastore.Update, "DELETE": metastore.Delete,
	"TRUNCATE": metastore.Truncate, "REFERENCES": metastore.References, "TRIGGER": metastore.Trigger,
	"USAGE": metastore.Usage, "CREATE": metastore.Create,
}

// AllOn returns every privilege that there is for a kind of object.
func AllOn(kind metastore.Kind) metastore.Privileges {
	if kind == metastore.KindSchema {
		return metastore.OnSchema
	}
	return metastore.OnRelation
}

// latest falls back on what the statement sees for a system relation, or for an object that has since been dropped.
func (u *User) latest(object *metastore.Object) *metastore.Object {
	return cmp.Or(u.Roles.tx.Latest(object.ID), object)
}

// Owns reports whether the user may change, drop and grant an object.
func (u *User) Owns(object *metastore.Object) bool {
	if u.IsSuperuser() {
		return true
	}
	owner := u.latest(object).Owner
	return owner != metastore.Everyone && u.Inherits(owner)
}

// Privileges returns what the user may do with a schema, table or view.
func (u *User) Privileges(object *metastore.Object) (held metastore.Privileges) {
	all := AllOn(object.Kind)
	if isScratch := object.Kind == metastore.KindSchema && object.Temporary; u.Owns(object) || isScratch && u.Inherits(metastore.Everyone) {
		return all
	}
	for _, grant := range u.latest(object).Grants {
		if u.Inherits(grant.To) {
			held += grant.Privileges
		}
	}
	if u.Inherits(ReadAllData) {
		held += metastore.Usage + metastore.Select
	}
	if u.Inherits(WriteAllData) {
		held += metastore.Usage + metastore.Insert + metastore.Update + metastore.Delete
	}
	return all.Without(all.Without(held))
}

// Require fails unless the user has some privileges on an object.
func (u *User) Require(object *metastore.Object, wanted metastore.Privileges) error {
	if u.IsSuperuser() || u.Privileges(object).Has(wanted) {
		return nil
	}
	return Denied("for %s %s", object.Kind, object.Name)
}

// RequireOwner fails unless the user owns an object.
func (u *User) RequireOwner(object *metastore.Object) error {
	if u.Owns(object) {
		return nil
	}
	return sqlerr.New(sqlerr.InsufficientPrivilege, "must be owner of %s %s", object.Kind, object.Name)
}

// RequireFiles fails unless the user is in [ReadServerFiles] or [WriteServerFiles], whichever is given.
func (u *User) RequireFiles(role metastore.ID) error {
	if u.Inherits(role) {
		return nil
	}
	return Denied("to use the server's files").WithHint("It takes GRANT %s TO %s.", u.Roles.Name(role), u.Name)
}

// RequireRemote fails unless the user may have the server connect to other systems.
func (u *User) RequireRemote() error {
	if u.Inherits(UseRemoteSources) {
		return nil
	}
	return Denied("to use remote sources").WithHint("It takes GRANT %s TO %s.", u.Roles.Name(UseRemoteSources), u.Name)
}

// RequireHive fails unless the user may read the catalog hive, which has no grants of its own.
func (u *User) RequireHive() error {
	if err := u.RequireRemote(); err != nil {
		return err
	}
	return u.RequireFiles(ReadServerFiles)
}

// RequireLocation is [User.RequireFiles] and [User.RequireRemote] for a table. As a view does, an external one lends its owner's rights.
func (u *User) RequireLocation(table *metastore.Object, role metastore.ID) error {
	if table.IsConnected() && !u.Inherits(UseRemoteSources) {
		if err := u.Roles.User(u.latest(table).Owner).RequireRemote(); err != nil {
			return err
		}
	}
	if !table.IsExternal() || table.IsConnected() && !table.Table.Connector.UsesFile || u.Inherits(role) {
		return nil
	}
	return u.Roles.User(u.latest(table).Owner).RequireFiles(role)
}

// Adopt makes the user the owner of a new object, and grants on it what the user's default privileges say.
func (u *User) Adopt(object *metastore.Object) {
	object.Owner = u.ID
	for _, defaults := range u.Role.Defaults {
		isKind := defaults.Kind == object.Kind || defaults.Kind == metastore.KindTable && object.IsRelation()
		if isKind && (defaults.Schema == 0 || defaults.Schema == object.Schema) {
			for _, grant := range defaults.Grants {
				object.Grants = object.Grants.With(grant.To, grant.Privileges, "")
			}
		}
	}
}
