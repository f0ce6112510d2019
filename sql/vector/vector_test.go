package vector_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/sql/vector/vectortest"
)

func forEachType(t *testing.T, check func(t *testing.T, s *vectortest.Source, a *vector.Arena, typ types.Type)) {
	for _, typ := range vectortest.Types {
		t.Run(typ.String(), func(t *testing.T) {
			a := vector.NewArena(nil)
			defer a.Free()
			for seed := range 60 {
				a.Reset()
				check(t, vectortest.NewSource(seed), a, typ)
			}
		})
	}
}

func expectRows(t *testing.T, what string, got *vector.Vector, want []any) {
	t.Helper()
	if fmt.Sprint(got.Values()) != fmt.Sprint(want) {
		t.Fatalf("%s:\n got %v\nwant %v", what, got.Values(), want)
	}
}

func TestMovingRowsKeepsTheirValues(t *testing.T) {
	forEachType(t, func(t *testing.T, s *vectortest.Source, a *vector.Arena, typ types.Type) {
		v := s.Vector(typ, 1+s.IntN(150))
		values := v.Values()
		expectRows(t, "flatten", vector.Flatten(a, v), values)
		expectRows(t, "clone", vector.Clone(a, v), values)
		start := s.IntN(v.Len)
		expectRows(t, "slice", v.Slice(a, start, v.Len-start), values[start:])

		mask, density := make([]bool, v.Len), s.Float64()
		kept := []any{}
		for i := range mask {
			if mask[i] = s.Float64() < density; mask[i] {
				kept = append(kept, values[i])
			}
		}
		in, out := vector.Select(a, mask), vector.SelectOthers(a, mask)
		expectRows(t, "select", in.Apply(a, v), kept)
		start, end, stretch := v.Len/3, v.Len-v.Len/4, make([]bool, v.Len)
		for row := start; row < end; row++ {
			stretch[row] = true
		}
		expectRows(t, "select a stretch", vector.Select(a, stretch).Apply(a, v), values[start:end])
		other := s.Vector(typ, v.Len)
		chosen := other.Values()
		for _, row := range in.Positions(a, v.Len) {
			chosen[row] = values[row]
		}
		expectRows(t, "choose", vector.Choose(a, typ, mask, v, other), chosen)
		expectRows(t, "interleave", vector.Interleave(a, typ, v.Len,
			vector.Part{Values: in.Apply(a, v), Rows: in.Positions(a, v.Len)},
			vector.Part{Values: out.Apply(a, v), Rows: out.Positions(a, v.Len)}), values)
	})
}

func TestBuilderTakesAnyFormAndWidth(t *testing.T) {
	forEachType(t, func(t *testing.T, s *vectortest.Source, a *vector.Arena, typ types.Type) {
		b, want := vector.NewBuilder(a, typ, 0), []any{}
		for range 5 {
			s.Spread = vectortest.Pick(s, 5, 500, 1<<30)
			v := s.Vector(typ, 1+s.IntN(20))
			b.Append(v)
			b.AppendRow(v, 0)
			b.AppendNull()
			want = append(append(want, v.Values()...), v.Value(0), nil)
		}
		expectRows(t, "built", b.Vector(), want)
		if typ.Layout() != types.LayoutInteger {
			return
		}
		expectRows(t, "narrowed", vector.Narrow(a, b.Vector()), want)
		low, high, claimed := b.Vector().Bounds()
		if least, greatest, ok := vector.MeasureBounds(a, b.Vector()); claimed && (!ok || least < low || greatest > high) {
			t.Fatalf("bounds [%d, %d] miss some of %v", low, high, want)
		}
	})
}

func TestComparisonsAndHashesAgree(t *testing.T) {
	forEachType(t, func(t *testing.T, s *vectortest.Source, a *vector.Arena, typ types.Type) {
		left, right := s.Vector(typ, 100), s.Vector(typ, 100)
		same, less := vector.Same(a, left, right), vector.Less(a, left, right, vector.NullsGreatest)
		leftHashes, rightHashes := vector.Hash(a, 100, left), vector.Hash(a, 100, right)
		for i := range 100 {
			order := vector.Compare(left, i, right, i, vector.NullsGreatest)
			known := !left.IsNull(i) && !right.IsNull(i)
			if same[i] != (order == 0) || known && less[i] != (order < 0) || order == 0 && leftHashes[i] != rightHashes[i] ||
				leftHashes[i] != vector.HashRow(left, i) {
				t.Fatalf("%v against %v: order %d, same %v, less %v", left.Value(i), right.Value(i), order, same[i], less[i])
			}
		}
	})
}

func TestFloatsFollowSQLOrder(t *testing.T) {
	ascending := []float64{math.Inf(-1), -1, -math.SmallestNonzeroFloat64, 0, 1, math.Inf(1), math.NaN()}
	for i, value := range ascending[1:] {
		if kernel.FloatRank(ascending[i]) >= kernel.FloatRank(value) {
			t.Errorf("%v is not below %v", ascending[i], value)
		}
		if back := vector.FloatOfRank(kernel.FloatRank(value)); fmt.Sprint(back) != fmt.Sprint(value) {
			t.Errorf("%v came back as %v", value, back)
		}
	}
	if kernel.FloatRank(math.Copysign(0, -1)) != kernel.FloatRank(0) {
		t.Error("-0 differs from 0")
	}
}

func TestViewsHoldStringsOfEveryLength(t *testing.T) {
	const text = "abcdefghijklmnopqrstuvwxyz"
	for n := range len(text) {
		view := vector.ViewOf(text[1:1+n], 1)
		if got := view.String([]byte(text)); got != text[1:1+n] {
			t.Errorf("length %d: got %q", n, got)
		}
		other := text[1:1+n] + strings.Repeat("!", 20)
		if view.IsInline() && view != vector.ViewOf(other[:n], 0) {
			t.Errorf("length %d: the padding is not zero", n)
		}
	}
}

func TestNestedValuesDifferAtAnyEntry(t *testing.T) {
	const longest = 12
	typ := types.Struct(types.Field{Name: "items", Type: types.Array(types.Int32)})
	var lefts, rights []any
	var want []bool
	for length := range longest {
		for changed := range length + 1 {
			items := slices.Repeat([]any{int64(1), nil, int64(2)}, longest)[:length+1]
			others := slices.Clone(items)
			others[changed] = int64(3)
			lefts, rights, want = append(lefts, []any{items[:length]}), append(rights, []any{others[:length]}), append(want, changed == length)
		}
	}
	if got := vector.Same(nil, vector.Of(typ, lefts...), vector.Of(typ, rights...)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
