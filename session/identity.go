package session

import (
	"maps"
	"strings"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// admit returns the role that a login is for, if that may have a session.
func admit(roles access.Roles, name string) (*metastore.Object, error) {
	role, err := roles.Named(name)
	if err != nil || !role.Role.Login {
		return nil, sqlerr.New(sqlerr.InvalidAuthorization, "role %q is not permitted to log in", name)
	}
	return role, nil
}

// withRoleSettings adds what ALTER ROLE ... SET stored, where the client has not asked for something else.
func withRoleSettings(asked map[string]string, role *metastore.Object) map[string]string {
	all := map[string]string{}
	maps.Copy(all, role.Role.Settings)
	for name := range asked {
		if declared := conf.Lookup(name); declared != nil {
			name = declared.Name
		}
		delete(all, name)
	}
	maps.Copy(all, asked)
	return all
}

// Identity implements [system.Session].
func (s *Session) Identity() access.Identity { return s.identityUnder(s.Settings()) }

func (s *Session) identityUnder(settings *conf.Settings) access.Identity {
	identity := access.Identity{Login: s.role, Role: settings.Role}
	if settings.SessionUser != s.login.User {
		identity.SessionUser = settings.SessionUser
	}
	return identity
}

// assume checks the user that some settings ask for, and completes them for it.
func (s *Session) assume(roles access.Roles, settings *conf.Settings) (*conf.Settings, error) {
	user, err := roles.Identify(s.identityUnder(settings))
	return settings.ForSuperuser(user.IsSuperuser()), err
}

type settingsChange = func(*conf.Settings) (*conf.Settings, error)

// checkingIdentity extends a change to a setting that says who the session is. Each statement checks
// that again, so that nothing rests on how the setting came by its value.
func (t *task) checkingIdentity(name string, change settingsChange) settingsChange {
	if !conf.IsIdentity(name) {
		return change
	}
	present := t.system
	if present == nil {
		present = t.presentCatalog()
	}
	return func(settings *conf.Settings) (*conf.Settings, error) {
		settings, err := change(settings)
		if err == nil && !strings.EqualFold(name, "role") {
			settings, err = settings.With("role", "none")
		}
		if err != nil {
			return nil, err
		}
		return t.assume(present.Roles(), settings)
	}
}
