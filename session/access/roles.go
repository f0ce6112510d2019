// Package access says who may do what. It follows PostgreSQL's model of roles, owners and privileges.
//
// [Roles] finds roles, and makes a [User] of one: the role with all that it inherits. Reading is
// guarded by the catalog that [User.Guard] returns, which every lookup of a plan goes through each
// time that the plan is used. Package permit checks everything else that a statement does.
//
// Answers come from the latest commit, whatever snapshot a transaction reads rows from.
package access

import (
	"fmt"
	"slices"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// The roles that are built in, with PostgreSQL's OIDs. Being a member is all that they are for.
const (
	ReadAllStats     metastore.ID = 3375
	SignalBackend    metastore.ID = 4200
	ReadServerFiles  metastore.ID = 4569
	WriteServerFiles metastore.ID = 4570
	ReadAllData      metastore.ID = 6181
	WriteAllData     metastore.ID = 6182
	// UseRemoteSources is not one of PostgreSQL's.
	UseRemoteSources metastore.ID = 9000
)

var builtIn = []*metastore.Object{
	{ID: ReadAllStats, Kind: metastore.KindRole, Name: "pg_read_all_stats"},
	{ID: SignalBackend, Kind: metastore.KindRole, Name: "pg_signal_backend"},
	{ID: ReadServerFiles, Kind: metastore.KindRole, Name: "pg_read_server_files"},
	{ID: WriteServerFiles, Kind: metastore.KindRole, Name: "pg_write_server_files"},
	{ID: ReadAllData, Kind: metastore.KindRole, Name: "pg_read_all_data"},
	{ID: WriteAllData, Kind: metastore.KindRole, Name: "pg_write_all_data"},
	{ID: UseRemoteSources, Kind: metastore.KindRole, Name: "pg_use_remote_sources"},
}

// Roles are the roles as a transaction knows them.
type Roles struct{ tx *warehouse.Transaction }

// RolesIn returns a transaction's roles. The transaction may have ended.
func RolesIn(tx *warehouse.Transaction) Roles { return Roles{tx} }

// ByID returns nil if there is no such role.
func (r Roles) ByID(id metastore.ID) *metastore.Object {
	if i := slices.IndexFunc(builtIn, func(role *metastore.Object) bool { return role.ID == id }); i >= 0 {
		return builtIn[i]
	}
	if role := r.tx.Latest(id); role != nil && role.Kind == metastore.KindRole {
		return role
	}
	return nil
}

// Named finds the role that is spelled exactly so.
func (r Roles) Named(name string) (*metastore.Object, error) {
	candidates := slices.Clip(builtIn)
	for _, entry := range r.tx.Named(0, name) {
		candidates = append(candidates, r.ByID(entry.ID))
	}
	if i := slices.IndexFunc(candidates, func(role *metastore.Object) bool { return role != nil && role.Name == name }); i >= 0 {
		return candidates[i], nil
	}
	return nil, sqlerr.New(sqlerr.UndefinedObject, "role %q does not exist", name)
}

// All lists the roles of the transaction's snapshot.
func (r Roles) All() []*metastore.Object {
	all := slices.Clone(builtIn)
	for _, entry := range r.tx.Entries(func(e *warehouse.Entry) bool { return e.Kind == metastore.KindRole }) {
		all = append(all, entry.Object)
	}
	return all
}

// Name is what to show for a role, even one that is gone.
func (r Roles) Name(id metastore.ID) string {
	if role := r.ByID(id); role != nil {
		return role.Name
	}
	return fmt.Sprintf("unknown (OID=%d)", id)
}

// Reach returns a role and those that it is in, directly or not, through the memberships that follow accepts.
func (r Roles) Reach(start metastore.ID, follow func(metastore.Membership) bool) []metastore.ID {
	reached := []metastore.ID{start}
	for i := 0; i < len(reached); i++ {
		for _, membership := range r.Memberships(reached[i]) {
			if follow(membership) && !slices.Contains(reached, membership.Role) {
				reached = append(reached, membership.Role)
			}
		}
	}
	return reached
}

// Memberships returns a role's direct memberships in roles that still exist.
func (r Roles) Memberships(member metastore.ID) []metastore.Membership {
	role := r.ByID(member)
	if role == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(role.Role.MemberOf), func(m metastore.Membership) bool { return r.ByID(m.Role) == nil })
}

// AnyMembership makes [Roles.Reach] follow every membership.
func AnyMembership(metastore.Membership) bool { return true }

// LatestRoles returns the roles as of the latest commit.
func LatestRoles(store *storage.Store) Roles {
	latest := store.Begin(warehouse.ReadCommitted)
	defer latest.Rollback()
	return RolesIn(latest)
}
