package stream

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"

	"github.com/emberhouse/emberhouse/analyzer"
	"github.com/emberhouse/emberhouse/session/command/task"
	"github.com/emberhouse/emberhouse/session/system"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/secret"
	"github.com/emberhouse/emberhouse/storage/format"
	"github.com/emberhouse/emberhouse/storage/metastore"
	"github.com/emberhouse/emberhouse/storage/table"
	"github.com/emberhouse/emberhouse/storage/warehouse"
)

// inputs are all that one analysis of a query looked up.
type inputs struct {
	session *task.Session
	// entry is nil while the table is being created.
	entry *warehouse.Entry
	// driver, if not zero, is the table that a materialized view reads as a stream.
	driver metastore.ID

	sources []*source
	// entries are the tables and views.
	entries []*warehouse.Entry
	// These take in what goes into the digests of [metastore.Progress]. Signatures are all but the text of views and functions.
	definitions, signatures, statics hash.Hash
	// hasOutside says that a static table can change without a commit, and hasOpaque that there is no telling whether it did.
	hasOutside, hasOpaque bool
}

func newInputs(s *task.Session, entry *warehouse.Entry) *inputs {
	return &inputs{session: s, entry: entry, definitions: sha256.New(), signatures: sha256.New(), statics: sha256.New()}
}

// analyzer returns one that looks names up with the rights of the session's user, within a scope.
func (in *inputs) analyzer(ctx context.Context, scope func(catalog.Catalog) catalog.Catalog, isIncremental bool) *analyzer.Analyzer {
	s := in.session.WithCatalog(scope(in.session.User.Guard(noting{system.Over(in.session.Store), in})))
	s.Analysis.Incremental = isIncremental
	return s.Analyzer(ctx)
}

func digest(of hash.Hash) string { return hex.EncodeToString(of.Sum(nil)[:16]) }

// definitionsDigest ends with that of the signatures, which the digest of an earlier version lacks.
func (in *inputs) definitionsDigest() string { return digest(in.definitions) + digest(in.signatures) }

// noting is a catalog that notes the inputs, and gives a slot in place of each source. It lies below the
// checks of privileges, so that it also sees the names inside views.
type noting struct {
	catalog.Catalog
	*inputs
}

func (n noting) WithSearchPath(schemas []string) catalog.Catalog {
	return noting{n.Catalog.WithSearchPath(schemas), n.inputs}
}

func (n noting) Functions(name catalog.Name) []*catalog.Function {
	found := n.Catalog.Functions(name)
	for _, f := range found {
		fmt.Fprintf(n.definitions, "%q %q\n", f.Name, f.Text)
		fmt.Fprintf(n.signatures, "%s %q %q %t %t\n", f.Dialect, f.Language, f.Result, f.ReturnsTable, f.Strict)
		describeColumns(n.signatures, f.Params)
	}
	return found
}

func (n noting) Relation(ctx context.Context, name catalog.Name) (*catalog.Relation, error) {
	found, err := n.Catalog.Relation(ctx, name)
	if err != nil {
		return nil, err
	}
	relation, entry := *found, n.session.Store.Entry(metastore.ID(found.ID))
	if entry != nil && entry.IsRelation() {
		n.entries = append(n.entries, entry)
	} else {
		entry = nil
	}
	switch reading := catalog.ReadingOf(ctx); {
	case reading.AsStream, entry != nil && entry.ID == n.driver:
		relation.Table, err = n.tableSource(entry, found, reading.Options)
	case found.View != nil:
		fmt.Fprintf(n.definitions, "%q\n", found.View.Text)
		fmt.Fprintln(n.signatures, found.View.Dialect)
		describeColumns(n.signatures, found.View.Columns)
	case entry == nil || entry.IsConnected():
		n.hasOpaque = true
	default:
		var rows *table.Table
		if rows, err = n.session.Tables().Open(ctx, entry); err == nil {
			if fmt.Fprintln(n.statics, entry.ID); entry.IsExternal() {
				describeDefinition(n.statics, entry)
			}
			n.noteStatic(rows, entry.IsExternal())
		}
	}
	return &relation, err
}

func (n noting) Files(ctx context.Context, format, path string, options map[string]string) (catalog.Table, error) {
	if reading := catalog.ReadingOf(ctx); reading.AsStream {
		return n.pathSource(ctx, format, path, options, reading.Columns)
	}
	found, err := n.Catalog.Files(ctx, format, path, options)
	if err != nil || path == "" {
		n.hasOpaque = true
		return found, err
	}
	files, isListed := found.(*table.Table)
	if columns := catalog.ReadingOf(ctx).Columns; !isListed && columns != nil {
		files, err = n.session.Tables().OpenPathAs(ctx, format, path, options, columns)
	} else if !isListed {
		files, err = n.session.Tables().OpenPath(ctx, format, path, options)
	}
	if err != nil {
		return nil, err
	}
	n.noteStatic(files, true)
	return found, nil
}

func describeColumns(out hash.Hash, columns []catalog.Column) {
	for _, column := range columns {
		if fmt.Fprintf(out, "%q %q\n", column.Name, column.Type); column.Default != nil {
			fmt.Fprintf(out, "= %q\n", column.Default.Text)
		}
	}
}

// describeDefinition writes all that decides which rows a table makes of data that is not ours.
func describeDefinition(out hash.Hash, entry *warehouse.Entry) {
	stored := entry.Table
	options := format.TableOptions(stored.Format, stored.Options, entry.Properties, false)
	fmt.Fprintf(out, "%d %q %q %q %v\n", entry.ID, stored.Format, stored.Location, secret.Options(options), stored.PartitionBy)
	for _, column := range entry.Columns {
		columnType, _ := json.Marshal(column.Type) // The metastore has stored it this way.
		fmt.Fprintf(out, "%d %q %s\n", column.ID, column.Name, columnType)
	}
}

func (in *inputs) noteStatic(rows *table.Table, isOutside bool) {
	if !rows.DescribeVersion(in.statics) {
		fmt.Fprintln(in.statics, rand.Text())
	}
	in.hasOutside = in.hasOutside || isOutside
}

// isSource sees through the tables that only rename or add columns.
func (in *inputs) isSource(scanned catalog.Table) bool {
	for {
		switch t := scanned.(type) {
		case *source:
			return true
		case interface{ Unwrap() catalog.Table }:
			scanned = t.Unwrap()
		default:
			return false
		}
	}
}
