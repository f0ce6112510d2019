// Package sparksql is the printer's dialect for Apache Spark 4.
//
// It writes only what Spark computes exactly as we do, under [Dialect.Settings]. Our plans have lost their
// dialect, so each operation is spelled out: PostgreSQL's integer division becomes div, and its cast to
// an integer rounds first. Every call is cast to our own result type, which Spark drops where it is the same.
//
// Start reading at [Dialect.Call], then at the list in functions.go.
package sparksql

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/plan"
	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Dialect has all of [printer.Relational] but the tables. It is comparable.
type Dialect struct {
	// zone is the session's time zone as Java names it.
	zone        string
	isFixedZone bool
	lenient     bool
}

// For returns the dialect for a statement's time zone and ANSI mode.
func For(env *function.Env) Dialect {
	offset, isFixed := datetime.ZoneOf(env.Zone).FixedOffset()
	d := Dialect{zone: env.Zone.String(), isFixedZone: isFixed, lenient: env.Lenient}
	if isFixed {
		d.zone = time.Unix(0, 0).In(time.FixedZone("", int(offset/types.MicrosPerSecond))).Format("-07:00:00")
	}
	return d
}

// Settings are all those of Spark's on which the meaning of our SQL, or of the files that it reads and
// writes, depends. They hold whatever the cluster's own defaults are.
func (d Dialect) Settings() map[string]string {
	return map[string]string{
		"spark.sql.session.timeZone":                             d.zone,
		"spark.sql.ansi.enabled":                                 strconv.FormatBool(!d.lenient),
		"spark.sql.ansi.enforceReservedKeywords":                 "false",
		"spark.sql.caseSensitive":                                "true",
		"spark.sql.crossJoin.enabled":                            "true",
		"spark.sql.decimalOperations.allowPrecisionLoss":         "true",
		"spark.sql.files.ignoreCorruptFiles":                     "false",
		"spark.sql.files.ignoreMissingFiles":                     "false",
		"spark.sql.legacy.timeParserPolicy":                      "CORRECTED",
		"spark.sql.mapKeyDedupPolicy":                            "EXCEPTION",
		"spark.sql.parquet.datetimeRebaseModeInRead":             "CORRECTED",
		"spark.sql.parquet.datetimeRebaseModeInWrite":            "CORRECTED",
		"spark.sql.parquet.fieldId.write.enabled":                "true",
		"spark.sql.parquet.int96RebaseModeInRead":                "CORRECTED",
		"spark.sql.parquet.int96TimestampConversion":             "false",
		"spark.sql.parquet.outputTimestampType":                  "TIMESTAMP_MICROS",
		"spark.sql.parser.escapedStringLiterals":                 "false",
		"spark.sql.parser.quotedRegexColumnNames":                "false",
		"spark.sql.timestampType":                                "TIMESTAMP_LTZ",
		"spark.sql.variable.substitute":                          "false",
		"spark.sql.execution.arrow.useLargeVarTypes":             "false",
		"spark.sql.sources.partitionColumnTypeInference.enabled": "false",
	}
}

// Key implements [printer.Dialect].
func (Dialect) Key(value printer.Operand, _ bool) (string, error) {
	t := value.Type()
	switch {
	case holds(t, func(t types.Type) bool { return t.Kind == types.KindMap || isCalendarInterval(t) }):
		return "", printer.Cannot("comparisons of type %s", t)
	case t.IsFloat() && value.Constant() == nil:
		// This keeps a filter away from the files' statistics, which leave out NaN. It also turns -0 into 0 for IN.
		return "(" + value.SQL + " + 0.0F)", nil
	case t.IsFloat() && value.Constant().FloatAt(0) == 0:
		return "abs(" + value.SQL + ")", nil
	}
	return value.SQL, nil
}

// NotDistinct implements [printer.Dialect].
func (Dialect) NotDistinct(left, right string) string { return "(" + left + " <=> " + right + ")" }

// SortKey implements [printer.Dialect].
func (Dialect) SortKey(key string, descending, nullsFirst bool) string {
	return printer.StandardSortKey(key, descending, nullsFirst)
}

// Limit implements [printer.Dialect].
func (Dialect) Limit(count, offset int64) (string, error) {
	switch {
	case count > math.MaxInt32 || offset > math.MaxInt32-max(count, 0):
		return "", printer.Cannot("a limit of over %d rows", math.MaxInt32)
	case count < 0:
		return fmt.Sprintf("OFFSET %d", offset), nil
	case offset > 0:
		return fmt.Sprintf("LIMIT %d OFFSET %d", count, offset), nil
	}
	return fmt.Sprintf("LIMIT %d", count), nil
}

// Join implements [printer.Relational].
func (Dialect) Join(kind plan.JoinKind) string {
	if kind == plan.SemiJoin || kind == plan.AntiJoin {
		return "LEFT " + strings.ToUpper(kind.String()) + " JOIN"
	}
	return strings.ToUpper(kind.String()) + " JOIN"
}

// Pinned implements [printer.Relational]. Spark leaves alone what it does not know to be deterministic.
func (Dialect) Pinned(condition string) string {
	return "(CASE WHEN spark_partition_id() >= 0 THEN " + condition + " END)"
}

// Generate implements [printer.Relational].
func (Dialect) Generate(call printer.Call, n *plan.Generate, alias string, names []string) (clause, ordinality string, err error) {
	name := strings.TrimSuffix(call.Function.Name, "_outer")
	if name == "unnest" && fits("array", call.Args) && !call.Args[0].Type().Element().IsNested() {
		name = "explode"
	}
	if n.Ordinality != nil && name == "explode" {
		name, names = "posexplode", append([]string{"position"}, names...)
	} else if n.Ordinality != nil || name != "explode" && name != "posexplode" && name != "inline" {
		return "", "", call.Refuse()
	}
	if n.Outer || strings.HasSuffix(call.Function.Name, "_outer") {
		name = "OUTER " + name
	}
	clause = fmt.Sprintf("LATERAL VIEW %s(%s) %s AS %s", name, call.Args[0].SQL, alias, strings.Join(names, ", "))
	return clause, "(" + alias + ".position + 1L)", nil
}

// raisedMark begins the message of an error that our SQL raises. A SQLSTATE follows.
const raisedMark = "emberhouse "

// Raise writes an expression that fails with an error, which [Raised] then knows again.
func Raise(err *sqlerr.Error) string {
	return "raise_error(" + Quoted(raisedMark+string(err.State)+" "+err.Message) + ")"
}

// Raised returns the error that a message of Spark's stands for, or nil if [Raise] did not write it.
func Raised(message string) *sqlerr.Error {
	rest, isOurs := strings.CutPrefix(message, raisedMark)
	state, text, _ := strings.Cut(rest, " ")
	if !isOurs {
		return nil
	}
	return sqlerr.New(sqlerr.State(state), "%s", text)
}

// failingIf writes a value that is an error instead where a condition holds.
func failingIf(condition string, err *sqlerr.Error, value string) string {
	return "(CASE WHEN " + condition + " THEN " + Raise(err) + " ELSE " + value + " END)"
}
