package parquet_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/datafile/filetest"
	"github.com/emberhouse/emberhouse/storage/parquet"
	"github.com/emberhouse/emberhouse/storage/parquet/write"
)

// readDamaged fails unless the file reads, or is refused by name. A panic fails too.
func readDamaged(t *testing.T, data []byte) error {
	t.Helper()
	file, err := parquet.Open(filetest.New(data).Source(), nil)
	if err == nil && file.Rows() < 1<<16 {
		if projection, err := file.Project(ownColumns(file)); err == nil && len(file.Fields()) > 0 {
			projection.Statistics(0)
		}
		_, err = readAll(filetest.New(data))
	}
	if err != nil && (sqlerr.Is(err, sqlerr.InternalError) || !strings.Contains(err.Error(), "the.file")) {
		t.Fatalf("got error %v", err)
	}
	return err
}

func damageable(t testing.TB) (files [][]byte) {
	eachForeignFile(func(file *filetest.File, _ []any) { files = append(files, file.Data) })
	for _, sqlType := range nestedTypes {
		files = append(files, written(t, write.Options{}, randomVector(rand.New(rand.NewPCG(9, 9)), sqlType, 20, 20, 5)).Data)
	}
	return files
}

func TestDamageNeverPanics(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, data := range damageable(t) {
		for range 40 {
			damaged := bytes.Clone(data)
			// Half of the changes go near the ends, where the headers and the footer are.
			at := []int{random.IntN(len(data)), random.IntN(len(data)), random.IntN(60), len(data) - 1 - random.IntN(150)}[random.IntN(4)]
			damaged[at] ^= 1 << random.IntN(8)
			_ = readDamaged(t, damaged)
		}
		if readDamaged(t, data[:random.IntN(len(data))]) == nil {
			t.Error("a truncated file was read")
		}
	}
}

func TestChecksumsCatchDamage(t *testing.T) {
	data := written(t, write.Options{}, vector.Of(types.String, "a value that will be damaged")).Data
	data[bytes.Index(data, []byte("will"))] = 'W'
	if err := readDamaged(t, data); !sqlerr.Is(err, sqlerr.DataException) || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("got %v", err)
	}
}

func TestAHugePageIsRefusedByItsHeader(t *testing.T) {
	const sizeAt = len("PAR1") + 3 // After the page's type, and the next field's own header.
	data := written(t, write.Options{}, vector.Of(types.Int32, 1)).Data
	data = slices.Replace(data, sizeAt, sizeAt+1, binary.AppendVarint(nil, 1<<30+1)...)
	if err := readDamaged(t, data); !sqlerr.Is(err, sqlerr.ProgramLimitExceeded) || !strings.Contains(err.Error(), "1024 MiB") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range damageable(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) { _ = readDamaged(t, data) })
}
