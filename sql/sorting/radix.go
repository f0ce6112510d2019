package sorting

import "math/bits"

const (
	insertionRows = 32
	digitBits     = 8
	maxBuckets    = 1 << digitBits
)

// sortWords is a stable radix sort that starts from the most significant digit.
func sortWords(entries, scratch []entry) {
	if len(entries) <= insertionRows {
		insertionSort(entries)
		return
	}
	if isSorted(entries) {
		return
	}
	var space [maxBuckets]int32
	start := int32(0)
	for _, end := range distribute(entries, scratch, space[:0]) {
		if end-start > 1 {
			sortWords(entries[start:end], scratch[start:end])
		}
		start = end
	}
}

// distribute groups entries by the leading digit of their distance from the least word, and
// appends to ends where each group stops.
func distribute(entries, scratch []entry, ends []int32) []int32 {
	least, greatest := wordRange(entries)
	d, total := leadingDigit(least, greatest, len(entries)), int32(0)
	var places counts
	d.count(entries, &places)
	for bucket := range d.buckets {
		places[bucket], total = total, total+places[bucket]
		ends = append(ends, total)
	}
	d.scatter(entries, scratch, &places)
	copy(entries, scratch)
	return ends
}

func wordRange(entries []entry) (least, greatest uint64) {
	least, greatest = entries[0].word, entries[0].word
	for i := range entries {
		least, greatest = min(least, entries[i].word), max(greatest, entries[i].word)
	}
	return least, greatest
}

// digit picks a word's bucket from its distance from the least word.
type digit struct {
	least   uint64
	shift   uint
	buckets int
}

// counts has a number for each bucket.
type counts [maxBuckets]int32

func leadingDigit(least, greatest uint64, rows int) digit {
	shift := uint(max(bits.Len64(greatest-least)-min(digitBits, bits.Len(uint(rows))), 0))
	return digit{least, shift, int((greatest-least)>>shift) + 1}
}

func (d digit) of(e entry) uint8 { return uint8((e.word - d.least) >> (d.shift & 63)) }

func (d digit) count(entries []entry, sizes *counts) {
	for _, e := range entries {
		sizes[d.of(e)]++
	}
}

// scatter moves each entry to its bucket's next place.
func (d digit) scatter(entries, to []entry, places *counts) {
	for _, e := range entries {
		bucket := d.of(e)
		to[places[bucket]] = e
		places[bucket]++
	}
}

func isSorted(entries []entry) bool {
	for i := 1; i < len(entries); i++ {
		if entries[i].word < entries[i-1].word {
			return false
		}
	}
	return true
}

func insertionSort(entries []entry) {
	for i := 1; i < len(entries); i++ {
		moving, at := entries[i], i
		for ; at > 0 && entries[at-1].word > moving.word; at-- {
			entries[at] = entries[at-1]
		}
		entries[at] = moving
	}
}
