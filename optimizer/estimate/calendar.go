package estimate

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/expr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// A unit is a field of a date or time: its length in days, and how many values it cycles through, if it does.
type unit struct{ days, cycle float64 }

func unitNamed(name string) (unit, bool) {
	switch strings.ToLower(name) {
	case "year", "isoyear":
		return unit{days: 365}, true
	case "quarter":
		return unit{91, 4}, true
	case "month":
		return unit{30, 12}, true
	case "week", "weekofyear":
		return unit{7, 53}, true
	case "day", "dayofmonth":
		return unit{1, 31}, true
	case "dow", "isodow", "dayofweek", "weekday":
		return unit{1, 7}, true
	case "hour":
		return unit{1.0 / 24, 24}, true
	case "minute":
		return unit{1.0 / 24 / 60, 60}, true
	}
	return unit{}, false
}

// calendarValues counts the values of a call that rounds a date or a timestamp, or takes a field of it, as
// date_trunc('month', t), CAST(t AS date), extract(hour FROM t) and year(t) do.
func (e *Estimator) calendarValues(call *expr.Call) (float64, bool) {
	name, days := call.Function.Name, 0.0
	for _, arg := range call.Args {
		if literal, ok := arg.(*expr.Literal); ok && literal.Type().Kind == types.KindString && !literal.IsNull() {
			name = literal.Value.StringAt(0)
		} else if days == 0 {
			days = e.daysSpanned(arg)
		}
	}
	field, isField := unitNamed(name)
	switch rounds := call.Type().IsPointInTime(); {
	case days == 0:
		return 0, false
	case !isField:
		return days + 1, call.Type().Kind == types.KindDate
	case rounds || field.cycle == 0:
		return days/field.days + 1, true
	}
	return min(days/field.days+1, field.cycle), true
}

// daysSpanned returns the length of a date's or a timestamp's range, or zero if that is unknown.
func (e *Estimator) daysSpanned(value expr.Expr) float64 {
	if !value.Type().IsPointInTime() {
		return 0
	}
	if call, ok := value.(*expr.Call); ok && call.IsCast() {
		return e.daysSpanned(call.Args[0])
	}
	values := e.Values(value)
	if value.Type().Kind == types.KindDate {
		return values.Max - values.Min
	}
	return (values.Max - values.Min) / types.MicrosPerDay
}
