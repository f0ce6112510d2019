package dataframe

import "reflect"

// Go makes no generic code while a program runs, so the usual signatures are listed here for [FuncN] to find.

// A rowLoop fills a slice with what a function returns for each row of a batch.
type rowLoop func(batch reflectedBatch, out reflect.Value) error

// directLoop returns a loop that calls a function without reflection, or nil if its signature is not listed.
func directLoop(code any) rowLoop {
	return firstLoop(code, loopGiving[bool], loopGiving[int], loopGiving[int32], loopGiving[int64], loopGiving[float64], loopGiving[string])
}

func firstLoop(code any, finders ...func(any) rowLoop) rowLoop {
	for _, find := range finders {
		if loop := find(code); loop != nil {
			return loop
		}
	}
	return nil
}

func loopGiving[R any](code any) rowLoop {
	return firstLoop(code, loopTaking[int, R], loopTaking[int32, R], loopTaking[int64, R], loopTaking[float64, R], loopTaking[string, R])
}

func loopTaking[A, R any](code any) rowLoop {
	return firstLoop(code, loopOfOne[A, R], loopOfMany[A, R],
		loopOfTwo[A, int, R], loopOfTwo[A, int32, R], loopOfTwo[A, int64, R], loopOfTwo[A, float64, R], loopOfTwo[A, string, R])
}

func sliceOf[T any](values reflect.Value) []T { return values.Interface().([]T) }

func loopOfOne[A, R any](code any) rowLoop {
	call, ok := code.(func(A) (R, error))
	if sure, isSure := code.(func(A) R); isSure {
		call = func(a A) (R, error) { return sure(a), nil } //nolint:unparam // It stands in for code that can fail.
	} else if !ok {
		return nil
	}
	return func(batch reflectedBatch, results reflect.Value) (err error) {
		out, a := sliceOf[R](results), sliceOf[A](batch.columns[0])
		for i := 0; i < len(out) && err == nil; i++ {
			out[i], err = call(a[i])
		}
		return err
	}
}

func loopOfTwo[A, B, R any](code any) rowLoop {
	call, ok := code.(func(A, B) (R, error))
	if sure, isSure := code.(func(A, B) R); isSure {
		call = func(a A, b B) (R, error) { return sure(a, b), nil } //nolint:unparam // It stands in for code that can fail.
	} else if !ok {
		return nil
	}
	return func(batch reflectedBatch, results reflect.Value) (err error) {
		out, a, b := sliceOf[R](results), sliceOf[A](batch.columns[0]), sliceOf[B](batch.columns[1])
		for i := 0; i < len(out) && err == nil; i++ {
			out[i], err = call(a[i], b[i])
		}
		return err
	}
}

func loopOfMany[A, R any](code any) rowLoop {
	call, ok := code.(func(...A) (R, error))
	if sure, isSure := code.(func(...A) R); isSure {
		call = func(values ...A) (R, error) { return sure(values...), nil } //nolint:unparam // It stands in for code that can fail.
	} else if !ok {
		return nil
	}
	return func(batch reflectedBatch, results reflect.Value) (err error) {
		out, width := sliceOf[R](results), len(batch.columns)
		rows := byRow[A](batch.columns, len(out))
		for i := 0; i < len(out) && err == nil; i++ {
			out[i], err = call(rows[i*width : (i+1)*width : (i+1)*width]...)
		}
		return err
	}
}

// byRow gives each row a place of its own, since a variadic function may keep its slice.
func byRow[T any](columns []reflect.Value, n int) []T {
	rows := make([]T, n*len(columns))
	for position, column := range columns {
		for i, value := range sliceOf[T](column) {
			rows[i*len(columns)+position] = value
		}
	}
	return rows
}
