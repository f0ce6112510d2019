package jsonfile

import (
	"bytes"
	"slices"

	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/textfile"
)

const space = " \t\r\n"

// scanner finds the records of a block.
type scanner struct {
	*layout
	// members has those of the good records, by key.
	members jsontext.Columns
	// text is the block's, followed by any records that had to be repaired.
	text    []byte
	records []vector.Span
	faults  []textfile.Fault
}

func (s *scanner) scan(block textfile.Block) {
	s.text, s.records, s.faults = slices.Clip(block.Text), s.records[:0], nil
	if s.members.Reset(); s.isFree {
		s.scanFree(block)
		return
	}
	ends := s.syntax.Break()
	if ends == "" && bytes.IndexByte(block.Text, '\r') < 0 {
		ends = "\n" // That takes one search for each line.
	}
	for at := 0; at < len(block.Text); {
		length, next := ends.End(block.Text[at:])
		if line := span(at, at+length); !s.takeObject(line, line) {
			s.takeUnusual(line)
		}
		at += next
	}
}

func span(start, end int) vector.Span {
	return vector.Span{Offset: int32(start), Len: int32(end - start)}
}

// takeObject takes a span that holds one object as a record, which the file has at origin.
func (s *scanner) takeObject(text, origin vector.Span) bool {
	end := s.members.Take(s.text, int(text.Offset), int(text.End()), len(s.records))
	if end < 0 {
		return false
	}
	if end < int(text.End()) && len(bytes.Trim(s.text[end:text.End()], space)) > 0 {
		s.members.Undo()
		return false
	}
	s.records = append(s.records, origin)
	return true
}

// takeUnusual takes a blank line, an array of records, or what the options allow beyond JSON.
func (s *scanner) takeUnusual(origin vector.Span) {
	repaired := s.syntax.Repair(vector.AsString(s.text[origin.Offset:origin.End()]))
	if len(bytes.Trim(repaired, space)) == 0 {
		return
	}
	value, err := jsontext.Parse(repaired)
	records := slices.Collect(value.Elements())
	if value.Kind() != jsontext.Array {
		records = append(records, value)
	}
	switch {
	case err != nil:
		s.reject(origin, "the record is not valid JSON")
	case slices.ContainsFunc(records, func(record jsontext.Value) bool { return record.Kind() != jsontext.Object }):
		s.reject(origin, "the record is not a JSON object")
	default:
		for _, record := range records {
			s.text = append(s.text, record...)
			s.takeObject(span(len(s.text)-len(record), len(s.text)), origin)
		}
	}
}

func (s *scanner) reject(origin vector.Span, problem string) {
	s.faults = append(s.faults, textfile.Fault{Row: len(s.records), Problem: problem})
	s.records = append(s.records, origin)
}

// scanFree takes objects wherever they are, and checks the brackets and commas between them.
func (s *scanner) scanFree(block textfile.Block) {
	text := block.Text
	for at, isFirst := 0, block.IsFirst; ; isFirst = false {
		start := bytes.IndexByte(text[at:], '{') + at
		if start < at {
			if block.IsLast || at < len(text) {
				s.checkGap(span(at, len(text)), isFirst, block.IsLast)
			}
			return
		}
		s.checkGap(span(at, start), isFirst, false)
		if at = s.members.Take(text, start, len(text), len(s.records)); at >= 0 {
			s.records = append(s.records, span(start, at))
			continue
		}
		if at = start + objectLength(text[start:]); at == start {
			s.reject(span(start, len(text)), "the record is never closed")
			return
		}
		s.takeUnusual(span(start, at))
	}
}

// checkGap checks the text between two objects, or before the file's first or after its last.
func (s *scanner) checkGap(gap vector.Span, isFirst, isLast bool) {
	text := s.text[gap.Offset:gap.End()]
	if !isFirst && !isLast && string(bytes.Trim(text, space)) == "," {
		return
	}
	marks := bytes.Join(bytes.Fields(s.syntax.Repair(vector.AsString(text))), nil)
	fits := len(marks) == 0 || string(marks) == "," && !isFirst
	if s.isArray {
		// The gap is completed so that it runs from within an array to within an array.
		if isFirst {
			marks = append([]byte("]"), marks...)
		}
		if isLast {
			marks = append(marks, '[')
		}
		fits = len(marks) > 0 && len(bytes.ReplaceAll(marks, []byte("]["), nil)) == 0 || string(marks) == ","
	}
	if fits {
		return
	}
	blank := int32(len(text) - len(bytes.TrimLeft(text, space)))
	if gap = (vector.Span{Offset: gap.Offset + blank, Len: gap.Len - blank}); isLast && gap.Len <= 1 {
		s.reject(gap, "the array is never closed")
	} else {
		s.reject(gap, "the text here is not a JSON object, nor a comma between two")
	}
}
