package warehouse

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/checksum"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

// In a staging folder, a file's name ends in one of these.
const (
	stagedSuffix  = ".staged"
	retiredSuffix = ".retired"
)

// A new file's name begins with one of these.
const (
	filePrefix   = "part-"
	exportPrefix = "export-"
)

// randomLetters are those of the middle of a new file's name.
const randomLetters = "abcdefghijklmnopqrstuvwxyz234567"

// File is a data file, wherever it is just now. Once a table has it, it is immutable.
type File struct {
	metastore.File
	Memo Memo
	// RestsUntil, which is not stored, is when it may next be merged with others unasked.
	RestsUntil time.Time
	// SmallRevisions, which is not stored either, counts the copies in a row that led to it and each changed only a few rows.
	SmallRevisions int
	place          *place
	// described is Statistics before it was encoded, for a file that was written since start-up.
	described []metastore.ColumnStatistics
}

// Describe sets the statistics of a file that no table has yet.
func (f *File) Describe(columns []metastore.ColumnStatistics) (err error) {
	f.described = columns
	f.Statistics, err = metastore.EncodeStatistics(columns)
	return err
}

// Described returns the statistics, which must not be changed.
func (f *File) Described() []metastore.ColumnStatistics {
	if f.described != nil {
		return f.described
	}
	return f.Statistics.Decode()
}

// place is where a file is.
type place struct {
	mutex sync.RWMutex
	path  string
	// planned is where it will be after the moves in the journal.
	planned string
	// modified is set for a file that someone else wrote. See [metastore.Move].
	modified int64
	// version is set in its place if the file is remote. See [metastore.LooseFile].
	version string
	// spare is set while it may not have reached the disk. See [spares].
	spare atomic.Pointer[[]byte]
	// isSuspect says that a sync of it failed, after which a later one proves nothing.
	isSuspect atomic.Bool
}

func newFile(description metastore.File, path string) *File {
	description.Spare = nil // Its place has that, for no longer than it is needed.
	return &File{File: description, place: &place{path: path, planned: path}}
}

// FoundFile describes a file that someone else wrote.
func FoundFile(path, partition string, identity vfs.Identity) *File {
	file := newFile(metastore.File{Name: uniqueName(filePrefix, ""), Partition: partition, Size: identity.Size}, path)
	if file.place.modified = identity.Modified; vfs.IsRemote(path) {
		file.place.version = versionOf(identity)
	}
	return file
}

func uniqueName(prefix, ending string) string { return prefix + strings.ToLower(rand.Text()) + ending }

// Ending returns what was given to [Transaction.Stage] for the end of the file's name.
func (f *File) Ending() string {
	return strings.TrimLeft(strings.TrimPrefix(f.Name, filePrefix), randomLetters)
}

// IsExported reports whether a file has a name that only an export gives.
func IsExported(name string) bool { return exportedName().MatchString(name) }

var exportedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + exportPrefix + `[a-z2-7]{26}(\.|$)`) })

// InPartition returns the same data as a file of another partition.
func (f *File) InPartition(partition string) *File {
	moved := &File{File: f.File, place: f.place}
	moved.Partition, moved.Arrival = partition, Uncommitted
	return moved
}

// Path is where the file is, for messages. It may have moved by the time the caller looks.
func (f *File) Path() string { return f.place.current() }

func (p *place) current() string {
	p.mutex.RLock()
	defer p.mutex.RUnlock()
	return p.path
}

// isAtRest reports whether the journal has no move left for it.
func (p *place) isAtRest() bool {
	p.mutex.RLock()
	defer p.mutex.RUnlock()
	return p.path == p.planned
}

// Open opens the file for reading.
func (f *File) Open(system vfs.FileSystem) (vfs.File, error) {
	f.place.mutex.RLock()
	defer f.place.mutex.RUnlock()
	return system.Open(f.place.path)
}

// Checked returns the opened file as one whose reads fail unless it is as it was written.
func (f *File) Checked(opened vfs.File) vfs.File { return checksum.Check(opened, f.Size, f.Checksums) }

// Deleting takes time for each file and for its bytes. A transaction waits for no more than a few milliseconds' worth.
const (
	mostDeletedInTurn = 16 << 20
	bytesWorthAFile   = 256 << 10
)

