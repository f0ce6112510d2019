package memory_test

import (
	"context"
	"errors"
	"runtime"
	"testing"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

const mebibyte = 1 << 20

// running returns accounts that were let in while there was room, and then grew to the given mebibytes of 100.
func running(t *testing.T, sizes ...int64) []*memory.Account {
	budget, accounts := memory.NewBudget(100*mebibyte), make([]*memory.Account, len(sizes))
	for i, size := range sizes {
		accounts[i] = budget.Open()
		accounts[i].Charge(min(size, 5) * mebibyte)
		if err := accounts[i].AwaitTurn(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	for i, size := range sizes {
		accounts[i].Charge(max(size-5, 0) * mebibyte)
	}
	return accounts
}

// tryTurn returns context.Canceled in place of waiting.
func tryTurn(account *memory.Account) error {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return account.AwaitTurn(ctx)
}

func TestStatementsThatDoNotFitTogetherTakeTurns(t *testing.T) {
	accounts := running(t, 80, 80, 80, 1)
	for i, account := range accounts[:3] {
		if err := tryTurn(account); err != nil {
			t.Fatalf("statement %d was refused its turn: %v", i, err)
		}
		if i == 0 && (!errors.Is(tryTurn(accounts[1]), context.Canceled) || tryTurn(accounts[3]) != nil) {
			t.Error("the second must wait, and the small one must not")
		}
		account.Close()
	}
}

func TestAStatementThatWaitsForItsClientLosesTheTurn(t *testing.T) {
	for _, account := range running(t, 60, 60) {
		if err := account.AwaitTurn(t.Context()); err != nil {
			t.Error(err)
		}
	}
}

func TestOnlyAStatementThatCanStartAgainGivesWay(t *testing.T) {
	accounts := running(t, 90, 90, 90)
	accounts[1].AllowRestart()
	accounts[2].AllowRestart()
	if err := errors.Join(accounts[2].ForbidRestart(), tryTurn(accounts[0])); err != nil {
		t.Fatal(err)
	}
	if err := accounts[1].AwaitTurn(t.Context()); !errors.Is(err, memory.ErrCrowdedOut) || accounts[1].ForbidRestart() == nil {
		t.Errorf("the one that can start again got %v", err)
	}
	if err := tryTurn(accounts[2]); !errors.Is(err, context.Canceled) || accounts[2].Err() != nil {
		t.Errorf("the one that cannot got %v", err)
	}
}

func TestStatementsInLineComeInOneAtATime(t *testing.T) {
	budget := memory.NewBudget(100 * mebibyte)
	first, second := budget.Open(), budget.Open()
	first.JoinLine()
	second.JoinLine()
	if tryTurn(first) != nil || tryTurn(second) == nil {
		t.Error("only the first may start")
	}
	if first.Charge(5 * mebibyte); tryTurn(first) != nil || tryTurn(second) != nil {
		t.Error("the second may start once the first is seen to leave room")
	}
}

func TestAnOverdrawnBudgetDoesNotCollectAtEachCharge(t *testing.T) {
	budget := memory.NewBudget(100 * mebibyte)
	budget.OnPressure(func(int64) {})
	budget.Open().Charge(300 * mebibyte)
	arena := memory.NewArena(budget.Open())
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 200 {
		memory.Make[byte](arena, mebibyte)
		arena.Free()
	}
	if runtime.ReadMemStats(&after); after.NumForcedGC > before.NumForcedGC+2 {
		t.Errorf("%d collections", after.NumForcedGC-before.NumForcedGC)
	}
}

func TestAStatementThatCannotFitAloneFails(t *testing.T) {
	if err := tryTurn(running(t, 101)[0]); !sqlerr.Is(err, sqlerr.OutOfMemory) {
		t.Errorf("got %v", err)
	}
}
