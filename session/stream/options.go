package stream

import (
	"maps"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/kafka"
)

// options say how a stream takes from one source. They are written with the source, or as properties of
// the stream's table, which can be changed later and so come first.
type options struct {
	maxFiles, maxOffsets int64
	skipsBadRecords      bool
	// recomputes says that a change to a static table has the result computed anew.
	recomputes bool
	// others are for the source's format.
	others map[string]string
}

// dataLossKey is Kafka's own option. As a property it is passed on.
const dataLossKey = "failondataloss"

func parseOptions(given, properties map[string]string) (options, error) {
	o := options{recomputes: true, others: map[string]string{}}
	maps.Copy(o.others, given)
	for key, value := range given {
		if isKnown, err := o.set(key, value); err != nil {
			return o, err
		} else if isKnown {
			delete(o.others, key)
		}
	}
	for key, value := range properties {
		if key = strings.ToLower(key); key != dataLossKey && kafka.IsOption(key) {
			return o, sqlerr.New(sqlerr.InvalidParameterValue, "Kafka's option %q cannot be a property of a stream", key).
				WithHint("Give it with the source, or in the options of a table USING kafka.")
		}
		if _, err := o.set(key, value); err != nil {
			return o, err
		}
	}
	return o, nil
}

func (o *options) set(key, value string) (isKnown bool, err error) {
	var count uint64
	switch key {
	case "maxfilespertrigger":
		count, err = strconv.ParseUint(value, 10, 63)
		o.maxFiles = int64(count)
	case "maxoffsetspertrigger":
		count, err = strconv.ParseUint(value, 10, 63)
		o.maxOffsets = int64(count)
	case "skipbadrecords":
		o.skipsBadRecords, err = strconv.ParseBool(value)
	case "recomputeonstaticchange":
		o.recomputes, err = strconv.ParseBool(value)
	default:
		return false, nil
	}
	if err != nil {
		return true, sqlerr.New(sqlerr.InvalidParameterValue, "invalid value for option %q: %q", key, value)
	}
	return true, nil
}

// CheckProperties refuses a value that a stream could not run with.
func CheckProperties(properties map[string]string) error {
	_, err := parseOptions(nil, properties)
	return err
}
