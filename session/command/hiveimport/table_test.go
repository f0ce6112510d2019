package hiveimport

import (
	"fmt"
	"testing"

	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// definedInHive has columns numbered by position, and is partitioned by the last.
func definedInHive(location string, columns ...string) *metastore.Object {
	last := metastore.ColumnID(len(columns))
	object := &metastore.Object{Table: metastore.Table{Location: location, LastColumnID: last, PartitionBy: []metastore.ColumnID{last}}}
	for i, name := range columns {
		object.Columns = append(object.Columns, metastore.Column{ID: metastore.ColumnID(i + 1), Name: name})
	}
	return object
}

func TestATableThatChangedInHiveKeepsItsIdentity(t *testing.T) {
	old := &warehouse.Entry{Object: definedInHive("/t", "a", "gone", "day"), Contents: warehouse.Contents{Partitions: []metastore.Partition{{Path: "day=1"}}}}
	old.ID, old.Owner = 7, 8
	changed := definedInHive("/t", "first", "a", "added", "day")
	err := succeed(changed, old)
	got := fmt.Sprint(err, changed.ID, changed.Owner, changed.Table.PartitionBy, namesOf(changed, []metastore.ColumnID{1, 3, 4, 5}))
	if want := "<nil> 7 8 [3] [a day first added]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for _, other := range []*metastore.Object{definedInHive("/elsewhere", "a", "day"), definedInHive("/t", "a", "hour")} {
		if succeed(other, old) == nil {
			t.Errorf("%+v took over partitions that are not its own", other.Table)
		}
	}
}
