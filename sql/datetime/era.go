package datetime

import (
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// IsFarOff reports whether the one value of v is a date or a timestamp outside the years 1 to 9999.
// There each engine counts and writes years in its own way, and only some have infinities.
func IsFarOff(v *vector.Vector) bool {
	const firstDay, lastDay = -719_162, 2_932_896
	var day types.Day
	switch v.Type.Kind {
	case types.KindDate:
		day = types.Day(v.IntAt(0))
	case types.KindTimestamp, types.KindTimestampTZ:
		day = DayOf(types.WallClock(v.IntAt(0)))
	}
	return day < firstDay || day > lastDay
}
