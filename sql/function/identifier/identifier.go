// Package identifier declares the functions that make up new identifiers.
package identifier

import (
	"crypto/rand"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// Functions returns the family's declarations.
func Functions() []*function.Definition {
	return []*function.Definition{{
		Names: function.Postgres("gen_random_uuid", "uuidv4", "uuid_generate_v4"), Volatility: function.Volatile,
		Doc:       "Gives a random UUID.",
		Examples:  []function.Example{{SQL: "substr(gen_random_uuid()::text, 15, 1)", Want: "4"}},
		Overloads: []function.Overload{function.Vectorized(randomUUIDs, function.Always(types.UUID))},
	}, {
		Names: function.Spark("uuid"), Volatility: function.Volatile,
		Doc:       "Gives a random UUID as a string.",
		Examples:  []function.Example{{SQL: "length(uuid())", Want: "36"}},
		Overloads: []function.Overload{function.Expands("CAST(gen_random_uuid() AS string)")},
	}, {
		Names:     function.Spark("spark_partition_id"),
		Doc:       "Gives 0, as all rows are in one partition.",
		Examples:  []function.Example{{SQL: "spark_partition_id()", Want: "0"}},
		Overloads: []function.Overload{function.Expands("0")},
	}, {
		Names:    function.Spark("input_file_name"),
		Doc:      "Gives the URL of the file that a row was read from, or an empty string for a row from no file.",
		Examples: []function.Example{{SQL: "length(input_file_name())", Want: "0"}},
	}, {
		Names:     function.Spark("monotonically_increasing_id"),
		Doc:       "Numbers the rows from 0.",
		Examples:  []function.Example{{SQL: "SELECT monotonically_increasing_id() FROM range(3)", Want: "0; 1; 2"}},
		Overloads: []function.Overload{function.Expands("row_number() OVER (ORDER BY NULL) - 1L")},
	}}
}

func randomUUIDs(c *function.Context, _ []*vector.Vector, n int) (*vector.Vector, error) {
	const size = 16
	random := vector.Make[byte](c.Arena, n*size)
	_, _ = rand.Read(random) // It never fails.
	return function.CollectText(c, n, func(dst []byte, i int) ([]byte, error) {
		dst = append(dst, random[i*size:][:size]...)
		dst[6], dst[8] = dst[6]&0x0f|0x40, dst[8]&0x3f|0x80 // The version and the variant of RFC 9562.
		return dst, nil
	})
}
