package input

import (
	"testing"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/types"
)

func TestPlainOffsetsAgreeWithBothFullReaders(t *testing.T) {
	for offset, isPlain := range map[string]bool{
		"Z": true, "+00": true, "-00": true, "-08": true, "+05:30": true, "-00:01": true, "+15:59": true,
		"+16": false, "+05:60": false, "+5": false, "+0530": false, "+05-30": false, " 05": false, "+0x": false, "+05:3x": false, "UTC": false,
	} {
		text := "2024-02-29 23:59:58.25" + offset
		if _, ok := ReadPlain(text); ok != isPlain {
			t.Errorf("%s is plain: %v", text, ok)
		}
		for _, dialect := range []types.Dialect{types.Postgres, types.Spark} {
			reader := Reader{Dialect: dialect, Zone: datetime.UTC}
			got, gotErr := reader.Instant(text)
			want, wantErr := reader.Instant(" " + text) // No plain text starts with a space.
			if got != want || (gotErr == nil) != (wantErr == nil) {
				t.Errorf("%s in %s: got %d, %v; want %d, %v", text, dialect, got, gotErr, want, wantErr)
			}
		}
	}
}

func TestPlainTimesAgreeWithBothFullReaders(t *testing.T) {
	for _, text := range []string{"00:00:00", "23:59:59.999999", "12:34:56.5", "12:34:56.1234567", "24:00:00", "12:60:00", "12:00:60", "01:02:03 PM", "12:34:56."} {
		for _, dialect := range []types.Dialect{types.Postgres, types.Spark} {
			reader := Reader{Dialect: dialect, Zone: datetime.UTC}
			got, gotErr := reader.Time(text)
			if want, wantErr := reader.Time(" " + text); got != want || (gotErr == nil) != (wantErr == nil) {
				t.Errorf("%s in %s: got %d, %v; want %d, %v", text, dialect, got, gotErr, want, wantErr)
			}
		}
	}
}
