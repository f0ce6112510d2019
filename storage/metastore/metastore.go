// Package metastore keeps the catalog in a SQLite file: what objects exist, and which files hold
// each managed table.
//
// It is read once, by [Metastore.Load]; queries are then served from memory. Each commit is one
// [Change], applied atomically and durably. What one version stores, every later version opens.
package metastore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/mattn/go-sqlite3"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// migrations[n] takes a metastore from format version n to n+1. Add to the end; never edit one.
var migrations = []string{`
	CREATE TABLE warehouse (
		id             TEXT NOT NULL,
		next_object_id INTEGER NOT NULL
	) STRICT;
	CREATE TABLE objects (
		id         INTEGER PRIMARY KEY,
		kind       TEXT NOT NULL,
		schema_id  INTEGER NOT NULL,
		name       TEXT NOT NULL,
		definition TEXT NOT NULL
	) STRICT;
	CREATE TABLE files (
		position   INTEGER PRIMARY KEY,
		table_id   INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
		name       TEXT NOT NULL,
		partition  TEXT NOT NULL,
		size       INTEGER NOT NULL,
		row_count  INTEGER NOT NULL,
		statistics BLOB,
		UNIQUE (table_id, name)
	) STRICT;
	CREATE TABLE partitions (
		table_id INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
		path     TEXT NOT NULL,
		location TEXT NOT NULL,
		PRIMARY KEY (table_id, path)
	) STRICT;
	CREATE TABLE sequences (
		id    INTEGER PRIMARY KEY,
		drawn INTEGER NOT NULL
	) STRICT;
	CREATE TABLE moves (
		position INTEGER PRIMARY KEY,
		source   TEXT NOT NULL,
		target   TEXT NOT NULL,
		modified INTEGER NOT NULL
	) STRICT;
	CREATE TABLE staging_folders (path TEXT PRIMARY KEY) STRICT;

	INSERT INTO warehouse VALUES (lower(hex(randomblob(16))), 16384);
	INSERT INTO objects VALUES
		(10, 'role', 0, 'postgres', '{"role":{"login":true,"superuser":true,"create_role":true,"create_db":true}}'),
		(2200, 'schema', 0, 'public', '{"owner":10,"grants":[{"to":0,"privileges":"U"}]}');
`, `
	ALTER TABLE warehouse ADD COLUMN last_arrival INTEGER NOT NULL DEFAULT 0;
	ALTER TABLE files ADD COLUMN arrival INTEGER NOT NULL DEFAULT 0;
	CREATE TABLE deleted_rows (
		table_id INTEGER NOT NULL,
		file     TEXT NOT NULL,
		page     INTEGER NOT NULL,
		bits     BLOB NOT NULL,
		PRIMARY KEY (table_id, file, page),
		FOREIGN KEY (table_id, file) REFERENCES files (table_id, name) ON DELETE CASCADE
	) STRICT;
	CREATE TABLE progress (
		table_id INTEGER PRIMARY KEY REFERENCES objects ON DELETE CASCADE,
		record   TEXT NOT NULL
	) STRICT;
	CREATE TABLE read_files (
		table_id INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
		source   INTEGER NOT NULL,
		path     TEXT NOT NULL,
		size     INTEGER NOT NULL,
		modified INTEGER NOT NULL,
		inode    INTEGER NOT NULL,
		head     INTEGER NOT NULL,
		PRIMARY KEY (table_id, source, path)
	) STRICT, WITHOUT ROWID;
	CREATE TABLE loose_files (
		path          TEXT PRIMARY KEY,
		version       TEXT NOT NULL,
		missing_since INTEGER NOT NULL
	) STRICT, WITHOUT ROWID;
`, `
	ALTER TABLE files ADD COLUMN checksums BLOB;
	ALTER TABLE files ADD COLUMN modified INTEGER NOT NULL DEFAULT 0;
`, `
	ALTER TABLE files ADD COLUMN spare BLOB;
`}

// Metastore is an open SQLite file. Its caller makes one change at a time.
type Metastore struct {
	path string
	db   *sql.DB
}

