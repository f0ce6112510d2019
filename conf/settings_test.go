package conf

import (
	"slices"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

func with(t *testing.T, s *Settings, name, text string) *Settings {
	t.Helper()
	next, err := s.With(name, text)
	if err != nil {
		t.Fatalf("SET %s = %s: %v", name, text, err)
	}
	return next
}

func TestValuesAreShownAsPostgreSQLShowsThem(t *testing.T) {
	for _, c := range [][3]string{
		{"CACHE", "false", "off"},
		{"statement_timeout", "60000", "1min"},
		{"statement_timeout", "1.5 s", "1500ms"},
		{"statement_timeout", "0s", "0"},
		{"datestyle", "iso", "ISO, MDY"},
		{"client_encoding", "'utf-8'", "UTF8"},
		{"standard_conforming_strings", "true", "on"},
		{"spark.sql.session.timeZone", "Asia/Calcutta", "Asia/Calcutta"},
		{"my.variable", "Anything", "Anything"},
	} {
		if got, _ := with(t, Defaults(), c[0], c[1]).Get(c[0]); got.Text != c[2] {
			t.Errorf("%s = %s shows %q, want %q", c[0], c[1], got.Text, c[2])
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       sqlerr.State
	}{
		{"nope", "1", sqlerr.UndefinedObject},
		{"threads", "-1", sqlerr.InvalidParameterValue},
		{"statement_timeout", "NaN", sqlerr.InvalidParameterValue},
		{"timezone", "Mars/Olympus", sqlerr.InvalidParameterValue},
		{"server_version", "9", sqlerr.CantChangeRuntimeParam},
		{"DateStyle", "ISO, DMY", sqlerr.FeatureNotSupported},
		{"engine", "hive", sqlerr.InvalidParameterValue},
		{"spark_threshold", "lots", sqlerr.InvalidParameterValue},
		{"spark.sql.caseSensitive", "true", sqlerr.FeatureNotSupported},
		{"spark.sql.legacy.sizeOfNull", "true", sqlerr.FeatureNotSupported},
		{"hive.default.nulls.last", "true", sqlerr.FeatureNotSupported},
	} {
		if _, err := Defaults().With(c.name, c.text); !sqlerr.Is(err, c.want) {
			t.Errorf("%s = %s: got %v, want %s", c.name, c.text, err, c.want)
		}
	}
}

func TestTuningIsAcceptedWithoutEffect(t *testing.T) {
	for _, name := range []string{"spark.sql.shuffle.partitions", "hive.exec.parallel", "mapreduce.job.queuename", "work_mem", "spark.executor.memory"} {
		if with(t, Defaults(), name, "8"); !OnlyTunes(name) {
			t.Errorf("%s should only tune", name)
		}
	}
}

func TestSearchPathRoundTrips(t *testing.T) {
	names := []string{"$user", "plain", "Mixed", `a,"b`, "1st", "a b"}
	if got := with(t, Defaults(), "search_path", JoinNames(names...)).SearchPath; !slices.Equal(got, names) {
		t.Errorf("got %q", got)
	}
}

func TestResetForgetsThatADialectWasChosen(t *testing.T) {
	start := Defaults().InDialect(types.Spark)
	got, err := with(t, start, "dialect", "postgres").Reset("dialect", start)
	if err != nil || got.Dialect != types.Spark || got.DialectChosen || got.Fingerprint() != start.Fingerprint() {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFingerprintFollowsWhatPlansDependOn(t *testing.T) {
	base := with(t, Defaults(), "threads", "1")
	if with(t, base, "application_name", "x").Fingerprint() != base.Fingerprint() {
		t.Error("application_name should not change plans")
	}
	if with(t, base, "search_path", "x").Fingerprint() == base.Fingerprint() {
		t.Error("search_path should change plans")
	}
}
