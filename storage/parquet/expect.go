package parquet

import (
	"runtime"

	"github.com/emberhouse/emberhouse/storage/fetch"
)

// bytesAhead is how much of the parts that follow a reader may ask for, so that they arrive while it decodes.
const bytesAhead = 8 << 20

// expect has a remote file fetch, side by side, the columns of the current part that the cache lacks. The longer
// that a reader has gone on without skipping far, the more of the next parts it asks for too, whoever will read them.
func (r *Reader) expect() {
	p, last := r.projection, r.expected
	if p.file.Source.Expect == nil || last.projection == p && p.file.Parts[last.part].Group == r.Part.Group {
		return
	}
	const mostParts = 32
	r.expected = expectation{p, r.Index, min(2*last.reach+1, mostParts)}
	if last.projection == p && r.Index > last.part+2*runtime.GOMAXPROCS(0) {
		r.expected.reach = 1
	}
	var total int64
	for part := r.Index; part < min(r.Index+r.expected.reach, len(p.file.Parts)); part++ {
		ranges := p.rangesOf(part, r.Options.UseCache)
		if total += fetch.Size(ranges); total > bytesAhead && part > r.Index {
			return
		}
		p.file.Source.Expect(ranges)
	}
}

// expectation is the part from which a reader last had columns fetched, and for how many parts at most.
type expectation struct {
	projection  *Projection
	part, reach int
}

func (p *Projection) rangesOf(part int, usesCache bool) []fetch.Range {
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
	return ranges
}