// Open opens the metastore at a path, creating it or bringing its format up to date.
func Open(ctx context.Context, path string) (*Metastore, error) {
	if err := makePrivate(path); err != nil {
		return nil, err
	}
	return open(ctx, path, "_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_txlock=immediate&_stmt_cache_size=32", migrate)
}

// makePrivate keeps the passwords of remote tables from the system's other users. It makes an empty file, which is
// an empty database, if there is none. SQLite gives the files that it adds the same mode.
func makePrivate(path string) error {
	err := os.Chmod(path, 0o600)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.WriteFile(path, nil, 0o600)
	}
	if err != nil {
		return sqlerr.New(sqlerr.IOError, "metastore: %w", err)
	}
	return nil
}

// OpenForReading opens a metastore that another process may be changing.
func OpenForReading(ctx context.Context, path string) (*Metastore, error) {
	return open(ctx, path, "mode=ro", func(s *statements) { s.version() })
}

func open(ctx context.Context, path, parameters string, prepare func(*statements)) (*Metastore, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: parameters}
	db, err := sql.Open("sqlite3", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	m := &Metastore{path, db}
	if err := m.transact(ctx, prepare); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return m, nil
}

// Fork copies the metastore, as it is at one moment, to a new file and opens that. The copy is for
// another warehouse: it has an ID of its own, and has promised no moves and no deletions.
func (m *Metastore) Fork(ctx context.Context, path string) (*Metastore, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		err = makePrivate(path)
	}
	if err != nil {
		return nil, err
	}
	if _, err := m.db.ExecContext(ctx, "VACUUM INTO ?", path); err != nil {
		return nil, sqlerr.New(sqlerr.IOError, "metastore %s: %w", m.path, err)
	}
	return open(ctx, path, "_synchronous=FULL", func(s *statements) {
		s.exec("UPDATE warehouse SET id = lower(hex(randomblob(16))); DELETE FROM moves; DELETE FROM staging_folders")
		if s.version() >= 2 {
			s.exec("DELETE FROM loose_files")
		}
	})
}

// Close releases the file.
func (m *Metastore) Close() error { return m.db.Close() }

// version returns the format version, and fails if it is from a newer program.
func (s *statements) version() (version int) {
	s.query("PRAGMA user_version", []any{&version}, func() {})
	if version > len(migrations) {
		s.err = fmt.Errorf("its format version is %d, and this program reads up to %d: run a newer one", version, len(migrations))
	}
	return version
}

func migrate(s *statements) {
	for version := s.version(); version < len(migrations); version++ {
		s.exec(migrations[version])
		s.exec(fmt.Sprintf("PRAGMA user_version = %d", version+1))
	}
}

// statements runs SQL in one transaction, and does nothing more after the first error.
type statements struct {
	ctx context.Context //nolint:containedctx // It lives for one call of transact.
	tx  *sql.Tx
	err error
}

func (s *statements) exec(text string, arguments ...any) {
	if s.err == nil {
		_, s.err = s.tx.ExecContext(s.ctx, text, arguments...)
	}
}

// query scans each row into the targets and then calls visit.
func (s *statements) query(text string, targets []any, visit func(), arguments ...any) {
	if s.err != nil {
		return
	}
	rows, err := s.tx.QueryContext(s.ctx, text, arguments...)
	if err != nil {
		s.err = err
		return
	}
	for s.err == nil && rows.Next() {
		if s.err = rows.Scan(targets...); s.err == nil {
			visit()
		}
	}
	s.err = errors.Join(s.err, rows.Err(), rows.Close())
}

// transact cannot be cancelled, so that whether it committed is never in doubt.
func (m *Metastore) transact(ctx context.Context, work func(*statements)) error {
	s := &statements{ctx: context.WithoutCancel(ctx)}
	if s.tx, s.err = m.db.BeginTx(s.ctx, nil); s.err == nil {
		if work(s); s.err == nil {
			s.err = s.tx.Commit()
		} else {
			_ = s.tx.Rollback() // The first error is the one to report.
		}
	}
	if s.err == nil {
		return nil
	}
	state := sqlerr.IOError
	if failure, ok := errors.AsType[sqlite3.Error](s.err); ok && failure.Code == sqlite3.ErrFull {
		state = sqlerr.DiskFull
	}
	return sqlerr.New(state, "metastore %s: %w", m.path, s.err)
}
