package parquet

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/drift"
	"github.com/emberhouse/emberhouse/storage/parquet/metadata"
)

// Projection is some columns of one file. One that the file lacks is NULL. It is safe for concurrent use.
type Projection struct {
	file    *File
	columns []*binding
}

// A binding says how to get values of a wanted type from a node of the file.
type binding struct {
	*drift.Binding
	// node is nil when there is nothing to read, and all values are NULL.
	node *metadata.Node
	// children follow the wanted type's fields.
	children []*binding
	// statistics saves asking the cache again for each row group.
	statistics atomic.Pointer[Statistics]
}

// Project matches columns to the file's. It fails if one is stored as a type that cannot be read as the wanted one.
func (f *File) Project(columns []drift.Column) (*Projection, error) {
	matched, err := f.names.Bind(columns)
	p := &Projection{file: f, columns: make([]*binding, len(columns))}
	for i := 0; err == nil && i < len(matched); i++ {
		p.columns[i], err = attach(matched[i], f.schema.Columns)
	}
	if err != nil {
		return nil, f.Explain(err)
	}
	return p, nil
}

// IsCached reports whether the cache has any of the columns of a part.
func (p *Projection) IsCached(part int) bool {
	return slices.ContainsFunc(p.columns, func(b *binding) bool {
		return p.file.Cache.Has(p.file.Key(part, b.Key))
	})
}

// PassOnCached gives what the cache has of the columns to a file that has the same chunks of them.
func (p *Projection) PassOnCached(heir vfs.Identity) {
	for part := range p.file.Parts {
		for _, b := range p.columns {
			p.file.Cache.Rename(p.file.Key(part, b.Key), cache.Key{File: heir, Part: part, Column: b.Key})
		}
	}
}

func attach(matched *drift.Binding, siblings []*metadata.Node) (*binding, error) {
	b := &binding{Binding: matched}
	if matched.IsMissing() {
		return b, nil
	}
	if b.node = siblings[matched.Position]; b.node.Leaf != nil && b.node.Meaning == metadata.HugeDecimal {
		return nil, fmt.Errorf("column %q: %w", b.node.Name, sqlerr.Unsupported("a decimal of more than %d digits", types.MaxPrecision))
	}
	for _, field := range matched.Fields {
		child, err := attach(field, b.node.Children)
		if err != nil {
			return nil, err
		}
		b.children = append(b.children, child)
	}
	return b, nil
}

// Stored returns the file's own name and type for column i. It is plain if no other column has that name, and
// if its values are of the kinds that Spark has.
func (p *Projection) Stored(i int) (field types.Field, isMissing, isPlain bool) {
	node := p.columns[i].node
	if node == nil || node.Type.Kind == types.KindNull {
		return field, true, true
	}
	isNamesake := func(other *metadata.Node) bool { return other != node && other.Name == node.Name }
	if field = (types.Field{Name: node.Name, Type: node.Type}); p.columns[i].Want.Flavor == types.FlavorChar && !p.columns[i].Unpads {
		field.Type = p.columns[i].Want
	}
	return field, false, hasPlainValues(node) && !slices.ContainsFunc(p.file.schema.Columns, isNamesake)
}

func hasPlainValues(node *metadata.Node) bool {
	if node.Leaf == nil {
		return !slices.ContainsFunc(node.Children, func(child *metadata.Node) bool { return !hasPlainValues(child) })
	}
	switch node.Meaning {
	case metadata.Nanoseconds, metadata.HalfFloat:
		return false
	}
	return node.Type.Kind != types.KindNull && (node.Type.Kind != types.KindInterval || node.Meaning == metadata.IntervalPart)
}
