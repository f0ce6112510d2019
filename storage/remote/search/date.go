package search

import (
	"strings"
	"time"

	"github.com/emberhouse/emberhouse/sql/decimal"
)

const usualDateFormat = "strict_date_optional_time||epoch_millis"

// A dateParser returns microseconds since 1970. A date without a zone is in UTC, as it is to the index.
type dateParser func(text string) (micros int64, ok bool)

// isoLayouts also take a fraction after the seconds, as all of Go's layouts do.
var isoLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04", "2006-01-02T15", "2006-01", "2006",
}

// dateLayouts has the formats that are read as dates, by their names without strict_.
var dateLayouts = map[string][]string{
	"date_optional_time": isoLayouts, "date_optional_time_nanos": isoLayouts,
	"date_time": isoLayouts[:5], "date_time_no_millis": isoLayouts[:5],
	"date": {"2006-01-02"}, "yyyy-MM-dd": {"2006-01-02"}, "yyyy/MM/dd": {"2006/01/02"}, "basic_date": {"20060102"}, "yyyyMMdd": {"20060102"},
	"date_hour_minute_second": {"2006-01-02T15:04:05"}, "yyyy-MM-dd'T'HH:mm:ss": {"2006-01-02T15:04:05"},
	"yyyy-MM-dd HH:mm:ss": {time.DateTime}, "yyyy-MM-dd HH:mm:ss.SSS": {time.DateTime}, "yyyy/MM/dd HH:mm:ss": {"2006/01/02 15:04:05"},
}

// dateParsers returns a parser for each of a field's formats, or nil if one is not known.
func dateParsers(formats string) (parsers []dateParser) {
	for format := range strings.SplitSeq(formats, "||") {
		switch layouts := dateLayouts[strings.TrimPrefix(format, "strict_")]; {
		case format == "epoch_millis":
			parsers = append(parsers, sinceEpoch(3))
		case format == "epoch_second":
			parsers = append(parsers, sinceEpoch(6))
		case layouts != nil:
			parsers = append(parsers, byLayouts(layouts))
		default:
			return nil
		}
	}
	return parsers
}

// sinceEpoch reads a count of units that have some more decimal places in a microsecond.
func sinceEpoch(places int) dateParser {
	return func(text string) (int64, bool) {
		const mostDigits = 18
		micros, err := decimal.Parse(text, places)
		return micros.Int64(), err == nil && micros.Fits(mostDigits)
	}
}

func byLayouts(layouts []string) dateParser {
	return func(text string) (int64, bool) {
		for _, layout := range layouts {
			if moment, err := time.Parse(layout, text); err == nil {
				return moment.UnixMicro(), true
			}
		}
		return 0, false
	}
}
