package table

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/datetime/input"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vfs"
)

// options are those of a table or a path. Most are for its format.
type options struct {
	// mergeSchemas takes the columns of every file, and not only of the first.
	mergeSchemas bool
	// recursive lists every folder, and finds no partitions.
	recursive bool
	// namePattern picks files by name.
	namePattern string
	// Only files that were changed between these two times are read. Each is zero if it was not given.
	modifiedAfter, modifiedBefore time.Time
	// basePath, if it is set, is where the folders that name partitions begin.
	basePath string
	// mostFileRows, if it is not zero, is where a new file ends.
	mostFileRows uint64
	format       map[string]string
}

// OverwriteMode is the option that stands in for the setting spark.sql.sources.partitionOverwriteMode.
const OverwriteMode = "partitionoverwritemode"

func parseOptions(given map[string]string) (o options, err error) {
	o = options{namePattern: "*", format: map[string]string{}}
	for key, value := range given {
		key, expected := strings.ToLower(key), "true or false"
		switch key {
		case "mergeschema", "union_by_name":
			o.mergeSchemas, err = strconv.ParseBool(strings.ToLower(value))
		case "recursivefilelookup":
			o.recursive, err = strconv.ParseBool(strings.ToLower(value))
		case "pathglobfilter":
			o.namePattern = value
		case "basepath":
			o.basePath = value
		case "modifiedafter":
			o.modifiedAfter, expected, err = parseModified(value)
		case "modifiedbefore":
			o.modifiedBefore, expected, err = parseModified(value)
		case "maxrecordsperfile":
			expected = "a count"
			o.mostFileRows, err = strconv.ParseUint(value, 10, 63)
		case OverwriteMode:
			if expected = "static or dynamic"; !strings.EqualFold(value, "static") && !strings.EqualFold(value, "dynamic") {
				err = strconv.ErrSyntax
			}
		case "ignorecorruptfiles", "ignoremissingfiles":
			if !strings.EqualFold(value, "false") {
				return o, sqlerr.Unsupported("passing over files with the option %s", key).WithHint("The error names the file. Move it away, or use pathGlobFilter.")
			}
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

// picks reports whether a file is read, by its name and its age.
func (o *options) picks(file vfs.Info) bool {
	matched, _ := filepath.Match(o.namePattern, file.Name)
	modified := time.Unix(0, file.Modified)
	return matched && (o.modifiedAfter.IsZero() || modified.After(o.modifiedAfter)) && (o.modifiedBefore.IsZero() || modified.Before(o.modifiedBefore))
}

// checkManaged refuses the options that make sense only where the user looks after the files.
func (o *options) checkManaged() error {
	if o.basePath != "" || o.mostFileRows > 0 || !o.modifiedAfter.IsZero() || !o.modifiedBefore.IsZero() {
		return sqlerr.Unsupported("basePath, maxRecordsPerFile, modifiedAfter or modifiedBefore on a managed table").WithHint("Give the table a LOCATION.")
	}
	return nil
}
