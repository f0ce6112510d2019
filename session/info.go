package session

import (
	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/session/system"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// This file has what functions such as current_user and set_config ask of the session that runs them.

// Setting implements info.Session.
func (t *task) Setting(name string) (string, bool) {
	value, found := t.Settings().Get(name)
	return value.Text, found
}

// SetSetting implements info.Session.
func (t *task) SetSetting(name, value string, local bool) error {
	return t.changeSetting(name, local, func(settings *conf.Settings) (*conf.Settings, error) { return settings.With(name, value) })
}

// Schemas implements info.Session.
func (t *task) Schemas() []string { return t.SystemCatalog().Path() }

// CurrentUser implements info.Session.
func (t *task) CurrentUser() string { return t.SystemCatalog().User().Name }

// SessionUser implements info.Session.
func (t *task) SessionUser() string { return t.settings.SessionUser }

// Signal implements info.Session.
func (t *task) Signal(id uint32, terminate bool) (found bool, err error) {
	switch target := t.engine.session(id); {
	case target == nil:
		return false, nil
	case !t.SystemCatalog().User().CanSignal(target.role):
		return true, access.Denied("to signal the session of another user")
	case terminate:
		target.Terminate(sqlerr.New(sqlerr.AdminShutdown, "terminating connection due to administrator command"))
	default:
		target.Cancel()
	}
	return true, nil
}

// SystemCatalog implements [system.Holder].
func (t *task) SystemCatalog() *system.Catalog {
	t.storedCatalog()
	return t.system
}

// ObjectName implements function.Objects.
func (t *task) ObjectName(kind types.Flavor, oid uint32) string {
	return t.SystemCatalog().ObjectName(kind, oid)
}

// ObjectID implements function.Objects.
func (t *task) ObjectID(kind types.Flavor, name string) (uint32, error) {
	return t.SystemCatalog().ObjectID(kind, name)
}
