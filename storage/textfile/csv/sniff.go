package csv

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/serde/guess"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
	"github.com/emberhouse/emberhouse/storage/textfile/grid"
)

// separators are in the order that settles a tie. Commas come last, for they are the likeliest to be part of a value.
var separators = []string{"\t", "\x01", ";", "|", ","}

// sampleRows is how many rows are judged by their values.
const sampleRows = 60

// sample is the head of a file under one guess at its punctuation.
type sample struct {
	rules grid.Rules
	grid  *grid.Grid
	rows  [][]string
	// width is the commonest number of fields, above one if any row has that, and regular counts the rows that have it.
	width, regular int
	// typed is the share of the fields that are numbers, dates and the like.
	typed float64
}

// sniff finds the separator, the title rows and the header, unless the user gave them.
func (l *layout) sniff(a *vector.Arena, head textfile.Head) {
	candidates := separators
	if l.syntax.isGiven("sep", "delimiter", "delim") {
		candidates = []string{l.rules.Separator}
	}
	// Excel takes a first line such as sep=; for the separator.
	length, next := head.Break.End(head.Text[l.start:])
	if hint, found := strings.CutPrefix(strings.Trim(string(head.Text[l.start:][:length]), `"`), "sep="); found && len(hint) == 1 {
		if l.start += next; len(candidates) > 1 {
			candidates = []string{hint}
		}
	}
	head.Text = head.Text[l.start:]
	best := l.bestSample(a, head, candidates)
	first := 0
	if !l.syntax.isGiven("skip") {
		first = best.tableStart()
	}
	if len(candidates) > 1 && best.isOneColumn(first) {
		l.rules.Separator = string([]byte{serde.None})
		best, first = takeSample(a, head, l.rules), 0
	}
	if l.rules = best.rules; len(best.rows) > 0 {
		l.takeTable(best, first)
	}
}

func (l *layout) bestSample(a *vector.Arena, head textfile.Head, candidates []string) *sample {
	var samples []*sample
	for _, separator := range candidates {
		if rules := l.rules; separator == candidates[len(candidates)-1] || bytes.Contains(head.Text, []byte(separator)) {
			rules.Separator = separator
			samples = append(samples, takeSample(a, head, rules))
			if rules.Escape, rules.Doubled = '\\', false; !l.syntax.isGiven("escape") && bytes.Contains(head.Text, []byte{'\\', rules.Quote}) {
				samples = append(samples, takeSample(a, head, rules))
			}
		}
	}
	return slices.MaxFunc(samples, func(a, b *sample) int {
		return cmp.Or(cmp.Compare(a.regular, b.regular), cmp.Compare(a.typed, b.typed))
	})
}

func takeSample(a *vector.Arena, head textfile.Head, rules grid.Rules) *sample {
	if !head.IsAll {
		head.Text = head.Text[:cmp.Or(rules.Cut(a, head.Text), len(head.Text))]
	}
	s := &sample{rules: rules, width: 1}
	s.grid = s.rules.Split(a, head.Text)
	s.grid.DropEmptyRows()
	counts := map[int]int{}
	for row := range s.grid.Records {
		if width := s.grid.Width(row); width > 1 && !slices.Contains(s.grid.Unclosed, row) {
			if counts[width]++; counts[width] > s.regular || counts[width] == s.regular && width > s.width {
				s.width, s.regular = width, counts[width]
			}
		}
	}
	var typed, all float64
	for row := range min(len(s.grid.Records), sampleRows) {
		s.rows = append(s.rows, s.grid.Row(row))
		typed, all = typed+float64(count(s.rows[row], isTyped)), all+float64(len(s.rows[row]))
	}
	s.typed = typed / max(all, 1)
	return s
}

func count(fields []string, test func(string) bool) (n int) {
	for _, field := range fields {
		if test(field) {
			n++
		}
	}
	return n
}

func isFilled(field string) bool { return field != "" }

func isTyped(field string) bool {
	var column guess.Column
	return column.Observe(field) && !column.IsText()
}

func isYear(field string) bool {
	year, err := strconv.Atoi(field)
	return err == nil && year >= 1800 && year <= 2200
}

