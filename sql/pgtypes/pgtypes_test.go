package pgtypes

import (
	"encoding/hex"
	"testing"
	"time"

	"github.com/emberhouse/emberhouse/sql/eval"
	"github.com/emberhouse/emberhouse/sql/function"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

func decode(t *testing.T, wanted types.Type, data []byte, binary bool) (*vector.Vector, error) {
	decoder, err := NewDecoder(eval.Scope{Context: t.Context(), Env: &function.Env{Dialect: types.Spark, Zone: time.UTC}}, wanted, binary)
	if err != nil {
		t.Fatal(err)
	}
	return decoder.One(data)
}

// forms has each value's text, and what PostgreSQL's send function gives for it.
var forms = []struct {
	t            types.Type
	text, binary string
}{
	{types.Bool, "t", "01"},
	{types.Int8, "-5", "fffb"},
	{types.Int32, "-70000", "fffeee90"},
	{types.Int64, "1099511627776", "0000010000000000"},
	{types.OID, "4000000000", "ee6b2800"},
	{types.Float32, "1.5", "3fc00000"},
	{types.Float64, "-Infinity", "fff0000000000000"},
	{types.Decimal(10, 2), "-12345.60", "0003000140000002000109291770"},
	{types.Decimal(10, 2), "0.00", "0000000000000002"},
	{types.Decimal(10, 0), "20000", "00010001000000000002"},
	{types.Numeric, "0.00001", "0001fffe0000000503e8"},
	{types.Char(3), "a  ", "612020"},
	{types.Binary, `\x00ff`, "00ff"},
	{types.Date, "1999-12-31", "ffffffff"},
	{types.Date, "infinity", "7fffffff"},
	{types.Time, "00:00:01", "00000000000f4240"},
	{types.Timestamp, "-infinity", "8000000000000000"},
	{types.TimestampTZ, "2000-01-01 00:00:01+00", "00000000000f4240"},
	{types.Interval, "1 mon 2 days 00:00:01", "00000000000f42400000000200000001"},
	{types.UUID, "00112233-4455-6677-8899-aabbccddeeff", "00112233445566778899aabbccddeeff"},
	{types.JSONB, `{"a": 1}`, "017b2261223a20317d"},
	{types.Struct(types.Field{Name: "a", Type: types.Int32}), `{"a": 1}`, "017b2261223a20317d"},
	{types.Array(types.Int32), "{}", "000000000000000000000017"},
	{types.Array(types.Int32), "{1,NULL}", "00000001000000010000001700000002000000010000000400000001ffffffff"},
	{types.Array(types.Numeric), "{1.5}", "0000000100000000000006a400000001000000010000000c000200000000000100011388"},
}

func TestEachFormGivesTheOther(t *testing.T) {
	for _, form := range forms {
		value, err := decode(t, form.t, []byte(form.text), false)
		if err != nil {
			t.Fatalf("%s %s: %v", form.t, form.text, err)
		}
		if got := hex.EncodeToString(NewEncoder(form.t, true, time.UTC)(nil, value, 0)); got != form.binary {
			t.Errorf("%s %s: sent as %s, want %s", form.t, form.text, got, form.binary)
		}
		data, _ := hex.DecodeString(form.binary)
		if value, err = decode(t, form.t, data, true); err != nil {
			t.Fatalf("%s %s: %v", form.t, form.binary, err)
		}
		if got := string(NewEncoder(form.t, false, time.UTC)(nil, value, 0)); got != form.text {
			t.Errorf("%s %s: read as %s, want %s", form.t, form.binary, got, form.text)
		}
	}
}

func TestOIDsLeadBackToTheirTypes(t *testing.T) {
	for _, known := range All {
		ours, _ := ByOID(known.OID)
		if got := Of(ours).OID; got != known.OID {
			t.Errorf("%s: got OID %d", known.Name, got)
		}
	}
	if got, want := Of(types.Array(types.Decimal(10, 2))), (Description{1231, -1, 655366}); got != want {
		t.Errorf("numeric(10,2)[]: got %v, want %v", got, want)
	}
}

func FuzzBinaryValuesAreReadOrRefused(f *testing.F) {
	for i, form := range forms {
		data, _ := hex.DecodeString(form.binary)
		for end := range len(data) {
			f.Add(uint8(i), data[:end])
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, data []byte) {
		wanted := forms[int(which)%len(forms)].t
		value, err := decode(t, wanted, data, true)
		if sqlerr.Is(err, sqlerr.InternalError) || err == nil && value.Len != 1 {
			t.Fatalf("%s from %x: %v", wanted, data, err)
		}
		if err == nil && !value.IsNull(0) {
			NewEncoder(wanted, false, time.UTC)(nil, value, 0)
		}
	})
}

func TestARowPastTheLimitIsRefused(t *testing.T) {
	untouched := make([]byte, 0, 2*MaxRowSize) // The system lends no memory for it until it is written.
	claimHalf := func(dst []byte, _ *vector.Vector, _ int) []byte { return dst[:len(dst)+MaxRowSize/2] }
	value := vector.Of(types.Int32, 1)
	batch := vector.Batch{Len: 1, Columns: []*vector.Vector{value, value}}
	if _, err := AppendRow(untouched, []Encoder{claimHalf}, batch, 0); err != nil {
		t.Error(err)
	}
	if _, err := AppendRow(untouched, []Encoder{claimHalf, claimHalf}, batch, 0); !sqlerr.Is(err, sqlerr.ProgramLimitExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestRememberedDaysAreWrittenAsOthersAre(t *testing.T) {
	days := make([]int32, 30_000)
	for i := range days {
		days[i] = []int32{int32(i % 5000), -800_000 + int32(i%7), 3_000_000}[i%3]
	}
	v, remembering := vector.Wrap(nil, types.Date, days), NewEncoder(types.Date, false, time.UTC)
	for row := range days {
		if got, want := remembering(nil, v, row), NewEncoder(types.Date, false, time.UTC)(nil, v, row); string(got) != string(want) {
			t.Fatalf("row %d is %s, want %s", row, got, want)
		}
	}
}
