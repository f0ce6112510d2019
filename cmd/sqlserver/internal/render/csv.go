package render

import (
	"bufio"
	"bytes"
)

// csv is RFC 4180 with a heading. As in COPY, NULL is nothing and an empty string is "", which encoding/csv cannot tell apart.
type csv struct{ out *bufio.Writer }

func newCSV(out *bufio.Writer, columns []column) layout {
	names := make([][]byte, len(columns))
	for i, column := range columns {
		names[i] = []byte(column.name)
	}
	c := csv{out}
	c.row(names)
	return c
}

func (c csv) row(values [][]byte) {
	line := c.out.AvailableBuffer()
	for i, value := range values {
		if i > 0 {
			line = append(line, ',')
		}
		if value == nil || len(value) > 0 && !needsQuotes(value) {
			line = append(line, value...)
		} else {
			line = append(append(append(line, '"'), bytes.ReplaceAll(value, []byte(`"`), []byte(`""`))...), '"')
		}
	}
	_, _ = c.out.Write(append(line, '\n'))
}

func needsQuotes(value []byte) bool {
	for _, c := range value {
		if c <= ',' && (c == ',' || c == '"' || c == '\r' || c == '\n') {
			return true
		}
	}
	return false
}

func (csv) end() {}
