package system

import (
	"cmp"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/session/access"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// Session is what the catalogs ask of the session that reads them. Any goroutine may ask.
type Session interface {
	Identity() access.Identity
	Database() string
	Settings() *conf.Settings
	// Activities describes every session of the server.
	Activities() []Activity
	Cursors() []Cursor
	Statements() []Statement
	Builtins() Builtins
}

// Activity is a row of pg_stat_activity. A time is zero for what has not happened.
type Activity struct {
	ID                                            uint32
	Role                                          metastore.ID
	User, Database, Application, Address          string
	State, Query                                  string
	Connected, Transaction, Started, StateChanged time.Time
}

// Cursor is a row of pg_cursors.
type Cursor struct {
	Name, Text           string
	Hold, Binary, Scroll bool
	Created              time.Time
}

// Statement is a row of pg_prepared_statements.
type Statement struct {
	Name, Text          string
	Parameters, Results []types.Type
	FromSQL             bool
	Created             time.Time
}

var databaseOIDs = map[string]int{"postgres": 5, "spark": 6}

// serverContents lists the rows that tell of the server rather than of the warehouse.
func (c *Catalog) serverContents(name string) []row {
	switch name {
	case "pg_database", "pg_stat_database":
		return rowsOf([]string{"postgres", "spark"}, c.databaseRow)
	case "pg_settings":
		return rowsOf(conf.Declarations(), c.settingRow)
	case "pg_stat_activity":
		return rowsOf(c.session.Activities(), c.activityRow)
	case "pg_cursors":
		return rowsOf(c.session.Cursors(), Cursor.row)
	case "pg_prepared_statements":
		return rowsOf(c.session.Statements(), Statement.row)
	}
	return fixedContents(name, c.session.Database())
}

func (c *Catalog) databaseRow(name string) row {
	sessions := only(c.session.Activities(), func(a Activity) bool { return a.Database == name })
	return fields{"oid": databaseOIDs[name], "datid": databaseOIDs[name], "datname": name, "datdba": superuserOID, "encoding": utf8Encoding,
		"datlocprovider": "c", "datallowconn": true, "datconnlimit": -1, "dattablespace": tablespaceOID, "datcollate": "C", "datctype": "C",
		"numbackends": len(sessions)}
}

func (c *Catalog) settingRow(declared conf.Setting) row {
	value, _ := c.session.Settings().Get(declared.Name)
	kind := "string"
	if _, err := strconv.Atoi(declared.Default); err == nil {
		kind = "integer"
	} else if declared.Default == "on" || declared.Default == "off" {
		kind = "bool"
	}
	shown, unit := value.Text, any(nil)
	if length, ok := conf.ParseDuration(value.Text); ok && strings.HasSuffix(declared.Name, "_timeout") {
		shown, unit = strconv.FormatInt(length.Milliseconds(), 10), "ms"
	}
	return fields{"name": declared.Name, "setting": shown, "unit": unit, "short_desc": declared.Doc, "vartype": kind, "category": "Settings",
		"context": either(declared.CanChange(), "user", "internal"), "source": either(value.Text == declared.Default, "default", "session"),
		"boot_val": declared.Default, "reset_val": declared.Default, "pending_restart": false}
}

func instant(moment time.Time) any { return when(!moment.IsZero(), moment.UnixMicro()) }

func (c *Catalog) activityRow(a Activity) row {
	open := fields{"datid": databaseOIDs[a.Database], "datname": a.Database, "pid": a.ID, "usesysid": a.Role, "usename": a.User,
		"application_name": a.Application, "query": "<insufficient privilege>"}
	if !c.User().CanSee(a.Role) {
		return open
	}
	host, port, _ := net.SplitHostPort(a.Address)
	portNumber, err := strconv.Atoi(port)
	return extended{open, fields{"client_addr": nullIfEmpty(host), "client_port": when(err == nil, portNumber),
		"backend_start": instant(a.Connected), "xact_start": instant(a.Transaction), "query_start": instant(a.Started),
		"state_change": instant(cmp.Or(a.StateChanged, a.Connected)), "state": a.State, "query": a.Query, "backend_type": "client backend"}}
}

func (c Cursor) row() row {
	return fields{"name": c.Name, "statement": c.Text, "is_holdable": c.Hold, "is_binary": c.Binary, "is_scrollable": c.Scroll,
		"creation_time": instant(c.Created)}
}

func (s Statement) row() row {
	oid := func(t types.Type) any { return pgtypes.Of(t).OID }
	return fields{"name": s.Name, "statement": s.Text, "prepare_time": instant(s.Created), "from_sql": s.FromSQL,
		"parameter_types": listOf(s.Parameters, oid), "result_types": when(s.Results != nil, listOf(s.Results, oid))}
}
