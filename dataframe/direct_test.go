package dataframe_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	df "github.com/emberhouse/emberhouse/dataframe"
)

// A function of a named type is on no list of signatures, so it is called by reflection, which is the reference.
func TestListedSignaturesAnswerAsReflectionDoes(t *testing.T) {
	type (
		isEven func(int) bool
		repeat func(string, int64) string
		ratio  func(float64, int) (float64, error)
		length func(string) (int, error)
		spread func(...int64) int64
		join   func(...string) (string, error)
	)
	errRefused := errors.New("refused")
	refuseIf := func(isRefused bool) error { return map[bool]error{true: errRefused}[isRefused] }
	s := open(t)
	for arguments, named := range map[string]any{
		"n":           isEven(func(n int) bool { return n%2 == 0 }),
		"word, n % 3": repeat(func(word string, n int64) string { return strings.Repeat(word, int(n)) }),
		"n / 4, id":   ratio(func(a float64, b int) (float64, error) { return a / float64(b+1), refuseIf(b == 9001) }),
		"word":        length(func(word string) (int, error) { return len(word), refuseIf(word == "9001") }),
		"n, 5, id":    spread(func(all ...int64) int64 { return append(all, 1)[0] - all[1]*all[2] }),
		"word, 'x'":   join(func(all ...string) (string, error) { return strings.Join(all, "-"), refuseIf(all[0] == "9001") }),
	} {
		code := reflect.ValueOf(named)
		var in, out []reflect.Type
		for i := range code.Type().NumIn() {
			in = append(in, code.Type().In(i))
		}
		for i := range code.Type().NumOut() {
			out = append(out, code.Type().Out(i))
		}
		check(s.Register("reflected", df.FuncN(named)))
		check(s.Register("direct", df.FuncN(code.Convert(reflect.FuncOf(in, out, code.Type().IsVariadic())).Interface())))
		for _, rows := range []int{9000, 10_000} {
			query := fmt.Sprintf("(%s) FROM (SELECT id, nullif(id * 7919 %% 101, 3) AS n, string(nullif(id, 5)) AS word FROM range(%d))", arguments, rows)
			got, err := s.SQL("SELECT direct" + query).Collect(ctx)
			want, wantErr := s.SQL("SELECT reflected" + query).Collect(ctx)
			isRefused := rows > 9000 && len(out) > 1
			if errors.Is(err, errRefused) != isRefused || errors.Is(wantErr, errRefused) != isRefused || !isRefused && (len(got) != rows || !reflect.DeepEqual(got, want)) {
				t.Errorf("%T of %d rows: the answers differ. The errors are %v and %v", named, rows, err, wantErr)
			}
		}
	}
}

// Numbers lie in the batch's own memory, whatever their size, and rows with a NULL are left out of it.
func TestReflectedFunctionsTakeNumbersOfEverySize(t *testing.T) {
	const rows = 9001
	s := open(t)
	check(s.Register("mix", df.FuncN(func(isOdd bool, a int8, b int16, c float32) int16 {
		if isOdd {
			return -b
		}
		return int16(a) + int16(c)
	})))
	got := must(s.SQL(fmt.Sprintf("SELECT mix(id %% 2 = 1, tinyint(id %% 100), smallint(nullif(id, 7)), float(id / 2)) FROM range(%d)", rows)).Collect(ctx))
	for id := range int16(rows) {
		var want any = id%100 + id/2
		if id == 7 {
			want = nil
		} else if id%2 == 1 {
			want = -id
		}
		if fmt.Sprint(got[id][0]) != fmt.Sprint(want) {
			t.Fatalf("row %d is %#v, want %#v", id, got[id][0], want)
		}
	}
}
