package metastore_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

var (
	sparkSQL = metastore.SQL{Text: "n > 0", Dialect: metastore.Dialect{Dialect: types.Spark}}
	nested   = types.Map(types.Varchar(3), types.Array(types.Struct(types.Field{Name: "d", Type: types.DayTime}, types.Field{Name: "n", Type: types.Numeric})))
	bound    = []metastore.BoundColumn{{ID: 1, Name: "n"}}
	objects  = []*metastore.Object{
		{ID: metastore.FirstUser, Kind: metastore.KindRole, Name: "postgres", Role: metastore.Role{Login: true, Superuser: true, CreateRole: true, CreateDB: true}},
		{ID: metastore.PublicSchema, Kind: metastore.KindSchema, Name: "public", Owner: metastore.FirstUser, Grants: metastore.Grants{{Privileges: metastore.Usage}}},
		{ID: 16384, Kind: metastore.KindTable, Schema: metastore.PublicSchema, Name: "t", Owner: 16389, Comment: "c", Properties: map[string]string{"p": "v"},
			Columns: []metastore.Column{
				{ID: 1, Name: "n", Type: metastore.Type{Type: types.Int32}, NotNull: true, Sequence: metastore.Sequence{ID: 16385, Start: 5, Increment: 2, Identity: true, Always: true}},
				{ID: 3, Name: "m", Type: metastore.Type{Type: nested}, Comment: "d", Default: sparkSQL},
			},
			Table: metastore.Table{Format: "parquet", Options: map[string]string{"compression": "zstd"}, DataSource: true, Folder: "t", PartitionBy: []metastore.ColumnID{1},
				Buckets: metastore.Buckets{Count: 2, By: []metastore.ColumnID{3}, SortBy: []metastore.ColumnID{3}}, LastColumnID: 3,
				Constraints: []metastore.Constraint{{ID: 16386, Name: "positive", Kind: metastore.Check, Columns: bound, Condition: sparkSQL}}}},
		{ID: 16387, Kind: metastore.KindView, Schema: metastore.PublicSchema, Name: "v",
			View: metastore.Body{SQL: sparkSQL, SearchPath: []string{"public"}, Bindings: []metastore.Binding{{Name: []string{"t"}, Object: 16384, Columns: bound}}}},
		{ID: 16388, Kind: metastore.KindFunction, Schema: metastore.PublicSchema, Name: "f", Function: metastore.Function{Body: metastore.Body{SQL: sparkSQL},
			Language: "sql", Parameters: []metastore.Column{{ID: 1, Type: metastore.Type{Type: types.Date}}}, Result: metastore.Type{Type: types.Bool}, Strict: true}},
		{ID: 16389, Kind: metastore.KindRole, Name: "r", Role: metastore.Role{NoInherit: true, CreatesSchemas: true, Verifier: "v", ValidUntil: new(int64(5)), ConnectionLimit: new(0),
			MemberOf: []metastore.Membership{{Role: 6181, Admin: true, Inherit: true, Set: true}}, Settings: map[string]string{"cache": "off"},
			Defaults: []metastore.DefaultGrants{{Kind: metastore.KindTable, Schema: metastore.PublicSchema, Grants: metastore.Grants{{To: 10, Privileges: "ar"}}}}}},
	}
	files      = []metastore.File{{Name: "b", Partition: "n=1", Size: 9, Rows: 2, Statistics: []byte(`[{"column":3,"min":null,"max":null}]`)}, {Name: "a"}}
	partitions = []metastore.Partition{{Path: "n=2", Location: "/elsewhere"}}
	moves      = []metastore.Move{{From: "a", To: "b", Modified: 7}}
)

