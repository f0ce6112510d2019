package session

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/conf"
	"github.com/emberhouse/emberhouse/optimizer"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/hivestore"
)

// settingsState holds the settings in force, and those that a commit will leave. SET LOCAL makes them differ.
type settingsState struct{ current, lasting *conf.Settings }

func (s settingsState) committed() settingsState { return settingsState{s.lasting, s.lasting} }

// Settings returns the settings in force. Any goroutine may call it.
func (s *Session) Settings() *conf.Settings { return s.settingsState().current }

func (s *Session) settingsState() settingsState {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.settings
}

func (s *Session) restoreSettings(state settingsState) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.settings = state
}

func (t *task) changeSetting(name string, local bool, change settingsChange) (err error) {
	change = t.checkingIdentity(name, change)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	name = strings.ToLower(name)
	state := t.Session.settings
	if state.current, err = change(state.current); err != nil {
		return err
	}
	if state.current.Isolation != t.Session.settings.current.Isolation && t.tx.stored != nil {
		return sqlerr.New(sqlerr.ActiveSQLTransaction, "SET TRANSACTION ISOLATION LEVEL must be called before any query")
	}
	if !local && name != "transaction_isolation" && name != "transaction_read_only" {
		if state.lasting, err = change(state.lasting); err != nil {
			return err
		}
		state.lasting = withTransactionDefaults(state.lasting)
	}
	t.Session.settings = state
	return nil
}

// withTransactionDefaults returns the settings as the next transaction starts with them.
func withTransactionDefaults(settings *conf.Settings) *conf.Settings {
	for _, name := range [...]string{"transaction_isolation", "transaction_read_only"} {
		now, _ := settings.Get(name)
		if wanted, _ := settings.Get("default_" + name); wanted.Text != now.Text {
			settings, _ = settings.With(name, wanted.Text) // The two take the same values.
		}
	}
	return settings
}

// settingName drops the prefixes by which Hive and Spark reach the settings in several ways. Hive's
// variables keep theirs, so that hivevar:timezone is not the time zone.
func settingName(name string) string {
	if prefix, rest, found := strings.Cut(name, ":"); found && slices.Contains([]string{"hiveconf", "sparkconf", "spark"}, prefix) {
		return rest
	}
	return name
}

// variable returns what ${name} stands for.
func variable(settings *conf.Settings, name string) (string, bool) {
	bare := strings.TrimPrefix(settingName(name), "hivevar:")
	value, found := settings.Get("hivevar:" + bare)
	// Outside the Spark dialect, a plain ${timezone} in a string is no sign of a Hive script.
	if !found && (settings.Dialect == types.Spark || conf.Lookup(bare) == nil) || settingName(name) != name {
		value, found = settings.Get(bare)
	}
	return value.Text, found
}

func (t *task) set(node *ast.Set) error {
	if node.Local {
		t.warnOutsideBlock("SET LOCAL")
	}
	if len(node.Values) == 0 {
		return t.reset(node.Name, node.Local)
	}
	name, value := settingName(node.Name), strings.Join(node.Values, ", ")
	switch declared := conf.Lookup(name); {
	case declared == nil && (t.env.Dialect == types.Spark || t.statement.Grammar == types.Spark):
		value = node.Raw // It is a variable, whose quotes are part of what ${name} stands for.
	case declared != nil && declared.IsList && t.statement.Grammar == types.Postgres:
		value = conf.JoinNames(node.Values...)
	}
	if err := t.SetSetting(name, value, node.Local); err != nil {
		return err
	}
	if strings.EqualFold(name, "engine") && t.Settings().Engine == conf.EngineSpark && t.engine.cluster == nil {
		return catalog.NeedsCluster("engine = spark")
	}
	for _, rule := range t.Settings().DisabledRules { // A misspelled one would leave a test testing nothing.
		if rules := optimizer.RuleNames(); !slices.Contains(rules, rule) && strings.EqualFold(name, "disabled_rules") {
			return sqlerr.New(sqlerr.InvalidParameterValue, "there is no rule %q", rule).WithHint("The rules are %s.", strings.Join(rules, ", "))
		}
	}
	if conf.OnlyTunes(name) && (t.env.Dialect != types.Spark || strings.Contains(name, ".")) { // In Spark, log_day is a variable.
		t.notice(sqlerr.New(sqlerr.SuccessfulCompletion, "%s only tunes another engine, and has no effect here", name))
	}
	return nil
}

// reset resets one setting or, without a name, all but the transaction's own.
func (t *task) reset(name string, local bool) error {
	names := []string{settingName(name)}
	if name == "" {
		names = nil
		for _, changed := range t.Settings().Changed() {
			if !strings.HasPrefix(changed.Name, "transaction_") && !conf.IsIdentity(changed.Name) {
				names = append(names, changed.Name)
			}
		}
	}
	for _, name := range names {
		reset := func(settings *conf.Settings) (*conf.Settings, error) { return settings.Reset(name, t.startingSettings) }
		if err := t.changeSetting(name, local, reset); err != nil {
			return err
		}
	}
	return nil
}

func (t *task) use(name ast.Name) error {
	schema := t.storedCatalog().QualifiedSchema(t.catalogName(name))
	if schema == nil && hivestore.IsCatalog(t.catalogName(name)[0]) {
		return hivestore.ReadOnly().At(name.Pos())
	}
	if schema == nil {
		return sqlerr.New(sqlerr.UndefinedObject, "schema %q does not exist", name).At(name.Pos())
	}
	return t.SetSetting("search_path", conf.JoinNames(schema.Name), false)
}

func (t *task) compileShowSetting(node *ast.ShowSetting) (*compiled, error) {
	value, found := t.settings.Get(settingName(node.Name))
	pair, rows := []string{"key", "value"}, [][]string{}
	switch {
	case node.Name == "" && node.AsPairs:
		for _, changed := range t.settings.Changed() {
			rows = append(rows, []string{changed.Name, changed.Text})
		}
		return listing("SHOW", pair, rows), nil
	case node.Name == "":
		for _, declared := range conf.Declarations() {
			value, _ := t.settings.Get(declared.Name)
			rows = append(rows, []string{declared.Name, value.Text, declared.Doc})
		}
		slices.SortFunc(rows, func(a, b []string) int { return cmp.Compare(strings.ToLower(a[0]), strings.ToLower(b[0])) })
		return listing("SHOW", []string{"name", "setting", "description"}, rows), nil
	case node.AsPairs && !found:
		return listing("SHOW", pair, [][]string{{node.Name, "<undefined>"}}), nil
	case node.AsPairs:
		return listing("SHOW", pair, [][]string{{node.Name, value.Text}}), nil
	case !found:
		return nil, conf.Unrecognized(node.Name)
	}
	return listing("SHOW", []string{value.Name}, [][]string{{value.Text}}), nil
}

func (t *task) discard(what string) error {
	if what == "ALL" {
		if t.tx.isBlock() {
			return sqlerr.New(sqlerr.ActiveSQLTransaction, "DISCARD ALL cannot run inside a transaction block")
		}
		t.closePortals(func(*Portal) bool { return true })
		t.closeAllPrepared()
		t.variables = nil
		t.restoreSettings(settingsState{t.startingSettings, t.startingSettings})
	}
	if what == "ALL" || what == "TEMP" {
		t.storedCatalog().DropTemporary()
	}
	return nil // Kept plans are never stale, and sequences cache nothing.
}
