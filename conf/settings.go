package conf

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Settings are a session's settings at one moment. They never change: [Settings.With] makes new ones.
type Settings struct {
	Dialect types.Dialect
	// DialectChosen says that dialect was set, so that no statement is ambiguous between the two.
	DialectChosen bool
	// SearchPath lists the schemas in which names are looked up. It may hold "$user".
	SearchPath []string
	TimeZone   *time.Location
	// ANSI is off for Hive's lenient behaviour in the Spark dialect.
	ANSI bool
	// DynamicOverwrite makes INSERT OVERWRITE replace only the partitions that it writes.
	DynamicOverwrite bool
	// SubstituteVariables turns on ${name} in the Spark dialect.
	SubstituteVariables bool

	// Engine is one of the Engine constants. Under [EngineAuto], a scan of over SparkThreshold bytes goes to Spark.
	Engine         string
	SparkThreshold int64

	Cache, Codegen bool
	RemotePushdown bool
	// Profile measures each operator, for the console to show.
	Profile bool
	// Application is what the client calls itself.
	Application string
	// Threads is the most workers that one query uses. Zero means one for each core.
	Threads int
	// BatchRows is the most rows in a batch. Zero means the engine's own size.
	BatchRows int
	// DisabledRules names optimizer rules that must not run.
	DisabledRules []string

	// SessionUser is who logged in, unless a superuser has set it. Role is empty without SET ROLE.
	SessionUser, Role string

	// Isolation is the level that the transaction asked for, in lower case.
	Isolation string
	ReadOnly  bool
	// StatementTimeout and the idle timeouts are zero when there is no limit.
	StatementTimeout, IdleInTransactionTimeout, IdleSessionTimeout time.Duration
	// Notices is false when the client wants only warnings and errors.
	Notices bool
	// Warnings is false when the client wants only errors.
	Warnings bool

	// changed holds what was set, by lower-case name. The rest have their defaults.
	changed     map[string]Value
	fingerprint string
}

// The values of the setting engine.
const (
	EngineAuto  = "auto"
	EngineLocal = "local"
	EngineSpark = "spark"
)

// Value is a setting as SHOW prints it.
type Value struct{ Name, Text string }

// Defaults returns the settings before anything is set.
func Defaults() *Settings { return defaults() }

var defaults = sync.OnceValue(func() *Settings {
	settings := &Settings{changed: map[string]Value{}}
	for _, declared := range Declarations() {
		if !declared.CanChange() {
			continue
		}
		if _, err := declared.parse(settings, declared.Default); err != nil {
			panic("the default of " + declared.Name + " is not valid: " + err.Error())
		}
	}
	settings.DialectChosen = false
	return settings
})

// Get returns a declared setting, or an undeclared one that was set. Letter case does not matter.
func (s *Settings) Get(name string) (Value, bool) {
	declared := Lookup(name)
	if declared != nil {
		name = declared.Name
	}
	if value, ok := s.changed[strings.ToLower(name)]; ok || declared == nil {
		return value, ok
	}
	return Value{declared.Name, declared.Default}, true
}

// Changed lists what was set, by name.
func (s *Settings) Changed() []Value {
	return slices.SortedFunc(maps.Values(s.changed), func(a, b Value) int { return strings.Compare(a.Name, b.Name) })
}

// With returns the settings after SET name = text.
func (s *Settings) With(name, text string) (*Settings, error) {
	declared := Lookup(name)
	if declared == nil {
		if err := checkUndeclared(name, s.Dialect); err != nil {
			return nil, err
		}
		next := *s
		return next.record(Value{name, text}), nil
	}
	if !declared.CanChange() {
		return nil, sqlerr.New(sqlerr.CantChangeRuntimeParam, "parameter %q cannot be changed", declared.Name)
	}
	next := *s
	shown, err := declared.parse(&next, text)
	if err != nil {
		return nil, declared.explain(text, err)
	}
	return next.record(Value{declared.Name, shown}), nil
}

// Reset returns the settings with one of them as it is in start.
func (s *Settings) Reset(name string, start *Settings) (*Settings, error) {
	value, known := start.Get(name)
	if !known {
		if err := checkUndeclared(name, s.Dialect); err != nil {
			return nil, err
		}
		next := *s
		next.changed = maps.Clone(s.changed)
		delete(next.changed, strings.ToLower(name))
		return next.sealed(), nil
	}
	// These two hold more than their text says: the sign of an offset depends on who wrote it.
	next := *s
	switch value.Name {
	case "dialect":
		next.Dialect, next.DialectChosen = start.Dialect, start.DialectChosen
	case "TimeZone":
		next.TimeZone = start.TimeZone
	default:
		return s.With(name, value.Text)
	}
	return next.record(value), nil
}

// InDialect returns the settings with a dialect that the user did not have to choose, such as a database's.
func (s *Settings) InDialect(dialect types.Dialect) *Settings {
	next := *s
	next.Dialect = dialect
	return next.record(Value{"dialect", dialect.String()})
}

// ForSuperuser returns the settings with is_superuser as given.
func (s *Settings) ForSuperuser(isSuperuser bool) *Settings {
	wanted := Value{"is_superuser", map[bool]string{true: "on", false: "off"}[isSuperuser]}
	if now, _ := s.Get(wanted.Name); now == wanted {
		return s
	}
	next := *s
	return next.record(wanted)
}

// IsIdentity reports whether a setting says who the session is. RESET ALL leaves those alone.
func IsIdentity(name string) bool {
	return slices.Contains([]string{"role", "session_authorization", "is_superuser"}, strings.ToLower(name))
}

// Fingerprint is equal for two settings under which every statement has the same plan.
func (s *Settings) Fingerprint() string { return s.fingerprint }

// record notes a value in settings that nobody else has seen yet.
func (s *Settings) record(value Value) *Settings {
	s.changed = maps.Clone(s.changed)
	s.changed[strings.ToLower(value.Name)] = value
	return s.sealed()
}

func (s *Settings) sealed() *Settings {
	parts := []string{strconv.FormatBool(s.DialectChosen), time.Unix(0, 0).In(s.TimeZone).Format("-07:00:00")}
	for _, value := range s.Changed() {
		if declared := Lookup(value.Name); declared == nil || !declared.leavesPlans {
			parts = append(parts, value.Name, value.Text)
		}
	}
	s.fingerprint = strings.Join(parts, "\x00")
	return s
}
