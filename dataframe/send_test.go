package dataframe_test

import (
	"path/filepath"
	"testing"

	df "github.com/emberhouse/emberhouse/dataframe"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func TestDatabaseRoundTrip(t *testing.T) {
	s := open(t)
	url := "jdbc:sqlite:" + filepath.Join(t.TempDir(), "shop.db")
	send := func(f *df.Frame, mode df.SaveMode) error {
		return f.Write().Format("jdbc").Option("url", url).Option("dbtable", "items").Mode(mode).Send(ctx)
	}
	items := s.Read().Format("jdbc").Option("url", url).Option("dbtable", "items").Frame()
	first := s.FromRows("name STRING, n INT", df.Row{"nut", 1})

	check(send(first, df.ErrorIfExists))
	if err := send(first, df.ErrorIfExists); !sqlerr.Is(err, sqlerr.DuplicateTable) {
		t.Errorf("a second table of the name: got %v", err)
	}
	check(send(first, df.Ignore))
	check(send(s.FromRows("n INT, name STRING", df.Row{2, "bolt"}), df.Append))
	expect(t, items, "[[nut 1] [bolt 2]]")
	check(send(items.Filter(df.Col("n").Gt(1)), df.Overwrite))
	expect(t, items, "[[bolt 2]]")
}
