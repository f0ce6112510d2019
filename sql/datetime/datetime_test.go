package datetime

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 100_000 {
		day := types.Day(i - 50_000)
		if i%2 == 0 {
			day = types.Day(r.Int64N(4e9) - 2e9)
		}
		want := time.Unix(int64(day)*86400, 0).UTC()
		wantYear, wantWeek := want.ISOWeek()
		year, week := ISOWeek(day)
		back, ok := CivilOf(day).Date()
		if CivilOf(day) != (Civil{want.Year(), int(want.Month()), want.Day()}) || back != day || !ok ||
			Weekday(day) != int(want.Weekday()) || YearDay(day) != want.YearDay() || year != wantYear || week != wantWeek {
			t.Fatalf("day %d is %v, week %d of %d; want %v", day, CivilOf(day), week, year, want)
		}
	}
}

func TestZoneTableAgreesWithPackageTime(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, name := range []string{"america/new_york", "Australia/Lord_Howe", "AFRICA/CASABLANCA", "Asia/Kolkata", "Etc/GMT-3"} {
		zone, err := FindZone(name, types.Spark)
		if err != nil {
			t.Fatal(err)
		}
		for range 20_000 {
			micros := r.Int64N(1e16) - 4e15
			_, want := time.UnixMicro(micros).In(zone.location).Zone()
			if got := zone.Offset(types.Instant(micros)); got != int64(want)*1e6 {
				t.Fatalf("%s at %v: offset %d, want %d s", name, time.UnixMicro(micros).UTC(), got, want)
			}
		}
	}
}

func TestZoneNamesAndClockChanges(t *testing.T) {
	summer, gap, overlap := "2024-07-01 12:00:00", "2024-03-10 02:30:00", "2024-11-03 01:30:00"
	for _, c := range []struct {
		dialect          types.Dialect
		name, wall, want string
	}{
		{types.Postgres, "America/New_York", gap, "2024-03-10 03:30:00-04"},
		{types.Spark, "America/New_York", gap, "2024-03-10 03:30:00-04"},
		{types.Postgres, "US/Eastern", overlap, overlap + "-05"},
		{types.Spark, "us/eastern", overlap, overlap + "-04"},
		{types.Postgres, "+05:30", summer, summer + "-05:30"},
		{types.Spark, "+5:30", summer, summer + "+05:30"},
		{types.Postgres, "utc+3", summer, summer + "-03"},
		{types.Spark, "UTC+3", summer, summer + "+03"},
		{types.Postgres, "PST", summer, summer + "-08"},
		{types.Postgres, "MSK", "2010-07-01 12:00:00", "2010-07-01 12:00:00+03"},
		{types.Postgres, "MSK", "2011-03-27 02:30:00", "2011-03-27 01:30:00+03"},
		{types.Spark, "PST", summer, summer + "-07"},
		{types.Postgres, "CST7CDT,M4.1.0,M10.5.0", summer, summer + "-06"},
		{types.Postgres, "<+09>-09", summer, summer + "+09"},
		{types.Postgres, "america/port-au-prince", summer, summer + "-04"},
	} {
		zone, err := FindZone(c.name, c.dialect)
		wall, _ := time.Parse(time.DateTime, c.wall)
		got := PostgresStyle.AppendInstant(nil, zone.Instant(types.WallClock(wall.UnixMicro()), c.dialect), zone)
		if string(got) != c.want || err != nil {
			t.Errorf("%s in %s's %s is %s, %v; want %s", c.wall, c.dialect, c.name, got, err, c.want)
		}
	}
	for _, name := range []string{"", "Local", "Mars/Olympus", "../etc/passwd", "/etc/localtime", "Europe", "+25"} {
		for _, dialect := range []types.Dialect{types.Postgres, types.Spark} {
			if _, err := LoadZone(name, dialect); !sqlerr.Is(err, sqlerr.InvalidParameterValue) {
				t.Errorf("LoadZone(%q, %s) = %v", name, dialect, err)
			}
		}
	}
}

func TestMultiplyAddAgreesWithPackageBig(t *testing.T) {
	for _, unit := range []int64{1, 2, 7, types.MicrosPerDay, math.MaxInt64} {
		most, least := math.MaxInt64/unit, math.MinInt64/unit
		for _, count := range []int64{0, 1, -1, most, most + 1, least, least - 1, math.MaxInt64, math.MinInt64} {
			for _, rest := range []int64{0, 1, -1, math.MaxInt64, math.MinInt64} {
				product := new(big.Int).Mul(big.NewInt(count), big.NewInt(unit))
				want := new(big.Int).Add(product, big.NewInt(rest))
				if got, fits := MultiplyAdd(count, unit, rest); fits != (product.IsInt64() && want.IsInt64()) || fits && got != want.Int64() {
					t.Errorf("%d * %d + %d: got %d, %v", count, unit, rest, got, fits)
				}
			}
		}
	}
}
