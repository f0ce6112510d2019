package guess

import (
	"encoding/binary"

	"github.com/emberhouse/emberhouse/sql/datetime"
	"github.com/emberhouse/emberhouse/sql/digits"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// monthLengths goes by any byte, and leaves out leap days.
var monthLengths = func() (lengths [256]uint8) {
	for month := 1; month <= datetime.MonthsPerYear; month++ {
		lengths[month] = uint8(datetime.DaysInMonth(1, month))
	}
	return lengths
}()

// exceeding has a top bit set unless each byte of values is at most what that byte of greatest is above '0'.
func exceeding(values uint64, greatest string) uint64 {
	const lows, tops = 0x7F7F7F7F7F7F7F7F, 0x8080808080808080
	return (values + (lows - (digits.Word(greatest) - digits.Zeros)) | values) & tops
}

// skipPlainMoments takes in cells for as long as they are yyyy-mm-dd[ hh:mm:ss[.ffffff][Z]], as programs write them.
// It works out no value, and so also stops at a leap day.
func (c *Column) skipPlainMoments(text []byte, spans []vector.Span) int {
	const dateLength, secondsLength, reach = len("yyyy-mm-dd"), len("yyyy-mm-dd hh:mm:ss"), 32
	const dateForm, dayForm, clockForm = 0x2D30302D30303030, 0x30302D30302D3030, 0x30303A30303A3030 // 0000-00-, 00-00-00, 00:00:00
	for row, span := range spans {
		at, length := int(uint32(span.Offset)), int(span.Len)
		if length <= 0 {
			continue
		} else if at+reach > len(text) {
			return row
		}
		cell := (*[reach]byte)(text[at : at+reach])
		year, day := binary.LittleEndian.Uint64(cell[:])^dateForm, binary.LittleEndian.Uint64(cell[2:])^dayForm
		if pairs := digits.Pairs(day); exceeding(year, "99990190")|exceeding(day, "99019039") != 0 || uint32(year) == 0 ||
			byte(pairs>>48)-1 >= monthLengths[byte(pairs>>24)] {
			return row
		}
		if length == dateLength {
			continue
		}
		clock := binary.LittleEndian.Uint64(cell[dateLength+1:]) ^ clockForm
		if uint(length-secondsLength) > 8 || cell[dateLength] != ' ' && cell[dateLength] != 'T' || exceeding(clock, "29059059") != 0 || byte(digits.Pairs(clock)) > 23 {
			return row
		}
		found := hasClock
		if cell[length-1] == 'Z' {
			found, length = hasClock|hasZone, length-1
		}
		if fraction := length - secondsLength - 1; fraction >= 0 &&
			(cell[secondsLength] != '.' || fraction == 0 || digits.InWord(binary.LittleEndian.Uint64(cell[secondsLength+1:])) < fraction) {
			return row
		}
		c.traits |= found
	}
	return len(spans)
}
