package memory

import "golang.org/x/sys/unix"

// leastHuge is the size from which a buffer holds a whole huge page, wherever it begins.
const leastHuge = 4 << 20

// preferHugePages spares a large table's random accesses most of their misses in the processor's table of pages.
func preferHugePages(buffer []byte) {
	if len(buffer) >= leastHuge {
		_ = unix.Madvise(buffer, unix.MADV_HUGEPAGE) // It is only advice.
	}
}
