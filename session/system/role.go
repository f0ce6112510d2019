package system

import (
	"maps"
	"slices"

	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/sql/function/text"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Roles returns the roles that the statement sees.
func (c *Catalog) Roles() access.Roles { return access.RolesIn(c.stored.Transaction.Transaction) }

// User returns whom the statement acts as.
func (c *Catalog) User() *access.User {
	c.identify.Do(func() { c.user, _ = c.Roles().Identify(c.identity) })
	return c.user
}

// roleContents lists the rows that tell of roles.
func (c *Catalog) roleContents(name string) []row {
	switch name {
	case "pg_roles", "pg_authid":
		return rowsOf(c.Roles().All(), roleRow)
	case "pg_user", "pg_shadow":
		return rowsOf(only(c.Roles().All(), func(r *metastore.Object) bool { return r.Role.Login }), roleRow)
	case "pg_group":
		return rowsOf(only(c.Roles().All(), func(r *metastore.Object) bool { return !r.Role.Login }), c.groupRow)
	case "pg_db_role_setting":
		return rowsOf(only(c.Roles().All(), func(r *metastore.Object) bool { return len(r.Role.Settings) > 0 }), roleRow)
	case "enabled_roles":
		return rowsOf(c.enabledRoles(), roleRow)
	case "pg_auth_members":
		return flatten(c.Roles().All(), c.membershipRows)
	case "applicable_roles":
		return flatten(c.enabledRoles(), c.membershipRows)
	case "administrable_role_authorizations":
		return only(c.roleContents("applicable_roles"), func(r row) bool { return r.value("admin_option") == true })
	case "pg_default_acl":
		return flatten(c.Roles().All(), c.defaultRows)
	}
	return c.serverContents(name)
}

func (c *Catalog) enabledRoles() []*metastore.Object {
	return only(c.Roles().All(), func(r *metastore.Object) bool { return c.User().Inherits(r.ID) })
}

// roleRow shows a verifier to nobody.
func roleRow(object *metastore.Object) row {
	const hidden = "********"
	role, limit, expiry := object.Role, -1, any(nil)
	if role.ConnectionLimit != nil {
		limit = *role.ConnectionLimit
	}
	if role.ValidUntil != nil {
		expiry = *role.ValidUntil
	}
	settings := when(len(role.Settings) > 0, listOf(slices.Sorted(maps.Keys(role.Settings)), func(name string) any { return name + "=" + secret.Value(name, role.Settings[name]) }))
	return fields{"oid": object.ID, "rolname": object.Name, "rolsuper": role.Superuser, "rolinherit": !role.NoInherit,
		"rolcreaterole": role.CreateRole, "rolcreatedb": role.CreateDB, "rolcanlogin": role.Login, "rolreplication": false,
		"rolbypassrls": false, "rolconnlimit": limit, "rolpassword": hidden, "rolvaliduntil": expiry, "rolconfig": settings,
		"usename": object.Name, "usesysid": object.ID, "usecreatedb": role.CreateDB, "usesuper": role.Superuser, "userepl": false,
		"usebypassrls": false, "passwd": hidden, "valuntil": expiry, "useconfig": settings,
		"role_name": object.Name, "setrole": object.ID, "setconfig": settings}
}

func (c *Catalog) groupRow(group *metastore.Object) row {
	members := only(c.Roles().All(), func(r *metastore.Object) bool {
		return slices.ContainsFunc(r.Role.MemberOf, func(m metastore.Membership) bool { return m.Role == group.ID })
	})
	return fields{"groname": group.Name, "grosysid": group.ID, "grolist": listOf(members, func(r *metastore.Object) any { return uint32(r.ID) })}
}

func (c *Catalog) membershipRows(member *metastore.Object) []row {
	return rowsOf(c.Roles().Memberships(member.ID), func(m metastore.Membership) row {
		return fields{"roleid": m.Role, "member": member.ID, "grantor": superuserOID, "admin_option": m.Admin, "inherit_option": m.Inherit,
			"set_option": m.Set, "grantee": member.Name, "role_name": c.Roles().Name(m.Role), "is_grantable": yesOrNo(m.Admin)}
	})
}

func (c *Catalog) defaultRows(creator *metastore.Object) (rows []row) {
	for _, defaults := range creator.Role.Defaults {
		grants := defaults.Grants
		if defaults.Schema == 0 { // Those for one schema add to these, and so leave the owner out.
			grants = allGrants(&metastore.Object{Kind: defaults.Kind, Owner: creator.ID, Grants: grants})
		} else if c.schema(defaults.Schema) == nil {
			continue
		}
		rows = append(rows, fields{"defaclrole": creator.ID, "defaclnamespace": defaults.Schema,
			"defaclobjtype": either(defaults.Kind == metastore.KindSchema, "n", "r"), "defaclacl": c.aclItems(grants, creator.ID)})
	}
	return rows
}

// allGrants adds the owner's, which are not stored.
func allGrants(object *metastore.Object) metastore.Grants {
	return append(metastore.Grants{{To: object.Owner, Privileges: access.AllOn(object.Kind)}}, object.Grants...)
}

// acl is NULL for an object that only its owner may use.
func (c *Catalog) acl(object *metastore.Object) any {
	if object.Grants == nil {
		return nil
	}
	return c.aclItems(allGrants(object), object.Owner)
}

func (c *Catalog) aclItems(grants metastore.Grants, grantor metastore.ID) []any {
	name := func(id metastore.ID) string {
		return either(id == metastore.Everyone, "", text.QuoteIdentifier(c.Roles().Name(id)))
	}
	return listOf(grants, func(grant metastore.Grant) any {
		return name(grant.To) + "=" + string(grant.Privileges) + "/" + name(grantor)
	})
}

// usableRelations are the tables and views that information_schema shows: those that the user has some privilege on.
func (c *Catalog) usableRelations(kinds ...relationKind) []*relation {
	return only(c.relationsOf(kinds...), func(r *relation) bool { return c.User().Privileges(r.Object) != "" })
}

// grantRows has a row for each privilege that the user gave or has, on each table or on each of its columns.
func (c *Catalog) grantRows(byColumn, withPublic bool) (rows []row) {
	for _, r := range c.relationsOf(kindTable, kindView) {
		objects, shown := []row{r}, metastore.OnRelation
		if byColumn {
			objects, shown = asRows(r.attributes()), onColumn
		}
		for _, grant := range allGrants(r.Object) {
			isPublic := grant.To == metastore.Everyone
			if !c.User().Owns(r.Object) && (!c.User().Inherits(grant.To) || isPublic && !withPublic) {
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(access.PrivilegeNames)) {
				if privilege := access.PrivilegeNames[name]; grant.Privileges.Has(privilege) && shown.Has(privilege) {
					more := fields{"grantor": c.Roles().Name(r.Owner), "grantee": either(isPublic, "PUBLIC", c.Roles().Name(grant.To)),
						"privilege_type": name, "is_grantable": yesOrNo(grant.To == r.Owner), "with_hierarchy": yesOrNo(privilege == metastore.Select)}
					rows = append(rows, rowsOf(objects, func(object row) row { return extended{object, more} })...)
				}
			}
		}
	}
	return rows
}
