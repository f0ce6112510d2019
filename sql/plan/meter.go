package plan

import (
	"sync"
	"sync/atomic"
)

// Bytes counts what statements move. Any goroutine may use it.
type Bytes struct {
	// Scanned and Skipped are the sizes of the files and row groups that scans kept, and that their filters ruled out.
	Scanned, Skipped, Spilled atomic.Int64
}

// Meter lets others watch one statement while it runs. It costs nothing for each batch. A nil meter counts nothing.
type Meter struct {
	Bytes
	// Totals is also given all that the meter counts.
	Totals *Bytes

	mutex sync.Mutex
	root  Node
	// shares has a function for each source that has started, which says how much of it has been read.
	shares map[Node]func() float64
}

// NoteScan counts the bytes of a scan.
func (m *Meter) NoteScan(scanned, skipped int64) {
	if m != nil {
		for _, bytes := range [...]*Bytes{&m.Bytes, m.Totals} {
			bytes.Scanned.Add(scanned)
			bytes.Skipped.Add(skipped)
		}
	}
}

// NoteSpill counts bytes that were written to disk for lack of memory.
func (m *Meter) NoteSpill(bytes int64) {
	if m != nil {
		m.Spilled.Add(bytes)
		m.Totals.Spilled.Add(bytes)
	}
}

// Begin says that a plan starts to run, in place of any other.
func (m *Meter) Begin(root Node) {
	if m != nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.root, m.shares = root, nil
	}
}

// Follow says that a source has started.
func (m *Meter) Follow(source Node, share func() float64) {
	if m == nil {
		return
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.shares == nil {
		m.shares = map[Node]func() float64{}
	}
	m.shares[source] = share
}

// Root is the plan that runs, or nil.
func (m *Meter) Root() Node {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.root
}

// Progress is the share of its sources that the plan has read, from 0 to 1.
func (m *Meter) Progress() float64 {
	var read, total float64
	var visit func(n Node)
	visit = func(n Node) {
		m.mutex.Lock()
		share := m.shares[n]
		m.mutex.Unlock()
		if _, isScan := n.(*Scan); share != nil {
			read, total = read+weightOf(n)*share(), total+weightOf(n)
		} else if isScan {
			total += weightOf(n)
		}
		for _, input := range n.Inputs() {
			visit(input)
		}
	}
	if root := m.Root(); root != nil {
		visit(root)
	}
	return read / max(total, 1)
}

// weightOf is the size of a source in bytes, or a guess.
func weightOf(source Node) float64 {
	if scan, ok := source.(*Scan); ok {
		if files, ok := scan.Table.(interface{ Size() (int, int64) }); ok {
			_, bytes := files.Size()
			return float64(bytes)
		}
	}
	return 16 << 20
}
