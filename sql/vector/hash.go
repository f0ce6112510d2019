package vector

import (
	"github.com/zeebo/xxh3"

	"github.com/emberhouse/emberhouse/sql/decimal"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/types"
)

// nullDigest stands for NULL. It is arbitrary, but unlike the small numbers that keys often are.
const nullDigest = 0x5851f42d4c957f2d

// Hash returns a hash of each of n rows across the columns. Rows that are not distinct hash alike,
// whatever their vectors' form and width.
func Hash(a *Arena, n int, columns ...*Vector) []uint64 {
	hashes := Make[uint64](a, n)
	if len(columns) == 0 {
		clear(hashes)
	}
	for i, column := range columns {
		if i == 0 {
			kernel.Hash(hashes, digests(a, column))
		} else {
			kernel.HashInto(hashes, digests(a, column))
		}
	}
	return hashes
}

// digests reduces each row to 64 bits that equal rows share. An integer is its own digest.
func digests(a *Arena, v *Vector) []int64 {
	if v.Form == Dictionary && v.Dict.Len < v.Len {
		out := Make[int64](a, v.Len)
		Lookup(out, digests(a, v.Dict), v)
		return out
	}
	v = Ranked(a, v)
	v = Flatten(a, v)
	narrow := v.Type.Layout() == types.LayoutInteger && v.Width <= 8
	if narrow && v.Nulls == nil {
		return Read[int64](a, v)
	}
	out := Make[int64](a, v.Len)
	switch {
	case narrow:
		copy(out, Read[int64](a, v))
	case v.Type.Layout() == types.LayoutBytes:
		views := Stored[View](v)
		for i := range views {
			out[i] = views[i].digest(v.Heap)
		}
	case v.Type.Layout() == types.LayoutStruct:
		kernel.Fill(out, 1) // As in digestAt, a struct is a list of one entry.
		for k := range v.Children {
			kernel.HashInto(memory.Cast[uint64](out), digests(a, v.field(a, k)))
		}
	default:
		for i := range out {
			out[i] = digestAt(v, i)
		}
	}
	for i, null := range v.Nulls {
		if null {
			out[i] = nullDigest
		}
	}
	return out
}

func (v *View) digest(heap []byte) int64 {
	if v.IsInline() {
		return int64(kernel.HashOne(int64(v.Len)<<32|int64(v.Prefix)) + v.Rest)
	}
	return int64(xxh3.HashString(v.String(heap)))
}

// HashRow returns what [Hash] gives for one row of one column.
func HashRow(v *Vector, row int) uint64 { return kernel.HashOne(digestAt(v.Locate(row))) }

func digestAt(v *Vector, slot int) int64 {
	if v.Nulls != nil && v.Nulls[slot] {
		return nullDigest
	}
	switch v.Type.Layout() {
	case types.LayoutInteger:
		return digestInt128(v.Int128At(slot))
	case types.LayoutFloat32, types.LayoutFloat64:
		return kernel.FloatRank(v.FloatAt(slot))
	case types.LayoutInterval:
		return digestInt128(intervalRank(v.DurationAt(slot)))
	case types.LayoutBytes:
		if v.Type.Kind == types.KindJSONB {
			return digestAt(rankDocuments(nil, v.slice(nil, slot, 1)), 0)
		}
		return Stored[View](v)[slot].digest(v.Heap)
	}
	entries := Span{int32(slot), 1}
	if v.Type.Layout() == types.LayoutList {
		entries = Stored[Span](v)[slot]
	}
	hash := uint64(entries.Len)
	for i := entries.Offset; i < entries.End(); i++ {
		for _, child := range v.Children {
			hash = kernel.Combine(hash, digestAt(child, int(i)))
		}
	}
	return int64(hash)
}

func digestInt128(value decimal.Int128) int64 {
	if value.IsInt64() {
		return value.Int64()
	}
	return int64(kernel.Combine(value.Lo, value.Hi))
}
