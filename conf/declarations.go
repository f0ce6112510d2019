package conf

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/emberhouse/emberhouse/sql/types"
)

// ServerVersion is the PostgreSQL release whose protocol and catalogs clients should expect.
const ServerVersion = "16.4"

// Setting declares a session setting.
type Setting struct {
	Name    string
	Aliases []string
	Default string
	Doc     string
	// Reported settings are sent to the client at login, and again when they change.
	Reported bool
	// IsList says that SET takes several names, which are quoted where they need it.
	IsList bool

	// parse is nil for a setting that cannot be changed.
	parse parser
	// leavesPlans says that no plan depends on the setting.
	leavesPlans bool
}

// CanChange is false for a fact about the server.
func (d *Setting) CanChange() bool { return d.parse != nil }

// Declarations lists every setting.
var Declarations = sync.OnceValue(func() []Setting {
	return slices.Concat(engineSettings(), sparkSettings(), transactionSettings(), clientSettings(), serverFacts())
})

var byName = sync.OnceValue(func() map[string]*Setting {
	index, all := map[string]*Setting{}, Declarations()
	for i := range all {
		for _, name := range append([]string{all[i].Name}, all[i].Aliases...) {
			index[strings.ToLower(name)] = &all[i]
		}
	}
	return index
})

// Lookup finds a setting by its name or an alias, in any letter case. It returns nil if there is none.
func Lookup(name string) *Setting { return byName()[strings.ToLower(name)] }

func engineSettings() []Setting {
	return []Setting{
		{Name: "dialect", Default: "postgres", Reported: true, Doc: "What statements mean: `postgres` or `spark`. A session starts in the dialect that its database is named for.",
			parse: choice(func(s *Settings, name string) {
				s.Dialect, s.DialectChosen = map[string]types.Dialect{"postgres": types.Postgres, "spark": types.Spark}[name], true
			}, "postgres", "spark")},
		{Name: "search_path", Default: `"$user", public`, IsList: true, parse: nameList(func(s *Settings) *[]string { return &s.SearchPath }),
			Doc: "The schemas in which names are looked up. New tables go to the first that exists. `USE` sets it."},
		{Name: "TimeZone", Aliases: []string{"spark.sql.session.timeZone"}, Default: "UTC", Reported: true, parse: timeZone,
			Doc: "The zone in which instants are read and printed."},
		{Name: "cache", Default: "on", parse: onOff(func(s *Settings) *bool { return &s.Cache }),
			Doc: "When off, queries neither read nor fill the automatic column cache."},
		{Name: "threads", Default: "0", parse: integer(0, 1024, func(s *Settings) *int { return &s.Threads }),
			Doc: "The most workers that one query uses. 0 means one for each core."},
		{Name: "engine", Default: "auto", parse: choice(func(s *Settings, name string) { s.Engine = name }, EngineAuto, EngineLocal, EngineSpark),
			Doc: "Where queries run: `local` on this machine, `spark` on the cluster that `--spark` names, and `auto` on the cluster when a scan passes `spark_threshold`."},
		{Name: "spark_threshold", Default: "100 GiB", parse: byteSize(func(s *Settings) *int64 { return &s.SparkThreshold }),
			Doc: "Under `engine = auto`, the size of a query's files, after pruning, above which it goes to Spark."},
		{Name: "codegen", Default: "on", parse: onOff(func(s *Settings) *bool { return &s.Codegen }),
			Doc: "Whether queries may run loops that are generated as machine code. It never changes an answer."},
		{Name: "remote_pushdown", Default: "on", parse: onOff(func(s *Settings) *bool { return &s.RemotePushdown }),
			Doc: "Whether other databases and search indexes run filters, aggregates and limits. It never changes an answer."},
		{Name: "batch_rows", Default: "0", parse: integer(0, 1<<16, func(s *Settings) *int { return &s.BatchRows }),
			Doc: "For tests: caps the rows in a batch. 0 means the engine's own size."},
		{Name: "disabled_rules", Default: "", parse: wordList(func(s *Settings) *[]string { return &s.DisabledRules }),
			Doc: "For tests: optimizer rules that must not run, separated by commas."},
	}
}

