package conf

import (
	"maps"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/spelling"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// tuningPrefixes begin the settings that only tune another engine, in lower case.
var tuningPrefixes = []string{
	// PostgreSQL's planner, memory and logging, and what pg_dump and drivers set in passing.
	"enable_", "work_mem", "maintenance_work_mem", "temp_buffers", "hash_mem_multiplier", "effective_", "max_parallel_", "parallel_",
	"seq_page_cost", "random_page_cost", "cpu_", "geqo", "jit_", "join_collapse_limit", "from_collapse_limit", "plan_cache_mode",
	"cursor_tuple_fraction", "default_statistics_target", "synchronous_commit", "synchronize_seqscans", "log_", "track_", "tcp_",
	"ssl_renegotiation_limit", "check_function_bodies", "escape_string_warning", "row_security", "xmloption", "lc_messages",
	"default_tablespace", "default_with_oids", "transaction_deferrable", "default_transaction_deferrable",
	// Hadoop, Hive and Spark's cluster.
	"hive.", "mapred.", "mapreduce.", "tez.", "yarn.", "dfs.", "io.", "parquet.", "orc.", "avro.", "spark.",
}

// meaningPrefixes are the exceptions to tuningPrefixes: these can change an answer.
var meaningPrefixes = []string{
	"spark.sql.", "spark.hadoop.", "fs.s3", "fs.default", "hive.default.fileformat", "hive.default.nulls.last", "hive.compat", "hive.lazysimple.",
	"hive.datetime.", "hive.parquet.timestamp.", "hive.parquet.date.", "hive.avro.timestamp.", "hive.avro.proleptic.",
	"hive.resultset.", "hive.transform.", "hive.test.", "parquet.column.index.access", "orc.force.positional.evolution",
}

// sparkTuningPrefixes follow "spark.sql.". Most of Spark SQL's settings change meaning, so it is the others that are listed.
var sparkTuningPrefixes = []string{
	"adaptive.", "shuffle.", "autobroadcastjointhreshold", "broadcasttimeout", "cbo.", "codegen.", "statistics.", "optimizer.",
	"join.", "exchange.", "execution.", "inmemorycolumnarstorage.", "ui.", "debug.", "thriftserver.", "constraintpropagation.",
	"files.maxpartition", "files.minpartition", "files.opencostinbytes", "files.maxrecordsperfile", "sources.bucketing.",
	"sources.parallelpartitiondiscovery.", "parquet.compression.", "parquet.filterpushdown", "parquet.enablevectorizedreader",
	"orc.compression.", "orc.filterpushdown", "orc.enablevectorizedreader", "orc.impl", "avro.compression.",
	"hive.convertmetastore", "hive.metastorepartitionpruning", "hive.filesourcepartitionfilecachesize",
}

func hasAnyPrefix(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// OnlyTunes reports whether a setting tunes another engine. It is accepted and has no effect.
func OnlyTunes(name string) bool {
	name = strings.ToLower(name)
	if Lookup(name) != nil {
		return false
	}
	if rest, ok := strings.CutPrefix(name, "spark.sql."); ok {
		return hasAnyPrefix(rest, sparkTuningPrefixes)
	}
	if rest, ok := strings.CutPrefix(name, "spark.hadoop."); ok {
		return OnlyTunes(rest)
	}
	return hasAnyPrefix(name, tuningPrefixes) && !hasAnyPrefix(name, meaningPrefixes)
}

// checkUndeclared says whether a name without a declaration may be set. What is left after
// tuning is a user's variable: any name in Spark, and one with a dot or a colon in PostgreSQL.
func checkUndeclared(name string, dialect types.Dialect) error {
	switch {
	case OnlyTunes(name):
		return nil
	case hasAnyPrefix(strings.ToLower(name), meaningPrefixes):
		return sqlerr.Unsupported("setting %q", name).WithHint("It could change answers, so it is not ignored. SHOW ALL lists the settings.")
	case dialect != types.Spark && !strings.ContainsAny(name, ".:"):
		return Unrecognized(name)
	}
	return nil
}

// Unrecognized is the error for a name that is no setting.
func Unrecognized(name string) error {
	err := sqlerr.New(sqlerr.UndefinedObject, "unrecognized configuration parameter %q", name)
	if guess, found := spelling.Closest(name, slices.Sorted(maps.Keys(byName()))); found {
		return err.WithHint("Did you mean %q?", guess)
	}
	return err
}
