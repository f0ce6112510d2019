package sparksql

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/printer"
	"github.com/emberhouse/emberhouse/sql/types"
)

// mayMakeInstants reports whether Spark turns a clock's reading into the same instant as we do. The two
// dialects part ways in the hour that a zone repeats.
func (d Dialect) mayMakeInstants(call printer.Call) bool { return d.isFixedZone || !isPostgres(call) }

// temporal writes + and - where an operand is a date, a timestamp or an interval.
func (d Dialect) temporal(call printer.Call, symbol string) string {
	left, right, result := call.Args[0], call.Args[1], call.Function.Result
	if symbol == "+" && !isMoment(left.Type()) {
		left, right = right, left
	}
	native := "(" + left.SQL + " " + symbol + " " + right.SQL + ")"
	switch from, by := left.Type(), right.Type(); {
	case symbol != "+" && symbol != "-" || isCalendarInterval(result):
		return ""
	case from.Kind == types.KindDate && by.IsInteger():
		return native
	case from.Kind == types.KindDate && by.Kind == types.KindDate && result.IsInteger():
		return fill("datediff($1, $2)", left.SQL, right.SQL)
	case from.Kind == types.KindDate && result.Kind == types.KindTimestamp && by.Kind == types.KindInterval:
		return "(" + As(left.SQL, result) + " " + symbol + " " + right.SQL + ")"
	case from.Kind == types.KindTimestampTZ && !d.mayMakeInstants(call):
		return ""
	case isMoment(from) && by.Kind == types.KindInterval, result.Kind == types.KindInterval && from.Kind == by.Kind:
		return native
	}
	return ""
}

// PostgreSQL has no year 0, and writes a year without a sign. Arithmetic can reach such years from those of the files.
const (
	postgresYear = "(CASE WHEN year($1) > 0 THEN year($1) ELSE year($1) - 1 END)"
	postgresDate = "(CASE WHEN year($1) > 0 THEN trim(LEADING '+' FROM string($1)) " +
		"ELSE concat(format_string('%04d', 1 - year($1)), right(string($1), 6), ' BC') END)"
)

// The parts that extract and date_part take in both dialects, and those that differ in PostgreSQL's.
var (
	dateParts = map[string]string{
		"year": "year($1)", "quarter": "quarter($1)", "month": "month($1)", "week": "weekofyear($1)", "day": "day($1)", "doy": "dayofyear($1)",
	}
	clockParts    = map[string]string{"hour": "hour($1)", "minute": "minute($1)", "second": "extract(SECOND FROM $1)"}
	postgresParts = map[string]string{"dow": "(dayofweek($1) - 1)", "isodow": "(weekday($1) + 1)"}
)

func extract(call printer.Call) string {
	unit, moment := strings.ToLower(call.Args[0].Constant().StringAt(0)), call.Args[1]
	switch {
	case unit == "year" && isPostgres(call):
		return fill(postgresYear, moment.SQL)
	case dateParts[unit] != "":
		return fill(dateParts[unit], moment.SQL)
	case clockParts[unit] != "" && moment.Type().Kind != types.KindDate:
		return fill(clockParts[unit], moment.SQL)
	case isPostgres(call):
		return fill(postgresParts[unit], moment.SQL)
	}
	return ""
}

// truncate writes PostgreSQL's date_trunc. Spark's takes only instants, so it is kept from a timestamp without a zone.
func (d Dialect) truncate(call printer.Call) string {
	if !fits("text!, moment", call.Args) || call.Function.Result.Kind == types.KindTimestampTZ && !d.mayMakeInstants(call) {
		return ""
	}
	unit, moment := strings.ToLower(call.Args[0].Constant().StringAt(0)), call.Args[1].SQL
	switch unit {
	case "year", "quarter", "month", "week":
		return fill("trunc(CAST($1 AS date), $2)", moment, Quoted(unit))
	case "day":
		return As(moment, types.Date)
	case "hour", "minute", "second":
		if d.isFixedZone {
			return fill("date_trunc($2, CAST($1 AS timestamp))", moment, Quoted(unit))
		}
	}
	return ""
}