// tableStart returns the row at which the table starts, below any titles.
func (s *sample) tableStart() int {
	first := max(0, slices.IndexFunc(s.rows, func(row []string) bool { return len(row) == s.width }))
	// A spreadsheet pads a title to the table's width.
	for row := first; row+1 < len(s.rows) && s.looksLikeTitle(row); row++ {
		if next := s.rows[row+1]; len(next) == s.width && !s.looksLikeTitle(row+1) && count(next, isTyped) == count(next, isYear) && s.isHeader(row+1) {
			if row+2 < len(s.rows) && count(s.rows[row+2], isFilled) > count(s.rows[first], isFilled) || isComment(s.rows[first]) {
				return row + 1
			}
		}
	}
	// A header that does not fit its rows is still the header, so that the mismatch is reported.
	if first > 0 && count(s.rows[first-1], isFilled) > 1 && !isComment(s.rows[first-1]) && !s.isHeader(first) {
		return first - 1
	}
	if first > 0 && len(s.rows[first-1]) == s.width-1 && s.width > 2 && s.endsEmpty(first) {
		return first - 1
	}
	return first
}

func isComment(row []string) bool { return strings.HasPrefix(row[0], "# ") }

func (s *sample) looksLikeTitle(row int) bool {
	fields := s.rows[row]
	return isComment(fields) || len(fields) != s.width || 2*count(fields, isFilled) <= s.width && (fields[0] != "" || s.width > 2)
}

// endsEmpty reports whether the rows from one on all end with a separator.
func (s *sample) endsEmpty(first int) bool {
	return !slices.ContainsFunc(s.rows[first:], func(row []string) bool { return isFilled(row[len(row)-1]) })
}

// isOneColumn reports whether the separators in the sample are better taken as parts of values.
func (s *sample) isOneColumn(first int) bool {
	if s.regular == 0 || first == 0 {
		return s.regular == 0
	}
	isOneField := func(row []string) bool { return len(row) == 1 }
	singles := len(slices.DeleteFunc(slices.Clone(s.rows[first:]), func(row []string) bool { return !isOneField(row) }))
	hasDecimalCommas := first == 1 && s.width == 2 && s.rules.Separator == "," && !s.isHeader(first)
	return isOneField(s.rows[0]) && (hasDecimalCommas || 2*singles >= len(s.rows)-first || len(s.rows)-first == 1)
}

// isHeader lets each column vote: text over numbers or dates is a name, and a number over numbers is not,
// unless it is a year over other numbers. A row of nothing but text is a header.
func (s *sample) isHeader(row int) bool {
	var votes, values, years int
	for i, field := range s.rows[row] {
		var top guess.Column
		rest, areYears := s.below(row, i)
		top.Observe(field)
		switch isRestTyped := !rest.IsEmpty() && !rest.IsText(); {
		case !isFilled(field):
		case isYear(field) && !areYears:
			years++
		case !top.IsText() && (!isRestTyped || top.Resembles(rest)):
			values++
		case isRestTyped:
			votes++
		}
	}
	return votes > values || values == 0 && years != 1
}

// isOverValues reports whether a row has text in a column whose later rows have only numbers or the like.
func (s *sample) isOverValues(row int) bool {
	for i, field := range s.rows[row] {
		if rest, _ := s.below(row, i); isFilled(field) && !rest.IsEmpty() && !rest.IsText() {
			return true
		}
	}
	return false
}

func (s *sample) below(row, column int) (rest guess.Column, areYears bool) {
	areYears = true
	for _, fields := range s.rows[row+1:] {
		if column < len(fields) && isFilled(fields[column]) {
			rest.Observe(fields[column])
			areYears = areYears && isYear(fields[column])
		}
	}
	return rest, areYears
}

// takeTable settles on a row of a sample as the table's first.
func (l *layout) takeTable(s *sample, first int) {
	for _, title := range s.grid.Records[:first] {
		l.titles = append(l.titles, strings.Trim(string(s.grid.Text[title.Offset:title.End()]), s.rules.Separator+`" `))
	}
	l.width = len(s.rows[first])
	if l.syntax.isGiven("header") && !l.syntax.header || !l.syntax.isGiven("header") && !s.isHeader(first) {
		l.start += int(s.grid.Records[first].Offset)
		return
	}
	l.takeHeader(s.grid, first)
	l.hasSubheader = first+3 < len(s.rows) && count(s.rows[first+1], isTyped) == 0 && s.isOverValues(first+1)
	// Some programs end only the header with a separator, or only the other rows.
	if first+1 < len(s.rows) && len(s.rows[first+1]) == l.width-1 && !isFilled(l.header[l.width-1]) {
		l.header, l.width = l.header[:l.width-1], l.width-1
	} else if s.width == l.width+1 && s.endsEmpty(first+1) {
		l.width = s.width
	}
}
