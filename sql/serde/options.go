// Package serde turns values into the text of CSV and JSON and back, under Spark's options. It serves
// both the functions that work on one string and the readers and writers of files.
//
// A [Parser] reads one scalar type, a value or a whole column of [Cells] at a time. A [JSONReader] builds
// nested values from parsers. A [Shape] and a [Typer] work out types from the values that they see.
// Spark accepts more than JSON does, so text that fails is first repaired as its [Leniency] allows.
//
// Start reading at [Options].
package serde

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/spelling"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// Mode says what becomes of a record that does not fit. It is empty if the user did not say.
type Mode string

// The modes.
const (
	FailFast      Mode = "FAILFAST"
	Permissive    Mode = "PERMISSIVE"
	DropMalformed Mode = "DROPMALFORMED"
)

// IsLenient reports whether the user chose to go on past such records.
func (m Mode) IsLenient() bool { return m == Permissive || m == DropMalformed }

// Options are Spark's options for JSON and CSV, as far as they apply to one record.
type Options struct {
	Leniency
	Punctuation
	// Zone is nil unless it was given. It must be set before anything is read or written.
	Zone *time.Location
	// patterns has the pattern given for dates, instants or timestamps without a zone.
	patterns map[types.Kind]string
	// floatWords are more words for NaN, infinity and minus infinity.
	floatWords [3]string

	Mode          Mode
	CorruptColumn string
	NullValue     string

	// WholeDates refuses a year or a month alone, which Spark takes for its first day.
	WholeDates bool

	// Guessing infers types from the ways that people spell values, and not by Spark's rules.
	Guessing                                        bool
	primitivesAsString, prefersDecimal, prefersDate bool
	// dropsEmptyFields leaves out the keys of JSON that never have a value.
	dropsEmptyFields bool

	IgnoreNullFields, QuoteAll bool
	// EscapeFormulas keeps a spreadsheet from running a string.
	EscapeFormulas bool
	// KeepMicros writes the microseconds that Spark's usual pattern drops.
	KeepMicros bool
	emptyValue string
}

// Defaults returns the options of a reader that is given none.
func Defaults() *Options {
	return &Options{
		Leniency:      Leniency{SingleQuotes: true, nonNumbers: true},
		Punctuation:   Punctuation{Separator: ",", Quote: '"', Escape: '\\'},
		CorruptColumn: "_corrupt_record", IgnoreNullFields: true, prefersDate: true,
	}
}

// In returns the options with a time zone, unless they have one.
func (o Options) In(zone *time.Location) *Options {
	if o.Zone == nil {
		o.Zone = zone
	}
	return &o
}

// Read sets the given options. It puts those that only the caller knows in more.
func (o *Options) Read(given map[string]string, more Targets) (err error) {
	var date, instant, timestamp, zone, mode string
	locale := "en-US"
	targets := Targets{
		"mode": &mode, "columnnameofcorruptrecord": &o.CorruptColumn, "multiline": &o.MultiLine,
		"dateformat": &date, "timestampformat": &instant, "timestampntzformat": &timestamp, "timezone": &zone,

		"sep": &o.Separator, "delimiter": &o.Separator, "quote": &o.Quote, "escape": &o.Escape, "quoteall": &o.QuoteAll,
		"ignoreleadingwhitespace": &o.TrimLeading, "ignoretrailingwhitespace": &o.TrimTrailing,
		"nullvalue": &o.NullValue, "emptyvalue": &o.emptyValue, "escapeformulas": &o.EscapeFormulas, "preferdate": &o.prefersDate,
		"nanvalue": &o.floatWords[0], "positiveinf": &o.floatWords[1], "negativeinf": &o.floatWords[2],

		"allowsinglequotes": &o.SingleQuotes, "allownonnumericnumbers": &o.nonNumbers, "allowcomments": &o.comments,
		"allowunquotedfieldnames": &o.bareKeys, "allownumericleadingzeros": &o.leadingZeros,
		"allowunquotedcontrolchars": &o.Controls, "allowbackslashescapinganycharacter": &o.anyEscape,
		"ignorenullfields": &o.IgnoreNullFields, "primitivesasstring": &o.primitivesAsString, "prefersdecimal": &o.prefersDecimal,
		"dropfieldifallnull": &o.dropsEmptyFields, "infertimestamp": Only("inferTimestamp", "false"),
	}
	targets.With(Targets{"locale": &locale, "enabledatetimeparsingfallback": Only("enableDateTimeParsingFallback", "false")})
	if err := targets.With(more).Fill(given); err != nil {
		return err
	}
	o.patterns = map[types.Kind]string{types.KindDate: date, types.KindTimestampTZ: instant, types.KindTimestamp: timestamp}
	if err := checkLocale(locale, date, instant, timestamp); err != nil {
		return err
	}
	if o.Mode = Mode(strings.ToUpper(mode)); !slices.Contains([]Mode{"", FailFast, Permissive, DropMalformed}, o.Mode) {
		return sqlerr.New(sqlerr.SyntaxError, "the mode must be PERMISSIVE, DROPMALFORMED or FAILFAST, not %s", mode)
	}
	if o.Separator = strings.ReplaceAll(o.Separator, `\t`, "\t"); o.Separator == "" || strings.ContainsAny(o.Separator, "\r\n") {
		return sqlerr.New(sqlerr.InvalidParameterValue, "the separator must not be empty or break the line")
	}
	if o.Escape == o.Quote {
		o.Escape, o.Doubled = None, true
	}
	if zone != "" {
		o.Zone, err = datetime.LoadZone(zone, types.Spark)
	}
	return err
}

