package storage_test

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/table/edit"
	"github.com/emberhouse/emberhouse/storage/table/export"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// fixture is a store whose tables have a bigint n and a string k, by which they are partitioned.
type fixture struct {
	*testing.T
	*storage.Store
	options storage.Options
	faults  *vfs.Faulty
	disk    *volatile
	// files is the one allowed path.
	files string
}

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler)) // Most faults are logged.
	m.Run()
	stopS3()
}

func newFixture(t *testing.T) *fixture {
	root, err := filepath.EvalSymlinks(t.TempDir())
	disk := newVolatile(t)
	f := &fixture{T: t, disk: disk, faults: vfs.NewFaulty(disk), files: filepath.Join(root, "files")}
	f.options = storage.Options{Data: filepath.Join(root, "data"), AllowPaths: []string{f.files}, System: f.faults}
	f.must(err, disk.Local.MakeFolder(f.options.Data), disk.Local.MakeFolder(f.files))
	f.open()
	t.Cleanup(func() { f.must(f.Close(t.Context())) })
	return f
}

func (f *fixture) must(errs ...error) {
	f.Helper()
	if err := errors.Join(errs...); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) open() {
	f.Helper()
	var err error
	f.options.Memory = memory.NewBudget(1 << 30)
	f.Store, err = storage.Open(f.Context(), f.options)
	f.must(err)
}

// crash stops the store with no more file-system calls, loses all that was not synced, and opens it again.
func (f *fixture) crash() {
	f.Helper()
	f.crashKeeping(0)
}

// crashKeeping is crash, except that a share of the changes that were not synced reach the disk.
func (f *fixture) crashKeeping(share float64) {
	f.Helper()
	f.stop()
	f.must(f.disk.losePower(share))
	f.open()
}

func (f *fixture) stop() {
	f.faults.Fail(0, 1<<30)
	_ = f.Close(f.Context())
	f.faults.Fail(0, 0)
}

func (f *fixture) reopenWith(budget int64) {
	f.Helper()
	f.must(f.Close(f.Context()))
	var err error
	f.options.Memory = memory.NewBudget(budget)
	f.Store, err = storage.Open(f.Context(), f.options)
	f.must(err)
}

// work is a transaction.
type work struct {
	*fixture
	*storage.Catalog
}

func (f *fixture) begin() work { return f.beginIn(warehouse.ReadCommitted) }

func (f *fixture) beginIn(isolation warehouse.Isolation) work {
	w := work{f, f.NewWorkspace(nil).Begin(isolation).Catalog([]string{"public"})}
	f.Cleanup(w.Rollback)
	return w
}

func (f *fixture) try(change func(work) error) error {
	w := f.begin()
	defer w.Rollback()
	if err := change(w); err != nil {
		return err
	}
	return w.Commit(f.Context())
}

func (f *fixture) do(change func(work) error) {
	f.Helper()
	f.must(f.try(change))
}

func (w work) create(name, location string, constraints ...metastore.Constraint) error {
	w.Put(&metastore.Object{ID: w.NewID(), Kind: metastore.KindTable, Schema: metastore.PublicSchema, Name: name,
		Columns: []metastore.Column{{ID: 1, Name: "n", Type: metastore.Type{Type: types.Int64}}, {ID: 2, Name: "k", Type: metastore.Type{Type: types.String}}},
		Table:   metastore.Table{Format: "parquet", Location: location, PartitionBy: []metastore.ColumnID{2}, Constraints: constraints, LastColumnID: 2}})
	return nil
}

func (w work) find(name string) *warehouse.Entry { return w.Find(catalog.Name{{Text: name}}) }

func (w work) edit(name string) edit.Editor {
	return w.Edit(w.Transaction.Transaction, w.find(name).ID, nil)
}

func (w work) table(name string) (*table.Table, error) {
	return w.Tables.Open(w.Context(), w.find(name))
}

