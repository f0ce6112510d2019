package dataframe

import (
	"reflect"

	"github.com/emberhouse/emberhouse/dataframe/internal/native"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Aggregate is a function of a group's values. Each group's state starts as the zero S. Workers add values
// to states of their own and then merge them, so merge must not change from, nor keep a slice or a map of it.
func Aggregate[A, S, R any](add func(state S, value A) S, merge func(into, from S) S, finish func(S) R) Function {
	var f Function
	argument := parameter[A](&f)
	return aggregate(f, merge, finish, func() adder[S] {
		var values []A
		return func(a *vector.Arena, states []S, groups []int32, args []*vector.Vector) (err error) {
			if values, err = argument.Borrow(a, args[0], values); err != nil {
				return err
			}
			for i, group := range groups {
				states[group] = add(states[group], values[i])
			}
			return nil
		}
	})
}

// AggregateN is [Aggregate] of any number of values. Its add takes a state and then those, and returns the
// next state and perhaps an error.
func AggregateN[S, R any](add any, merge func(into, from S) S, finish func(S) R) Function {
	var f Function
	code := reflectOn(&f, add, 1)
	code.expectResult(&f, reflect.TypeFor[S]())
	code.expectFirst(&f, reflect.TypeFor[S]())
	addRows := func(a *vector.Arena, states []S, groups []int32, args []*vector.Vector) error {
		batch, err := code.over(a, args)
		for i := 0; i < len(groups) && err == nil; i++ {
			state := reflect.ValueOf(&states[groups[i]]).Elem()
			err = batch.call(i, state, state)
		}
		return err
	}
	return aggregate(f, merge, finish, func() adder[S] { return addRows })
}

// An adder takes row i of the arguments into states[groups[i]]. It belongs to one worker.
type adder[S any] func(a *vector.Arena, states []S, groups []int32, args []*vector.Vector) error

func aggregate[S, R any](f Function, merge func(S, S) S, finish func(S) R, newAdder func() adder[S]) Function {
	result := returning[R](&f)
	f.kind, f.code.NewAccumulator = function.Aggregate, func(*vector.Arena) function.Accumulator {
		return &accumulator[S, R]{result: result, add: newAdder(), merge: merge, finish: finish}
	}
	return f
}

// An accumulator keeps its states on the Go heap, since they may hold pointers.
type accumulator[S, R any] struct {
	result native.Codec[R]
	add    adder[S]
	merge  func(S, S) S
	finish func(S) R
	states []S
}

func (a *accumulator[S, R]) Grow(groups int) {
	a.states = append(a.states, make([]S, max(0, groups-len(a.states)))...)
}

func (a *accumulator[S, R]) Add(c *function.Context, groups []int32, args []*vector.Vector) error {
	return fromGoCode("an aggregate", a.add(c.Arena, a.states, groups, args))
}

func (a *accumulator[S, R]) Merge(_ *function.Context, other function.Accumulator, from, into []int32) error {
	theirs := other.(*accumulator[S, R]).states
	for i, group := range into {
		a.states[group] = a.merge(a.states[group], theirs[from[i]])
	}
	return nil
}

func (a *accumulator[S, R]) Results(c *function.Context, start, n int) (*vector.Vector, error) {
	return a.result.Encode(c.Arena, mapped(a.states[start:start+n], a.finish)), nil
}
