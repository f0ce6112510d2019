package temporal

import (
	"github.com/emberhouse/emberhouse/sql/cast"
	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/datetime/pattern"
	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/decimal/picture"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

var anyMoment = uncast(types.KindDate, types.KindTimestamp, types.KindTimestampTZ)

func parsing() []*function.Definition {
	dates, instants := sparkReaders(types.Date, toDate), sparkReaders(types.TimestampTZ, toInstant)
	unixTime := []function.Overload{
		function.Choose(params(text), func(call *function.Call) (function.Overload, error) {
			return byPattern(toSeconds)(call, sparkDefaultPattern)
		}).OrNullIfLenient(),
		perName(1, types.Int64, params(text, text), byPattern(toSeconds)).OrNullIfLenient(),
		{Params: params(anyMoment, text), Optional: 1, Expansion: "unix_micros(CAST($1 AS timestamp_ltz)) div 1000000"},
	}
	return []*function.Definition{
		define(function.Postgres("to_date"), "Reads a date by one of PostgreSQL's templates.", "to_date('9 Mar 2024', 'DD Mon YYYY')", "2024-03-09",
			perName(1, types.Date, params(text, text), byTemplate(func(p pattern.Parsed, _ *datetime.Zone) types.Day { return datetime.DayOf(p.WallClock) }))),
		define(function.Postgres("to_timestamp"), "Reads an instant by one of PostgreSQL's templates, or makes one of the seconds since 1970 began in UTC.",
			"to_timestamp('2024-03-09 2:05 PM', 'YYYY-MM-DD HH12:MI AM')", "2024-03-09 14:05:00+00",
			perName(1, types.TimestampTZ, params(text, text), byTemplate(func(p pattern.Parsed, zone *datetime.Zone) types.Instant { return p.Instant(zone, types.Postgres) })),
			function.Row1(postgresSecondsToInstant)),
		define(function.Spark("to_date"), "Reads a date by one of Spark's patterns, or else casts to one.",
			"to_date('09/03/2024', 'dd/MM/yyyy')", "2024-03-09", each(dates, function.Overload.OrNullIfLenient)...),
		define(function.Spark("try_to_date"), "Is to_date, but gives NULL for text that it cannot read.",
			"try_to_date('soon')", "NULL", each(dates, function.Overload.OrNull)...),
		define(function.Spark("to_timestamp", "to_timestamp_ltz"), "Reads an instant by one of Spark's patterns, or else casts to one.",
			"to_timestamp('09/03/2024 14', 'dd/MM/yyyy HH')", "2024-03-09 14:00:00+00", each(instants, function.Overload.OrNullIfLenient)...),
		define(function.Spark("try_to_timestamp"), "Is to_timestamp, but gives NULL for text that it cannot read.",
			"try_to_timestamp('soon')", "NULL", each(instants, function.Overload.OrNull)...),
		define(function.Spark("to_timestamp_ntz"), "Reads a timestamp without a zone by one of Spark's patterns, or else casts to one.",
			"to_timestamp_ntz('2024-03-09 14:00:00+02:00')", "2024-03-09 14:00:00", each(sparkReaders(types.Timestamp, toWallClock), function.Overload.OrNullIfLenient)...),
		define(function.Spark("unix_timestamp", "to_unix_timestamp"), "Counts the seconds from the start of 1970 to now, to a timestamp, or to text read by a pattern or else as '"+sparkDefaultPattern+"'.",
			"unix_timestamp('02/01/1970', 'dd/MM/yyyy')", "86400", append(unixTime, function.Expands("unix_seconds(now())"))...),
		define(function.Postgres("to_number"), "Reads a number by one of PostgreSQL's templates.", "to_number('1,234.5-', '9G999D9S')", "-1234.5",
			perName(1, types.Numeric, params(text, text), readPostgresNumber)),
		define(function.Spark("to_number"), "Reads a decimal by a format such as '$9,999.99', which decides its type.",
			"to_number('$1,234.5', '$9,999.99')", "1234.50", sparkNumberReader(false)),
		define(function.Spark("try_to_number"), "Is to_number, but gives NULL for text that does not match.",
			"try_to_number('12', '$99')", "NULL", sparkNumberReader(true)),
	}
}

func toInstant(p pattern.Parsed, zone *datetime.Zone) types.Instant {
	return p.Instant(zone, types.Spark)
}

func toWallClock(p pattern.Parsed, _ *datetime.Zone) types.WallClock { return p.WallClock }

func toDate(p pattern.Parsed, zone *datetime.Zone) types.Day {
	return datetime.DayOf(zone.WallClock(toInstant(p, zone)))
}

func toSeconds(p pattern.Parsed, zone *datetime.Zone) int64 {
	return int64(toInstant(p, zone) / types.MicrosPerSecond)
}

// sparkReaders are two casts, reading by a pattern, and a cast that has no use for its pattern.
func sparkReaders[T function.Value](result types.Type, finish func(pattern.Parsed, *datetime.Zone) T) []function.Overload {
	byCast := func(call *function.Call) (function.Implementation, error) {
		bound, err := cast.Bind(call.Args[0], result, cast.Rules{Env: call.Env})
		if err != nil {
			return function.Implementation{}, err
		}
		kernel := func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			return bound.Kernel(c, args[:1], n)
		}
		return function.Implementation{Result: result, Kernel: kernel, NeverFails: bound.NeverFails}, nil
	}
	castable := function.Where(func(t types.Type) bool {
		return anyMoment.Accepts(t) || t.IsNumeric() && result.Kind == types.KindTimestampTZ
	})
	return []function.Overload{
		{Params: params(text), Bind: byCast},
		{Params: params(castable), Bind: byCast},
		perName(1, result, params(text, text), byPattern(finish)),
		{Params: params(anyMoment, text), Bind: byCast},
	}
}