func sparkSettings() []Setting {
	fixed := func(name string, values ...string) Setting {
		return Setting{Name: name, Default: values[0], parse: only(values...), Doc: "Accepted only as `" + strings.Join(values, "` or `") + "`."}
	}
	return []Setting{
		{Name: "spark.sql.ansi.enabled", Default: "true", parse: trueFalse(func(s *Settings) *bool { return &s.ANSI }),
			Doc: "When false, the Spark dialect is lenient as Hive is: a bad cast or a division by zero gives NULL."},
		{Name: "spark.sql.sources.partitionOverwriteMode", Default: "static",
			parse: choice(func(s *Settings, mode string) { s.DynamicOverwrite = mode == "dynamic" }, "static", "dynamic"),
			Doc:   "Whether `INSERT OVERWRITE` on a `USING` table replaces every matching partition (`static`) or only those written (`dynamic`)."},
		{Name: "spark.sql.variable.substitute", Aliases: []string{"hive.variable.substitute"}, Default: "true",
			parse: trueFalse(func(s *Settings) *bool { return &s.SubstituteVariables }),
			Doc:   "Whether `${name}` is replaced by a setting's value in the Spark dialect."},
		fixed("hive.exec.default.partition.name", "__HIVE_DEFAULT_PARTITION__"),
		fixed("hive.support.quoted.identifiers", "column"),
		fixed("hive.groupby.position.alias", "true"),
		fixed("hive.orderby.position.alias", "true"),
		fixed("hive.groupby.orderby.position.alias", "true"),
		fixed("hive.local.time.zone", "LOCAL"),
		fixed("spark.sql.ansi.doubleQuotedIdentifiers", "false"),
		fixed("spark.sql.caseSensitive", "false"),
		fixed("spark.sql.crossJoin.enabled", "true"),
		fixed("spark.sql.decimalOperations.allowPrecisionLoss", "true"),
		fixed("spark.sql.groupByAliases", "true"),
		fixed("spark.sql.groupByOrdinal", "true"),
		fixed("spark.sql.orderByOrdinal", "true"),
		fixed("spark.sql.legacy.timeParserPolicy", "CORRECTED"),
		fixed("spark.sql.mapKeyDedupPolicy", "EXCEPTION"),
		fixed("spark.sql.parser.escapedStringLiterals", "false"),
		fixed("spark.sql.parser.quotedRegexColumnNames", "false"),
		fixed("spark.sql.sources.default", "parquet"),
		fixed("spark.sql.storeAssignmentPolicy", "ANSI"),
		fixed("spark.sql.timestampType", "TIMESTAMP_LTZ"),
	}
}

func transactionSettings() []Setting {
	levels := []string{"read uncommitted", "read committed", "repeatable read", "serializable"}
	timeout := func(name, doc string, field func(*Settings) *time.Duration) Setting {
		return Setting{Name: name, Default: "0", Doc: doc + " 0 means no limit.", parse: duration(field), leavesPlans: true}
	}
	return []Setting{
		{Name: "transaction_isolation", Default: "read committed", leavesPlans: true,
			parse: choice(func(s *Settings, level string) { s.Isolation = level }, levels...), Doc: "This transaction's isolation level."},
		{Name: "default_transaction_isolation", Default: "read committed", parse: choice(nil, levels...), leavesPlans: true,
			Doc: "The level that transactions start with."},
		{Name: "transaction_read_only", Default: "off", parse: onOff(func(s *Settings) *bool { return &s.ReadOnly }), leavesPlans: true,
			Doc: "Whether this transaction refuses writes."},
		{Name: "default_transaction_read_only", Default: "off", Reported: true, leavesPlans: true,
			parse: onOff(nil), Doc: "Whether transactions start read-only."},
		timeout("statement_timeout", "Cancels a statement that runs longer.", func(s *Settings) *time.Duration { return &s.StatementTimeout }),
		timeout("idle_in_transaction_session_timeout", "Ends a session that waits longer inside a transaction.",
			func(s *Settings) *time.Duration { return &s.IdleInTransactionTimeout }),
		timeout("idle_session_timeout", "Ends a session that waits longer outside a transaction.",
			func(s *Settings) *time.Duration { return &s.IdleSessionTimeout }),
		timeout("lock_timeout", "Never reached, because no statement waits for a lock.", nil),
	}
}

