package math

import (
	"math"
	"math/bits"
	"sync"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/hash"
	"github.com/emberhouse/emberhouse/sql/types"
)

// seeds gives each pipeline that makes a call a seed of its own, as Spark does each partition.
// It starts again for the next statement, since a plan may be kept.
type seeds struct {
	first int64

	mutex     sync.Mutex
	statement types.Instant
	given     int64
}

func (s *seeds) next(env *function.Env) int64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.statement != env.StatementStart {
		s.statement, s.given = env.StatementStart, 0
	}
	s.given++
	return s.first + s.given - 1
}

// generator makes the same numbers from a seed as Spark: a xorshift, under Java's rules for doubles.
type generator struct {
	state uint64
	// spare is the second of a pair of normal values.
	spare    float64
	hasSpare bool
}

func (g *generator) seed(seed int64) {
	const scalaArraySeed = 0x3c074a61
	bigEndian := bits.ReverseBytes64(uint64(seed))
	low := uint64(uint32(hash.MurmurLong(bigEndian, scalaArraySeed)))
	g.state = hash.MurmurLong(bigEndian, low)<<32 | low
}

func (g *generator) bits(count int) uint64 {
	g.state ^= g.state << 21
	g.state ^= g.state >> 35
	g.state ^= g.state << 4
	return g.state & (1<<count - 1)
}

func (g *generator) uniform() float64 { return float64(g.bits(26)<<27+g.bits(27)) / (1 << 53) }

// normal uses Marsaglia's polar method.
func (g *generator) normal() float64 {
	if g.hasSpare = !g.hasSpare; !g.hasSpare {
		return g.spare
	}
	for {
		x, y := 2*g.uniform()-1, 2*g.uniform()-1
		if square := x*x + y*y; square < 1 && square != 0 {
			factor := math.Sqrt(-2 * math.Log(square) / square)
			g.spare = y * factor
			return x * factor
		}
	}
}
