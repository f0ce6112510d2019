package statistic

import (
	"math"

	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/function/aggregate"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func shapes() []*function.Definition {
	fold := aggregate.Fold[moments]{Add: addMoments, Combine: moments.combine}
	return []*function.Definition{
		define(function.Spark("skewness"), "Measures how lopsided the values are. It is positive when the long tail is on the right.",
			"skewness(x) BETWEEN 0.816 AND 0.817", "t", ofDoubles(fold, 1, func(m moments) (float64, bool) {
				return math.Sqrt(m.count) * m.cubes / math.Sqrt(m.squares*m.squares*m.squares), m.squares != 0
			})),
		define(function.Spark("kurtosis"), "Measures how heavy the tails are, beyond those of a normal distribution.",
			"kurtosis(x) BETWEEN -1.001 AND -0.999", "t", ofDoubles(fold, 1, func(m moments) (float64, bool) {
				return m.count*m.fourths/(m.squares*m.squares) - 3, m.squares != 0
			})),
	}
}

// moments adds the sums of the third and fourth powers of the differences from the mean.
type moments struct {
	spread
	cubes, fourths float64
}

// combine uses the formulas of Pébay (2008).
func (m moments) combine(other moments) moments {
	if other.count == 0 {
		return m
	}
	a, b, delta := m.count, other.count, m.distance(other.spread)
	step := delta / (a + b)
	between := delta * step * a * b
	return moments{
		spread: m.spread.combine(other.spread),
		cubes:  m.cubes + other.cubes + between*step*(a-b) + 3*step*(a*other.squares-b*m.squares),
		fourths: m.fourths + other.fourths + between*step*step*(a*a-a*b+b*b) +
			6*step*step*(a*a*other.squares+b*b*m.squares) + 4*step*(a*other.cubes-b*m.cubes),
	}
}

// add is combine for a single value.
func (m *moments) add(value float64) {
	a, delta := m.count, value-m.first-m.offset
	if m.count++; a == 0 {
		m.first = value
		return
	}
	step, share := delta/m.count, 1/m.count
	between := delta * step * a
	m.fourths = m.fourths + between*step*step*(a*a-a+1) + 6*step*step*m.squares - 4*step*m.cubes
	m.cubes = m.cubes + between*step*(a-1) - 3*step*m.squares
	m.offset += delta * share
	m.squares += delta * delta * a * share
}

func addMoments(_ *function.Context, states []moments, groups []int32, args []*vector.Vector) {
	for i, value := range vector.Stored[float64](args[0]) {
		states[groups[i]].add(value)
	}
}