func clientSettings() []Setting {
	return []Setting{
		{Name: "application_name", Reported: true, leavesPlans: true, Doc: "What the client calls itself.",
			parse: func(s *Settings, name string) (string, error) {
				s.Application = name
				return name, nil
			}},
		{Name: "profile", Default: "off", parse: onOff(func(s *Settings) *bool { return &s.Profile }), leavesPlans: true,
			Doc: "Whether each operator's rows, time and spill are measured for the [console](console.md). It is on in the console's own sessions."},
		{Name: "client_encoding", Default: "UTF8", Reported: true, parse: clientEncoding, leavesPlans: true,
			Doc: "`UTF8`, or `SQL_ASCII`, which passes the same bytes."},
		{Name: "client_min_messages", Default: "notice", leavesPlans: true, Doc: "The least severe message that is sent to the client.",
			parse: choice(func(s *Settings, level string) {
				s.Warnings = level != "error"
				s.Notices = s.Warnings && level != "warning"
			}, "debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log", "info", "notice", "warning", "error")},
		{Name: "DateStyle", Default: "ISO, MDY", Reported: true, parse: dateStyle, leavesPlans: true, Doc: "Accepted only as `ISO, MDY`."},
		{Name: "IntervalStyle", Default: "postgres", Reported: true, parse: only("postgres"), leavesPlans: true, Doc: "Accepted only as `postgres`."},
		{Name: "extra_float_digits", Default: "1", parse: only("1", "2", "3"), leavesPlans: true,
			Doc: "Accepted only above 0: floats print in the shortest form that reads back exactly."},
		{Name: "bytea_output", Default: "hex", parse: only("hex"), leavesPlans: true, Doc: "Accepted only as `hex`."},
		{Name: "standard_conforming_strings", Default: "on", Reported: true, parse: only("on", "true"), leavesPlans: true, Doc: "Accepted only as `on`."},
		{Name: "default_table_access_method", Default: "heap", parse: only("heap"), leavesPlans: true, Doc: "Accepted only as `heap`."},
		{Name: "role", Default: "none", leavesPlans: true, Doc: "The [role](users.md) that the session acts as. `SET ROLE` sets it.",
			parse: func(s *Settings, name string) (string, error) {
				if s.Role = name; name == "none" {
					s.Role = ""
				}
				return name, nil
			}},
		{Name: "session_authorization", Default: "postgres", Reported: true, leavesPlans: true, Doc: "The user who logged in. A superuser may set it.",
			parse: func(s *Settings, name string) (string, error) {
				s.SessionUser = name
				return name, nil
			}},
		{Name: "password_encryption", Default: "scram-sha-256", parse: only("scram-sha-256"), leavesPlans: true, Doc: "Accepted only as `scram-sha-256`."},
		{Name: "jit", Default: "off", parse: onOff(nil), leavesPlans: true, Doc: "Has no effect. Drivers turn it off while they read the catalogs."},
	}
}

func serverFacts() []Setting {
	return []Setting{
		{Name: "server_version", Default: ServerVersion, Reported: true, Doc: "The PostgreSQL release that clients should expect."},
		{Name: "server_version_num", Default: "160004", Doc: "The same, as a number."},
		{Name: "server_encoding", Default: "UTF8", Reported: true, Doc: "How text is stored."},
		{Name: "lc_collate", Default: "C", Doc: "Text sorts by its bytes."},
		{Name: "lc_ctype", Default: "C", Doc: "How characters are classified."},
		{Name: "integer_datetimes", Default: "on", Reported: true, Doc: "Times are whole microseconds."},
		{Name: "is_superuser", Default: "on", Reported: true, leavesPlans: true, Doc: "Whether the user may do anything."},
		{Name: "in_hot_standby", Default: "off", Reported: true, Doc: "The server is never a standby."},
		{Name: "max_identifier_length", Default: "63", Doc: "The longest name in the PostgreSQL dialect, in bytes."},
		{Name: "max_index_keys", Default: "32", Doc: "For drivers that ask."},
	}
}
