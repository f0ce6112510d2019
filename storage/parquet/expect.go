package parquet

import (
	"github.com/emberhouse/emberhouse/storage/fetch"
)

// expect has a remote file fetch, side by side, the columns of the current part that the cache lacks. A reader
// that is stepping through the file also asks for the part one such step further on, to arrive while it decodes.
func (r *Reader) expect() {
	p, last := r.projection, r.expected
	if p.file.Source.Expect == nil || last.projection == p && p.file.Parts[last.part].Group == r.Part.Group {
		return
	}
	r.expected = expectation{p, r.Index}
	p.expect(r.Index, r.Options.UseCache)
	if next := 2*r.Index - last.part; last.projection == p && next > r.Index && next < len(p.file.Parts) {
		p.expect(next, r.Options.UseCache)
	}
}

// expectation is the part for which a reader last had columns fetched.
type expectation struct {
	projection *Projection
	part       int
}

func (p *Projection) expect(part int, usesCache bool) {
	var ranges []fetch.Range
	var add func(*binding)
	add = func(b *binding) {
		if b.node != nil && b.node.Leaf != nil {
			chunk := &p.file.footer.Groups[p.file.Parts[part].Group].Columns[b.node.Index].Chunk
			ranges = append(ranges, fetch.Range{Start: chunk.Start(), End: chunk.Start() + chunk.CompressedSize})
		}
		for _, child := range b.children {
			add(child)
		}
	}
	for _, b := range p.columns {
		if !usesCache || !p.file.Cache.Holds(p.file.Key(part, b.Key)) {
			add(b)
		}
	}
	p.file.Source.Expect(ranges)
}
