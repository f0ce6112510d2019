package serde

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/cast/output"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// None stands for a character that is not in use. No UTF-8 text has it.
const None = 0xFF

// Punctuation is how the fields of CSV are set apart.
type Punctuation struct {
	Separator string
	// Within quotes, Escape comes before a quote or before itself.
	Quote, Escape byte
	// Doubled says that within quotes, two quotes stand for one.
	Doubled bool
	// LineBreak ends a line. If it is empty, any of \n, \r\n and \r does.
	LineBreak string
	// MultiLine lets a record go on past a line's end.
	MultiLine bool
	// These drop white space that is outside quotes.
	TrimLeading, TrimTrailing bool
}

// FieldName is the name of a column that has none.
func FieldName(position int) string { return "_c" + strconv.Itoa(position) }

// Closing returns the position of the quote that ends a field, given the text after the opening one, or -1.
func (p *Punctuation) Closing(body []byte) int {
	for at := 0; ; at++ {
		found := bytes.IndexByte(body[at:], p.Quote)
		if found < 0 {
			return -1
		}
		escapes := 0
		for escapes < found && body[at+found-escapes-1] == p.Escape {
			escapes++
		}
		if at += found; escapes%2 == 1 {
			continue
		}
		if !p.Doubled || at+1 == len(body) || body[at+1] != p.Quote {
			return at
		}
		at++
	}
}

// AppendUnescaped appends the value of what lies between a field's quotes.
func (p *Punctuation) AppendUnescaped(dst, body []byte) []byte {
	for at := 0; at < len(body); at++ {
		if c := body[at]; at+1 < len(body) && (c == p.Quote || c == p.Escape && (body[at+1] == p.Quote || body[at+1] == c)) {
			at++
		}
		dst = append(dst, body[at])
	}
	return dst
}

func (p *Punctuation) breakStart() byte { return cmp.Or(p.LineBreak, "\n")[0] }

func (p *Punctuation) trimmed(field string) string {
	if p.TrimLeading {
		field = strings.TrimLeft(field, " \t\r\n")
	}
	if p.TrimTrailing {
		field = strings.TrimRight(field, " \t\r\n")
	}
	return field
}

// CutField reads a line's first field. One whose quotes are out of place is taken as it stands.
func (p *Punctuation) CutField(line string) (field, rest string, more bool) {
	if p.TrimLeading {
		line = strings.TrimLeft(line, " ")
	}
	if line != "" && line[0] == p.Quote {
		body := vector.AsBytes(line[1:])
		if end := p.Closing(body); end >= 0 {
			body, rest = body[:end], line[end+2:]
		}
		if rest, more = strings.CutPrefix(strings.TrimLeft(rest, " "), p.Separator); more || rest == "" {
			return string(p.AppendUnescaped(nil, body)), rest, more
		}
	}
	field, rest, more = strings.Cut(line, p.Separator)
	return p.trimmed(field), rest, more
}

// CSVWriter writes a struct as a line, without its end.
func (o *Options) CSVWriter(t types.Type) (output.Appender, error) {
	parts := make([]output.Appender, len(t.Fields))
	for i, field := range t.Fields {
		plain, err := o.PlainWriter(field.Type)
		if err != nil {
			return nil, err
		}
		if o.EscapeFormulas && !field.Type.IsNumeric() {
			plain = output.Rewritten(plain, appendDefused)
		}
		parts[i] = o.quoting(plain)
	}
	return func(dst []byte, v *vector.Vector, row int) []byte {
		v, row = v.Locate(row)
		for i, field := range v.Children {
			if i > 0 {
				dst = append(dst, o.Separator...)
			}
			if field.IsNull(row) {
				dst = append(dst, o.NullValue...)
			} else {
				dst = parts[i](dst, field, row)
			}
		}
		return dst
	}, nil
}

// appendDefused puts an apostrophe before text that a spreadsheet would take for a formula.
func appendDefused(dst, text []byte) []byte {
	if start := bytes.TrimLeft(text, " "); len(start) > 0 && strings.IndexByte("=+-@\t\r", start[0]) >= 0 {
		dst = append(dst, '\'')
	}
	return append(dst, text...)
}

// quoting leaves a value as it was written unless it may need quotes, which few do.
func (o *Options) quoting(plain output.Appender) output.Appender {
	var isSpecial [256]bool
	for _, c := range []byte{'\r', '\n', o.Quote, o.Separator[0], o.breakStart()} {
		isSpecial[c] = true
	}
	quoted := output.Rewritten(plain, o.appendField)
	return func(dst []byte, v *vector.Vector, row int) []byte {
		extended := plain(dst, v, row)
		text := extended[len(dst):]
		isPlain := !o.QuoteAll && len(text) > 0 && text[0] > '#' && text[len(text)-1] > ' '
		for i := 0; isPlain && i < len(text); i++ {
			isPlain = !isSpecial[text[i]]
		}
		if isPlain {
			return extended
		}
		return quoted(extended[:len(dst)], v, row)
	}
}

func (o *Options) appendField(dst, text []byte) []byte {
	field := o.trimmed(vector.AsString(text))
	if field == "" && o.emptyValue != "" {
		return append(dst, o.emptyValue...)
	}
	needsQuotes := o.QuoteAll || field == "" || bytes.ContainsAny(text, "\r\n") || strings.Contains(field, o.Separator) ||
		strings.IndexByte(field, o.Quote) >= 0 || strings.IndexByte(field, o.breakStart()) >= 0 || field[0] == ' ' || field[len(field)-1] == ' '
	if !needsQuotes || o.Quote == None {
		return append(dst, field...)
	}
	dst = append(dst, o.Quote)
	for _, c := range vector.AsBytes(field) {
		if c == o.Quote && o.Doubled {
			dst = append(dst, c)
		} else if (c == o.Quote || c == o.Escape) && o.Escape != None {
			dst = append(dst, o.Escape)
		}
		dst = append(dst, c)
	}
	return append(dst, o.Quote)
}
