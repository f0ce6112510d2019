package render

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/rivo/uniseg"
)

const (
	// measuredRows is how many rows decide the columns' widths. A later value that is wider sticks out.
	measuredRows = 1000
	// widestColumn keeps one long value from padding all the others.
	widestColumn = 120
)

var null, blanks = []byte("NULL"), strings.Repeat(" ", widestColumn)

// table lines values up for a person to read.
type table struct {
	out     *bufio.Writer
	columns []column
	widths  []int
	// held are the heading and the rows that wait for the widths.
	held [][]string
	rows int
}

func newTable(out *bufio.Writer, columns []column) layout {
	t := &table{out: out, columns: columns, widths: make([]int, len(columns))}
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = Visible(column.name)
	}
	t.hold(names)
	return t
}

func (t *table) row(values [][]byte) {
	if t.held == nil && t.writePlain(values) {
		t.rows++
		return
	}
	cells := make([]string, len(values))
	for i, value := range values {
		if cells[i] = string(null); value != nil {
			cells[i] = Visible(string(value))
		}
	}
	if t.rows++; t.rows <= measuredRows {
		t.hold(cells)
		return
	}
	t.release()
	t.write(cells)
}

func (t *table) end() {
	t.release()
	if t.rows == 1 {
		fmt.Fprintln(t.out, "(1 row)")
	} else {
		fmt.Fprintf(t.out, "(%d rows)\n", t.rows)
	}
}

func (t *table) hold(cells []string) {
	t.held = append(t.held, cells)
	for i, cell := range cells {
		for line := range strings.SplitSeq(cell, "\n") {
			t.widths[i] = max(t.widths[i], min(Width(line), widestColumn))
		}
	}
}

func (t *table) release() {
	if t.held == nil {
		return
	}
	t.write(t.held[0])
	rules := make([]string, len(t.widths))
	for i, width := range t.widths {
		rules[i] = strings.Repeat("-", width+2)
	}
	fmt.Fprintln(t.out, strings.Join(rules, "+"))
	for _, cells := range t.held[1:] {
		t.write(cells)
	}
	t.held = nil
}

// write takes as many lines as the tallest cell has, and uses the cells up.
func (t *table) write(cells []string) {
	for hasMore := true; hasMore; {
		var text []byte
		hasMore = false
		for i := range cells {
			line, rest, continues := strings.Cut(cells[i], "\n")
			cells[i], hasMore = rest, hasMore || continues
			text = t.appendCell(text, i, []byte(line), Width(line))
		}
		_, _ = t.out.Write(append(text, '\n'))
	}
}

// writePlain writes a row if all of it is printable ASCII, which needs no measuring and no copies.
func (t *table) writePlain(values [][]byte) bool {
	text := t.out.AvailableBuffer()
	for i, value := range values {
		if value == nil {
			value = null
		}
		for _, c := range value {
			if c < ' ' || c > '~' {
				return false
			}
		}
		text = t.appendCell(text, i, value, len(value))
	}
	_, _ = t.out.Write(append(text, '\n'))
	return true
}

func (t *table) appendCell(text []byte, i int, line []byte, width int) []byte {
	if i > 0 {
		text = append(text, " |"...)
	}
	padding := blanks[:max(t.widths[i]-width, 0)]
	switch text = append(text, ' '); {
	case isNumber(t.columns[i].oid):
		return append(append(text, padding...), line...)
	case i == len(t.columns)-1:
		return append(text, line...)
	}
	return append(append(text, line...), padding...)
}

func isNumber(oid uint32) bool {
	return slices.Contains([]uint32{pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericOID}, oid)
}

// Width is the number of a terminal's cells that a line takes.
func Width(line string) int {
	if !strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII }) {
		return len(line)
	}
	return uniseg.StringWidth(line)
}

// Visible spells out control characters other than the line feed, so that data cannot command a terminal.
func Visible(text string) string {
	isHidden := func(r rune) bool { return r != '\n' && unicode.IsControl(r) }
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var spelled strings.Builder
	for _, r := range text {
		if isHidden(r) {
			spelled.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}