// discard deletes files that no table holds, and finishes in the background if that is much work. On failure, start-up will.
func (w *Warehouse) discard(places ...*place) {
	var remote []metastore.LooseFile
	var later []*place
	var work int64
	for _, p := range places {
		w.dropSpare(p)
		path := p.current()
		if vfs.IsRemote(path) {
			remote = append(remote, metastore.LooseFile{Path: path, Version: p.version})
			continue
		}
		if work <= mostDeletedInTurn {
			info, _ := w.system.Stat(path) // One that cannot be described will not take long.
			work += max(info.Size, bytesWorthAFile)
		}
		if work <= mostDeletedInTurn {
			w.discardLocal(p)
		} else {
			later = append(later, p)
		}
	}
	if later != nil {
		w.deleting.Go(func() {
			for _, p := range later {
				w.discardLocal(p)
			}
		})
	}
	w.loose.sweep(remote, sweepPatience)
}

// discardLocal deletes a file that is in a staging folder.
func (w *Warehouse) discardLocal(p *place) {
	p.mutex.RLock()
	defer p.mutex.RUnlock()
	if p.path == p.planned && w.system.Remove(p.path) == nil {
		w.removeIfUnused(filepath.Dir(p.path))
	}
}

// removeIfUnused removes an external table's staging folder if it is empty, so as not to litter the table's.
func (w *Warehouse) removeIfUnused(staging string) {
	if staging != w.staging {
		_ = w.system.Remove(staging)
	}
}

// Stage makes a new file for a table's partition. The caller writes, syncs and closes it, fills in
// its description, and adds it to the table; otherwise it is deleted when the transaction ends.
// Unlike the transaction's other methods, Stage is safe for concurrent use.
func (t *Transaction) Stage(ctx context.Context, table *Entry, partition, ending string, account *memory.Account) (*File, vfs.WritableFile, error) {
	description := metastore.File{Name: uniqueName(filePrefix, ending), Partition: partition, Arrival: Uncommitted}
	if table.Kind == metastore.KindExport {
		description.Name = uniqueName(exportPrefix, ending)
	}
	if home := t.warehouse.home(table, description); vfs.IsRemote(home) {
		return t.stageInPlace(ctx, newFile(description, home), account)
	}
	folder, err := t.warehouse.prepareStaging(ctx, table, partition)
	if err != nil {
		return nil, nil, vfs.Explain(err)
	}
	file, output, err := t.stageLocally(folder, description)
	if err == nil && table.Table.Folder != "" {
		output = &sparingOutput{WritableFile: output, warehouse: t.warehouse, file: file.place}
	}
	return file, output, err
}

// StageScratch makes a file on the local disk, which can be read while it is written, and that no table will have.
func (t *Transaction) StageScratch() (*File, vfs.WritableFile, error) {
	return t.stageLocally(t.warehouse.staging, metastore.File{Name: uniqueName(filePrefix, ".rows")})
}

func (t *Transaction) stageLocally(folder string, description metastore.File) (*File, vfs.WritableFile, error) {
	file := newFile(description, filepath.Join(folder, description.Name+stagedSuffix))
	output, err := t.warehouse.system.Create(file.place.path)
	for tries := 8; isMissing(err) && folder != t.warehouse.staging && tries > 0; tries-- { // Another writer may have found it unused.
		if err = t.warehouse.system.MakeFolder(folder); err == nil {
			output, err = t.warehouse.system.Create(file.place.path)
		}
	}
	if err != nil {
		return nil, nil, vfs.Explain(err)
	}
	t.noteStaged(file)
	return file, output, nil
}

func (t *Transaction) noteStaged(file *File) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.staged[file.place] = true
}

// Unstage deletes a staged file that no table has.
func (t *Transaction) Unstage(file *File) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	delete(t.staged, file.place)
	t.warehouse.discard(file.place)
}

func (w *Warehouse) prepareStaging(ctx context.Context, table *Entry, partition string) (string, error) {
	if !table.IsExternal() {
		return w.staging, nil
	}
	w.committing.Lock()
	defer w.committing.Unlock()
	root, _ := w.locate(table, partition)
	return w.stagingFor(ctx, table, root)
}

// stagingFor gives an external table a hidden staging folder inside its location, since a file can
// only be moved within one device. The metastore hears of it first, so that start-up can remove it.
func (w *Warehouse) stagingFor(ctx context.Context, table *Entry, location string) (string, error) {
	if !table.IsExternal() {
		return w.staging, nil
	}
	folder := filepath.Join(location, "."+filepath.Base(w.staging))
	if !w.externalStaging[folder] {
		if err := w.metastore.Apply(ctx, &metastore.Change{AddStagingFolders: []string{folder}}); err != nil {
			return "", err
		}
		w.externalStaging[folder] = true
	}
	return folder, nil
}

func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

// Memo keeps what a reader has worked out about a file or a table, for as long as that lives.
type Memo struct {
	once  sync.Once
	value any
}

// Remember returns the memo's value, computing it on first use.
func Remember[T any](memo *Memo, compute func() T) T {
	memo.once.Do(func() { memo.value = compute() })
	return memo.value.(T)
}
