package orc

import (
	"github.com/emberhouse/emberhouse/storage/fetch"
	"github.com/emberhouse/emberhouse/storage/orc/layout"
)

// expect has a remote file fetch, side by side, the streams of the current stripe's columns that the cache lacks.
func (r *Reader) expect(directory *layout.Directory) {
	file := r.projection.file
	if file.Source.Expect == nil || r.hasExpected {
		return
	}
	r.hasExpected = true
	var ranges []fetch.Range
	var add func(*layout.Node)
	add = func(node *layout.Node) {
		for _, kind := range []layout.StreamKind{layout.Present, layout.Data, layout.Lengths, layout.DictionaryData, layout.Secondary} {
			if extent := directory.Find(node, kind); extent.Length > 0 {
				ranges = append(ranges, fetch.Range{Start: extent.Offset, End: extent.Offset + extent.Length})
			}
		}
		for _, child := range node.Children {
			add(child)
		}
	}
	for _, b := range r.projection.columns {
		if !b.IsMissing() && (!r.Options.UseCache || !file.Cache.Holds(file.Key(r.Index, b.Key))) {
			add(file.tail.Root.Children[b.Position])
		}
	}
	file.Source.Expect(ranges)
}
