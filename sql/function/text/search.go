package text

import (
	"strings"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/kernel"
	"github.com/emberhouse/emberhouse/sql/textscan"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func searches() []*function.Definition {
	locate := function.Vectorized(locateFrom, function.Always(types.Int32), text, text, integer).SeeingNulls().Infallible()
	return []*function.Definition{{
		Names:     function.Postgres("strpos").Spark("instr"),
		Doc:       "Gives the first place of the second string in the first, counted from 1, or 0.",
		Examples:  []function.Example{{SQL: "strpos('naïve', 'v')", Want: "4"}},
		Overloads: []function.Overload{function.Pure2(inCharacters.place)},
	}, {
		Names:    function.Both("position").Spark("locate"),
		Doc:      "Gives the first place of the first string in the second, counted from 1, or 0. A third argument says where to start.",
		Examples: []function.Example{{SQL: "position('an' IN 'banana')", Want: "2"}, {SQL: "locate('an', 'banana', 3)", Want: "4"}},
		Overloads: []function.Overload{
			function.Pure2(func(part, s string) int32 { return inCharacters.place(s, part) }), locate,
			onBinary(function.Pure2(func(part, s string) int32 { return inBytes.place(s, part) })).In(types.Postgres),
		},
	}, {
		Names:     function.Spark("contains"),
		Doc:       "Tells whether the first string holds the second.",
		Examples:  []function.Example{{SQL: "contains('banana', 'nan')", Want: "t"}},
		Overloads: stringTest(func(s, part string) bool { return kernel.Index(s, part) >= 0 }, textscan.Containing),
	}, {
		Names:     function.Postgres("starts_with", "^@").Spark("startswith"),
		Doc:       "Tells whether the first string begins with the second.",
		Examples:  []function.Example{{SQL: "starts_with('banana', 'ban')", Want: "t"}},
		Overloads: stringTest(textscan.HasPrefix, textscan.StartingWith),
	}, {
		Names:     function.Spark("endswith"),
		Doc:       "Tells whether the first string ends with the second.",
		Examples:  []function.Example{{SQL: "endswith('banana', 'ban')", Want: "f"}},
		Overloads: stringTest(textscan.HasSuffix, textscan.EndingWith),
	}, {
		Names:     function.Spark("find_in_set"),
		Doc:       "Gives the place of a string in a list separated by commas, counted from 1, or 0.",
		Examples:  []function.Example{{SQL: "find_in_set('c', 'a,b,,c')", Want: "4"}},
		Overloads: []function.Overload{function.Pure2(findInSet)},
	}}
}

// stringTest takes a test of one row, and the same test of a whole batch against one part.
func stringTest(test func(s, part string) bool, markAll func(*vector.Arena, vector.Strings, string) []bool) []function.Overload {
	overload := function.Vectorized(func(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
		texts := vector.ReadStrings(c.Arena, args[0])
		if args[1].Form == vector.Constant {
			return vector.Wrap(c.Arena, c.Result, markAll(c.Arena, texts, args[1].StringAt(0))), nil
		}
		parts, marks := vector.ReadStrings(c.Arena, args[1]), vector.Make[bool](c.Arena, n)
		for i := range marks {
			marks[i] = test(texts.Views[i].String(texts.Heap), parts.Views[i].String(parts.Heap))
		}
		return vector.Wrap(c.Arena, c.Result, marks), nil
	}, function.Always(types.Bool), text, text).Infallible()
	return []function.Overload{overload, onBinary(overload)}
}

func (u unit) place(s, part string) int32 {
	at := kernel.Index(s, part)
	if at < 0 {
		return 0
	}
	return int32(u.length(s[:at])) + 1
}

// locateFrom follows Hive, where a NULL start gives 0 and an empty string is always at 1.
func locateFrom(c *function.Context, args []*vector.Vector, n int) (*vector.Vector, error) {
	parts, texts, starts := function.Arg[string](c, args, 0), function.Arg[string](c, args, 1), function.Arg[int32](c, args, 2)
	return function.Collect(c, n, func(i int) (int32, error) {
		switch {
		case args[2].IsNull(i):
			return 0, nil
		case args[0].IsNull(i) || args[1].IsNull(i):
			return 0, function.ErrNull
		case starts[i] < 1:
			return 0, nil
		case parts[i] == "":
			return 1, nil
		}
		place := inCharacters.place(texts[i][inCharacters.offset(texts[i], int64(starts[i])-1):], parts[i])
		if place == 0 {
			return 0, nil
		}
		return place + starts[i] - 1, nil
	})
}

func findInSet(wanted, set string) (place int32) {
	for member := range strings.SplitSeq(set, ",") {
		if place++; member == wanted {
			return place
		}
	}
	return 0
}
