package dataframe_test

import (
	"os"
	"path/filepath"
	"testing"

	df "github.com/emberhouse/emberhouse/dataframe"
)

func TestThrowawaySessionLeavesLoadedFiles(t *testing.T) {
	source := filepath.Join(t.TempDir(), "rows.txt")
	check(os.WriteFile(source, []byte("1\n"), 0o600))
	s := must(df.Open(ctx, ""))
	check(s.Exec(ctx, "CREATE TABLE t (n INT) STORED AS TEXTFILE; LOAD DATA INPATH '"+source+"' INTO TABLE t"))
	expect(t, s.Table("t"), "[[1]]")
	check(s.Close())
	if _, err := os.Stat(source); err != nil {
		t.Error(err)
	}
}
