package textfile

import (
	"bytes"
	"errors"
	"io"
)

// LineEnd returns the length of the first line of some text, and the start of the next.
func LineEnd(text []byte) (length, next int) {
	// Looking a stretch at a time keeps the search for the end that a file lacks from running far.
	const stretch = 512
	for ; length < len(text); length += stretch {
		window := text[length:min(len(text), length+stretch)]
		feed := bytes.IndexByte(window, '\n')
		if feed >= 0 {
			window = window[:feed]
		}
		if at := bytes.IndexByte(window, '\r'); at >= 0 {
			if length += at; length+1 < len(text) && text[length+1] == '\n' {
				return length, length + 2
			}
			return length, length + 1
		} else if feed >= 0 {
			return length + feed, length + feed + 1
		}
	}
	return len(text), len(text)
}

// WholeLines returns text up to its last line end.
func WholeLines(text []byte) []byte { return text[:bytes.LastIndexAny(text, "\r\n")+1] }

func withoutLastLines(text []byte, lines int) []byte {
	for ; lines > 0 && len(text) > 0; lines-- {
		text = WholeLines(bytes.TrimSuffix(bytes.TrimSuffix(text, []byte("\n")), []byte("\r")))
	}
	return text
}

// Skip returns the length of a file's first lines.
func (h Head) Skip(lines int) (length int, err error) {
	for ; lines > 0 && length < len(h.Text); lines-- {
		_, next := h.Break.End(h.Text[length:])
		length += next
	}
	if lines > 0 && !h.IsAll {
		return 0, errors.New("it has too many lines to skip")
	}
	return length, nil
}

// nextLine returns where the first line starts whose predecessor ends within [from, to), or -1.
func nextLine(file io.ReaderAt, from, to int64) (int64, error) {
	var buffer [1025]byte // The last byte shows whether \n follows \r.
	for ; from < to; from += int64(len(buffer) - 1) {
		n, err := file.ReadAt(buffer[:], from)
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
		if length, next := LineEnd(buffer[:n]); int64(length) < min(int64(n), int64(len(buffer)-1), to-from) {
			return from + int64(next), nil
		}
	}
	return -1, nil
}

// lineAt reads the file again to number the line at an offset in its text.
func (f *File) lineAt(offset int64) (line int, err error) {
	s, err := f.openStream()
	if err != nil {
		return 0, err
	}
	defer s.close()
	before, buffer, ends := io.LimitReader(s, offset), make([]byte, readAhead), f.format.settings.Break()
	var text []byte
	for line = 1; err == nil; {
		var n int
		n, err = before.Read(buffer)
		// What may be the start of a line end is counted along with the next piece.
		text = append(text, buffer[:n]...)
		counted := max(len(ends.Whole(bytes.TrimSuffix(text, []byte("\r")))), len(text)-len(ends)-1)
		line, text = line+ends.count(text[:counted]), append(text[:0], text[counted:]...)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return line + ends.count(text), err
}
