package library

import (
	"strconv"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/datetime/input"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/listing"
)

// options are those of a table or a path. Most are for its format.
type options struct {
	listing.Options
	// mergeSchemas takes the columns of every file, and not only of the first.
	mergeSchemas bool
	// mostFileRows, if it is not zero, is where a new file ends.
	mostFileRows uint64
	skips        table.Skips
	format       map[string]string
}

// OverwriteMode is the option that stands in for the setting spark.sql.sources.partitionOverwriteMode.
const OverwriteMode = "partitionoverwritemode"

func parseOptions(given map[string]string) (o options, err error) {
	o = options{format: map[string]string{}}
	for key, value := range given {
		key, expected := strings.ToLower(key), "true or false"
		switch key {
		case "mergeschema", "union_by_name":
			o.mergeSchemas, err = strconv.ParseBool(strings.ToLower(value))
		case "recursivefilelookup":
			o.Recursive, err = strconv.ParseBool(strings.ToLower(value))
		case "pathglobfilter":
			o.NamePattern = value
		case "basepath":
			o.BasePath = value
		case "modifiedafter":
			o.ModifiedAfter, expected, err = parseModified(value)
		case "modifiedbefore":
			o.ModifiedBefore, expected, err = parseModified(value)
		case "maxrecordsperfile":
			expected = "a count"
			o.mostFileRows, err = strconv.ParseUint(value, 10, 63)
		case OverwriteMode:
			if expected = "static or dynamic"; !strings.EqualFold(value, "static") && !strings.EqualFold(value, "dynamic") {
				err = strconv.ErrSyntax
			}
		case "ignorecorruptfiles":
			o.skips.Corrupt, err = strconv.ParseBool(strings.ToLower(value))
		case "ignoremissingfiles":
			o.skips.Missing, err = strconv.ParseBool(strings.ToLower(value))
		default:
			o.format[key] = value
		}
		if err != nil {
			return o, sqlerr.New(sqlerr.InvalidParameterValue, "option %q must be %s", key, expected)
		}
	}
	return o, nil
}

func parseModified(text string) (_ time.Time, expected string, err error) {
	instant, err := (&input.Reader{Dialect: types.Spark, Zone: datetime.UTC}).Instant(text)
	if input.IsRelative(text, types.KindTimestampTZ) {
		err = strconv.ErrSyntax
	}
	return time.UnixMicro(int64(instant)), "a timestamp such as 2024-05-01T12:00:00Z", err
}

// checkManaged refuses the options that make sense only where the user looks after the files.
func (o *options) checkManaged() error {
	if o.skips != (table.Skips{}) {
		return sqlerr.Unsupported("ignoreCorruptFiles or ignoreMissingFiles on a managed table").WithHint("Give the table a LOCATION.")
	}
	if o.BasePath != "" || o.mostFileRows > 0 || !o.ModifiedAfter.IsZero() || !o.ModifiedBefore.IsZero() {
		return sqlerr.Unsupported("basePath, maxRecordsPerFile, modifiedAfter or modifiedBefore on a managed table").WithHint("Give the table a LOCATION.")
	}
	return nil
}

// checkStreamed refuses to skip files where nobody would be told of it.
func (o *options) checkStreamed() error {
	if o.skips != (table.Skips{}) {
		return sqlerr.Unsupported("ignoreCorruptFiles or ignoreMissingFiles on the source of a stream")
	}
	return nil
}
