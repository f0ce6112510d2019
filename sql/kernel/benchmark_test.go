package kernel

import (
	"math/rand/v2"
	"testing"
)

// BenchmarkKernels times a batch of each kernel with every instruction set.
func BenchmarkKernels(b *testing.B) {
	defer func(best *routines) { active = best }(active)
	const rows = 2048
	random := rand.New(rand.NewPCG(1, 1))
	values, out, hashes := integers[int32](random, rows), make([]int32, rows), make([]uint64, rows)
	mask, result, bitmap, positions := make([]bool, rows), make([]bool, rows), make([]uint64, 4096), make([]int32, rows)
	for i := range rows {
		mask[i], positions[i] = random.IntN(2) == 0, random.Int32N(rows)
	}
	packed := make([]byte, 4*rows)
	doubles, results := positiveNumbers(random, rows), make([]float64, rows)
	kernels := []struct {
		name string
		run  func()
	}{
		{"InRange", func() { InRange(result, values, -5, 5) }},
		{"Compress", func() { Compress(out, values, mask) }},
		{"Gather", func() { Gather(out, values, positions) }},
		{"TestBits", func() { TestBits(result, positions, 0, bitmap) }},
		{"Hash", func() { Hash(hashes, values) }},
		{"Unpack", func() { Unpack(out, packed, 18) }},
		{"Log", func() { Log(results, doubles, BaseE) }},
		{"Exp", func() { Exp(results, doubles) }},
		{"Power", func() { Power(results, doubles, doubles) }},
		{"Index", func() { Index("carefully final deposits detect slyly against the regular ideas", "special") }},
	}
	for _, kernel := range kernels {
		for _, active = range supported() {
			b.Run(kernel.name+"/"+active.name, func(b *testing.B) {
				for b.Loop() {
					kernel.run()
				}
			})
		}
	}
}