func byPattern[T function.Value](finish func(pattern.Parsed, *datetime.Zone) T) chooser {
	return func(call *function.Call, source string) (function.Overload, error) {
		compiled, err := pattern.CompileJavaParser(source)
		zone := datetime.ZoneOf(call.Env.Zone)
		return ofKernel(function.TypeOf[T](), func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			texts := vector.ReadStrings(c.Arena, args[0])
			return function.Collect(c, n, func(i int) (_ T, err error) {
				parsed, ok := compiled.Try(texts.At(i))
				if !ok && c.ErrorsAreNull {
					err = function.ErrNull
				} else if !ok {
					_, err = compiled.Parse(texts.At(i))
				}
				return finish(parsed, zone), err
			})
		}), err
	}
}

func byTemplate[T function.Value](finish func(pattern.Parsed, *datetime.Zone) T) chooser {
	return func(call *function.Call, source string) (function.Overload, error) {
		template, zone := pattern.CompileTemplate(source), datetime.ZoneOf(call.Env.Zone)
		return function.Row1(func(text string) (T, error) {
			parsed, err := template.Parse(text)
			return finish(parsed, zone), err
		}), nil
	}
}

func readPostgresNumber(_ *function.Call, source string) (function.Overload, error) {
	if source == "" {
		return function.Overload{}, function.ErrNull
	}
	compiled, err := picture.CompilePostgres(source)
	return function.Row1(compiled.Parse), err
}

// sparkNumberReader may give NULL for text that does not match, which Spark does not class as a fault of the data.
func sparkNumberReader(orNull bool) function.Overload {
	return perName(1, types.Numeric, params(text, text.Constant()), func(_ *function.Call, source string) (function.Overload, error) {
		compiled, err := picture.CompileSpark(source)
		if err != nil {
			return function.Overload{}, err
		}
		return ofKernel(compiled.Type(), func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
			texts := vector.ReadStrings(c.Arena, args[0])
			return cast.CollectExact(c, n, func(i int) (decimal.Int128, error) {
				value, err := compiled.Parse(texts.At(i))
				if err != nil && orNull {
					err = function.ErrNull
				}
				return value, err
			})
		}), nil
	})
}