// rowsOf takes a number and a key for each row.
func rowsOf(values ...any) vector.Batch {
	numbers, keys := vector.NewBuilder(nil, types.Int64, 0), vector.NewBuilder(nil, types.String, 0)
	for row := range slices.Chunk(values, 2) {
		numbers.AppendValue(row[0])
		keys.AppendValue(row[1])
	}
	return vector.Batch{Len: numbers.Len(), Columns: []*vector.Vector{numbers.Vector(), keys.Vector()}}
}

// export writes some rows to the folder of the external table x.
func (w work) export(values ...any) error {
	return w.Exports.Folder(w.Context(), export.Job{Table: w.find("x").Object,
		Rows: func(write func(vector.Batch) error) error { return write(rowsOf(values...)) }})
}

func (w work) insert(name string, values ...any) error {
	writer, err := w.edit(name).NewWriter()
	if err != nil {
		return err
	}
	defer writer.Close()
	if err := writer.Write(w.Context(), rowsOf(values...)); err != nil {
		return err
	}
	return writer.Finish(w.Context())
}

func (w work) overwrite(name, partition string, values ...any) error {
	if _, err := w.edit(name).Empty(w.Context(), func(path string) bool { return strings.HasPrefix(path, partition) }); err != nil {
		return err
	}
	return w.insert(name, values...)
}

func (w work) delete(name string, number int64) error {
	rows, err := w.table(name)
	if err != nil {
		return err
	}
	var doomed table.RowSet
	err = rows.Read(w.Context(), []int{0, 2}, nil, nil, func(batch vector.Batch) error {
		for row := range batch.Len {
			if batch.Columns[0].IntAt(row) == number {
				doomed.Add(batch.Columns[1].IntAt(row))
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.edit(name).Delete(w.Context(), rows, &doomed)
}

func (w work) rename(from, to string) error {
	renamed := w.find(from).Clone()
	renamed.Name = to
	w.Put(renamed)
	return nil
}

// show lists a table's rows in order, as in "1a 2b".
func (f *fixture) show(rows *table.Table, err error) string {
	f.Helper()
	f.must(err)
	var shown []string
	f.must(rows.ReadAll(f.Context(), nil, func(batch vector.Batch) error {
		for row := range batch.Len {
			shown = append(shown, fmt.Sprintf("%v%v", batch.Columns[0].Value(row), batch.Columns[1].Value(row)))
		}
		return nil
	}))
	slices.Sort(shown)
	return strings.Join(shown, " ")
}

// contents shows every table, as in "t: 1a 2b; u: ".
func (w work) contents() string {
	w.Helper()
	var tables []string
	for _, entry := range w.Entries(func(e *warehouse.Entry) bool { return e.Kind == metastore.KindTable }) {
		tables = append(tables, entry.Name+": "+w.show(w.table(entry.Name)))
	}
	return strings.Join(tables, "; ")
}

func (f *fixture) contents() string {
	f.Helper()
	w := f.begin()
	defer w.Rollback()
	return w.contents()
}

func (f *fixture) expect(got, want string) {
	f.Helper()
	if got != want {
		f.Errorf("got %q, want %q", got, want)
	}
}

func (f *fixture) filesUnder(root string) (paths []string) {
	f.Helper()
	f.must(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// checkFolders requires the warehouse to hold the tables' files, each in its own folder, and nothing else.
func (f *fixture) checkFolders() {
	f.Helper()
	w := f.begin()
	defer w.Rollback()
	var want []string
	for _, entry := range w.Entries(func(*warehouse.Entry) bool { return true }) {
		for _, file := range entry.Files {
			want = append(want, filepath.Join(f.Root(), entry.Name, file.Partition, file.Name))
		}
	}
	slices.Sort(want)
	f.expect(fmt.Sprint(f.filesUnder(f.Root())), fmt.Sprint(want))
	for _, path := range f.filesUnder(f.files) {
		if !strings.HasSuffix(path, ".parquet") {
			f.Errorf("%s was left behind", path)
		}
	}
}
