package memory_test

import (
	"context"
	"testing"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

func TestBuffersWasteUnderAQuarter(t *testing.T) {
	for size := 4096; size < 1<<22; size += size/7 + 1 {
		buffer := memory.Get(size)
		if len(buffer) != size || cap(buffer) > size+size/4 {
			t.Errorf("asked for %d, got length %d and capacity %d", size, len(buffer), cap(buffer))
		}
		memory.Put(buffer)
	}
}

func TestArenaChargesItsAccountUntilItIsFreed(t *testing.T) {
	budget := memory.NewBudget(1 << 30)
	account := budget.Open()
	arena := memory.NewArena(account)
	var values []int64
	for i := range 100_000 {
		values = memory.Grow(arena, values, i+1)
		values[i] += int64(i)
	}
	if values[99_999] != 99_999 || values[7] != 7 {
		t.Errorf("growing lost values: %d, %d", values[7], values[99_999])
	}
	held, mark := budget.Used(), arena.Mark()
	if held < 800_000 || held > 2_000_000 {
		t.Errorf("800,000 bytes are charged as %d", held)
	}
	memory.Make[byte](arena, 1<<20)
	if arena.Rewind(mark); budget.Used() != held {
		t.Errorf("after a rewind %d bytes are charged, not %d", budget.Used(), held)
	}
	if arena.Free(); budget.Used() != 0 || account.Peak() < held+1<<20 {
		t.Errorf("after freeing: used %d, peak %d", budget.Used(), account.Peak())
	}
}

func TestTheCacheGivesWayBeforeAQueryFails(t *testing.T) {
	budget, cached := memory.NewBudget(1000), int64(800)
	if !budget.TryCharge(cached) || budget.TryCharge(300) {
		t.Fatal("the cache may take only what is free")
	}
	budget.OnPressure(func(bytes int64) {
		freed := min(bytes, cached)
		cached -= freed
		budget.Release(freed)
	})
	account := budget.Open()
	if account.Charge(900); account.Err() != nil || cached != 100 {
		t.Errorf("error %v with %d still cached", account.Err(), cached)
	}
	if account.Charge(200); !sqlerr.Is(account.Err(), sqlerr.OutOfMemory) {
		t.Errorf("past the budget: %v", account.Err())
	}
	if account.Close(); budget.Used() != 0 {
		t.Errorf("%d bytes are still charged", budget.Used())
	}
}

func TestACancelledStatementDoesNotMoveALargeBuffer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	account := memory.NewBudget(1 << 30).Open()
	account.Follow(ctx)
	arena := memory.NewArena(account)
	defer arena.Free()
	var values []int32
	add := func(n int) {
		values = memory.Extend(arena, values, len(values)+n)
		for i := len(values) - n; i < len(values); i++ {
			values[i] = int32(i)
		}
	}
	for len(values) < 5<<20 {
		add(4096)
	}
	add(cap(values) - len(values))
	cancel()
	first, held := &values[0], arena.Size()
	if add(4096); &values[0] != first || arena.Size() != held {
		t.Errorf("the values moved, or the arena went from %d to %d bytes", held, arena.Size())
	}
	add(1 << 20) // More than there is to spare.
	for i, value := range values {
		if int(value) != i {
			t.Fatalf("value %d is %d", i, value)
		}
	}
}