func openAndCheck(t *testing.T, path string) {
	t.Helper()
	store, err := metastore.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	got, err := store.Load(t.Context())
	want := &metastore.State{WarehouseID: got.WarehouseID, NextID: 16389, Objects: objects, Files: map[metastore.ID][]metastore.File{16384: files},
		Partitions: map[metastore.ID][]metastore.Partition{16384: partitions}, Drawn: map[metastore.ID]int64{16385: 4}, Moves: moves,
		Deleted: map[metastore.ID][]metastore.DeletedPage{}, Progress: map[metastore.ID]*metastore.Progress{}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s holds %+v, %v", path, got, err)
	}
}

func TestRoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "odd?name#.db")
	store, err := metastore.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	err = store.Apply(t.Context(), &metastore.Change{Put: objects, NextID: 16389, Drawn: map[metastore.ID]int64{16385: 4}, Moves: moves,
		Tables: []metastore.TableChange{{Table: 16384, AddFiles: files, AddPartitions: partitions}}})
	if err != nil {
		t.Fatal(err)
	}
	if store.Apply(t.Context(), &metastore.Change{Drop: []metastore.ID{16387}, Tables: []metastore.TableChange{{Table: 16384, AddFiles: files}}}) == nil {
		t.Error("a file was added twice")
	}
	openAndCheck(t, path)
}

func createFrom(t *testing.T, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "metastore.db")
	db, err := sql.Open("sqlite3", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), script); err != nil {
		t.Fatal(err)
	}
	return path
}

// TestEveryVersionOpens reads a dump of what each format version stored for TestRoundTrip. Never edit one.
func TestEveryVersionOpens(t *testing.T) {
	dumps, _ := filepath.Glob("testdata/version*.sql")
	if len(dumps) == 0 {
		t.Fatal("there are no dumps")
	}
	for _, dump := range dumps {
		script, err := os.ReadFile(dump)
		if err != nil {
			t.Fatal(err)
		}
		openAndCheck(t, createFrom(t, string(script)))
	}
}

func TestNewerVersionIsRefused(t *testing.T) {
	_, err := metastore.Open(t.Context(), createFrom(t, "PRAGMA user_version = 1000"))
	if err == nil || !strings.Contains(err.Error(), "format version is 1000") {
		t.Errorf("got %v", err)
	}
}

func TestStreamsRoundTripInAMigratedMetastore(t *testing.T) {
	script, err := os.ReadFile("testdata/version1.sql")
	if err != nil {
		t.Fatal(err)
	}
	store, err := metastore.Open(t.Context(), createFrom(t, string(script)))
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	const table = 16384
	added := metastore.File{Name: "c", Arrival: 3, Checksums: []byte{1, 2, 3, 4}, Modified: 11}
	page := metastore.DeletedPage{File: "c", Number: 2, Bits: []byte{5}}
	read := metastore.ReadFile{Source: 1, Path: "/in/a", Size: 4, Modified: 5, Inode: 6, Head: -7}
	progress := &metastore.Progress{Batch: 8, Watermark: new(int64(0)), Sources: []metastore.Offset{{Table: 9, Arrival: 2, Rows: 10}}}
	for _, change := range []metastore.TableChange{
		{Table: table, AddFiles: []metastore.File{added}, Deleted: []metastore.DeletedPage{page, {File: "a", Bits: []byte{1}}}, ReadFiles: []metastore.ReadFile{read, {Path: "/in/b"}}, Progress: progress},
		{Table: table, RemoveFiles: files[1:], ReadFiles: []metastore.ReadFile{{Path: "/in/b", IsGone: true}}},
	} {
		if err := store.Apply(t.Context(), &metastore.Change{Tables: []metastore.TableChange{change}, LastArrival: 3}); err != nil {
			t.Fatal(err)
		}
	}
	state, stateErr := store.Load(t.Context())
	readFiles, err := store.ReadFiles(t.Context(), table)
	got := []any{state.LastArrival, state.Files[table], state.Deleted[table], state.Progress[table], readFiles, stateErr, err}
	want := []any{int64(3), []metastore.File{files[0], added}, []metastore.DeletedPage{page}, progress, []metastore.ReadFile{read}, nil, nil}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