// Targets say where options go, by lower-case name. Each is a pointer to a string, a bool, an int
// or a byte, or is a func(string) error.
type Targets map[string]any

// Only is the target of an option that is taken only with the values that ask for what is done anyway.
func Only(name string, values ...string) func(string) error {
	return func(given string) error {
		if !slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, given) }) {
			return sqlerr.Unsupported("the value %q of the option %s", given, name).WithHint("It can only be %s.", values[0])
		}
		return nil
	}
}

// With adds more targets, and returns them all.
func (t Targets) With(more Targets) Targets {
	maps.Copy(t, more)
	return t
}

// Fill stores the given options, and refuses one that has no target.
func (t Targets) Fill(given map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if err := t.store(name, given[name]); err != nil {
			return err
		}
	}
	return nil
}

func (t Targets) store(name, value string) (err error) {
	refuse := func(kind string) error {
		return sqlerr.New(sqlerr.InvalidParameterValue, "the option %s must be %s", name, kind)
	}
	switch target := t[strings.ToLower(name)].(type) {
	case *string:
		*target = value
	case *bool:
		if *target, err = strconv.ParseBool(strings.ToLower(value)); err != nil {
			return refuse("true or false")
		}
	case *int:
		if *target, err = strconv.Atoi(value); err != nil || *target < 0 {
			return refuse("a count")
		}
	case *byte:
		if *target = None; len(value) > 1 {
			return refuse("one ASCII character")
		} else if value != "" && value != "\x00" {
			*target = value[0]
		}
	case func(string) error:
		return target(value)
	default:
		if hint := optionsOfDuckDB[strings.ToLower(name)]; hint != "" {
			return sqlerr.Unsupported("the option %s", name).WithHint("%s", hint)
		}
		if closest, ok := spelling.Closest(strings.ToLower(name), slices.Sorted(maps.Keys(t))); ok {
			return sqlerr.Unsupported("the option %s", name).WithHint("Did you mean %q?", closest)
		}
		return sqlerr.Unsupported("the option %s", name).WithHint("docs/formats.md lists the options.")
	}
	return nil
}

// optionsOfDuckDB says what does the job of those that people bring along.
var optionsOfDuckDB = map[string]string{
	"ignore_errors":     "Use mode => 'DROPMALFORMED', or 'PERMISSIVE' to keep such rows with NULLs.",
	"null_padding":      "Use mode => 'PERMISSIVE'.",
	"columns":           "Use schema => 'id int, name string'.",
	"types":             "Use schema => 'id int, name string', or cast the column.",
	"names":             "Name the columns in an alias, as in read_csv('...') AS t (id, name).",
	"filename":          "Select input_file_name().",
	"hive_partitioning": "Leave it out: key=value folders below the path are always columns.",
	"sample_size":       "Leave it out: every row is read to find the types.",
}
