package render

import (
	"bufio"
	"fmt"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/pgtypes"
)

// json is an array with an object on each line. Numbers keep all their digits.
type json struct {
	out *bufio.Writer
	// keys are quoted, and end in a colon.
	keys    [][]byte
	encoder []encoder
	hasRows bool
}

// An encoder appends the JSON for a value in text form, which is not NULL.
type encoder func(dst, value []byte) []byte

func newJSON(out *bufio.Writer, columns []column) layout {
	j, taken := &json{out: out}, map[string]bool{}
	for _, column := range columns {
		name := column.name
		for n := 2; taken[name]; n++ { // A reader would keep only one of two equal keys.
			name = fmt.Sprintf("%s_%d", column.name, n)
		}
		taken[name] = true
		j.keys, j.encoder = append(j.keys, append(jsontext.AppendQuoted(nil, []byte(name)), ':')), append(j.encoder, encoderOf(column.oid))
	}
	_ = out.WriteByte('[')
	return j
}

func (j *json) row(values [][]byte) {
	line := j.out.AvailableBuffer()
	if j.hasRows {
		line = append(line, ',')
	}
	line, j.hasRows = append(line, "\n{"...), true
	for i, value := range values {
		if i > 0 {
			line = append(line, ',')
		}
		line = j.encoder[i].orNull(append(line, j.keys[i]...), value)
	}
	_, _ = j.out.Write(append(line, '}'))
}

func (j *json) end() {
	if j.hasRows {
		_ = j.out.WriteByte('\n')
	}
	_, _ = j.out.WriteString("]\n")
}

func (e encoder) orNull(dst, value []byte) []byte {
	if value == nil {
		return append(dst, "null"...)
	}
	return e(dst, value)
}

func encoderOf(oid uint32) encoder {
	switch {
	case isNumber(oid):
		return appendNumber
	case oid == pgtype.BoolOID:
		return func(dst, value []byte) []byte { return fmt.Append(dst, value[0] == 't') }
	case oid == pgtype.JSONOID || oid == pgtype.JSONBOID:
		return func(dst, value []byte) []byte { return append(dst, value...) }
	}
	for _, known := range pgtypes.All {
		if known.ArrayOID == oid {
			return arrayOf(encoderOf(known.OID))
		}
	}
	return jsontext.AppendQuoted
}

// appendNumber quotes NaN and the infinities, for which JSON has no number.
func appendNumber(dst, value []byte) []byte {
	if last := value[len(value)-1]; last < '0' || last > '9' {
		return jsontext.AppendQuoted(dst, value)
	}
	return append(dst, value...)
}

func arrayOf(element encoder) encoder {
	codecs := pgtype.NewMap()
	return func(dst, value []byte) []byte {
		var items []*string
		if codecs.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, value, &items) != nil {
			return jsontext.AppendQuoted(dst, value)
		}
		dst = append(dst, '[')
		for i, item := range items {
			if i > 0 {
				dst = append(dst, ',')
			}
			if item == nil {
				dst = element.orNull(dst, nil)
			} else {
				dst = element(dst, []byte(*item))
			}
		}
		return append(dst, ']')
	}
}
