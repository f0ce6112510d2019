package textfile

import (
	"fmt"
	"slices"
	"time"

	"github.com/emberhouse/emberhouse/sql/serde"
	"github.com/emberhouse/emberhouse/sql/types"
	"github.com/emberhouse/emberhouse/sql/vector"
)

// decoder turns one file's blocks into columns, and applies the mode to the records that do not fit.
type decoder struct {
	*Format
	file     *File
	zone     *time.Location
	splitter Splitter
	// readers are made when they are first needed.
	readers []serde.ColumnReader

	block   Block
	records []vector.Span
	// isBad marks records only if they are dropped or have a column. Then every column has been read, into values.
	isBad  []bool
	values []*vector.Vector
	kept   vector.Selection
	// These are set only if a notice is to be given: of the block's rows, and of the column that was last parsed.
	hasFaults, lostValues bool
}

func newDecoder(file *File, zone *time.Location) (*decoder, error) {
	f, fields := file.format, file.format.schema.Fields
	d := &decoder{Format: f, file: file, zone: zone, readers: make([]serde.ColumnReader, len(fields))}
	if f.corrupt >= 0 {
		fields = slices.Delete(slices.Clone(fields), f.corrupt, f.corrupt+1)
	}
	var err error
	d.splitter, err = file.layout.NewSplitter(fields)
	return d, err
}

// split moves to a block, and returns its number of rows.
func (d *decoder) split(a *vector.Arena, block Block) (rows int, err error) {
	if d.block, err = d.file.prepare(block); err != nil {
		return 0, err
	}
	var faults []Fault
	d.records, faults = d.splitter.Split(a, d.block)
	d.values, d.kept, d.hasFaults = nil, vector.Selection{}, d.settings.remarksOnMisfits && len(faults) > 0
	switch mode := d.mode(); {
	case mode == serde.FailFast && len(faults) > 0:
		return 0, d.file.FaultError(d.block, d.records[faults[0].Row], faults[0].Problem)
	case len(d.records) > 0 && (mode == serde.DropMalformed || d.corrupt >= 0):
		err = d.judgeRecords(a, faults)
	}
	return d.kept.Len(len(d.records)), err
}

// judgeRecords reads every column, so that which records are bad does not depend on the query.
func (d *decoder) judgeRecords(a *vector.Arena, faults []Fault) (err error) {
	d.isBad, d.values = vector.Zeroed[bool](a, len(d.records)), make([]*vector.Vector, len(d.readers))
	for _, fault := range faults {
		d.isBad[fault.Row] = true
	}
	for column := range d.values {
		var unfit []int32
		if column == d.corrupt {
			continue
		}
		if d.values[column], unfit, err = d.parse(a, column); err != nil {
			return err
		}
		for _, row := range unfit {
			d.isBad[row] = true
		}
	}
	if d.corrupt >= 0 {
		d.values[d.corrupt] = d.badRecords(a)
	}
	if d.mode() == serde.DropMalformed {
		d.kept = vector.SelectOthers(a, d.isBad)
	}
	return nil
}

func (d *decoder) badRecords(a *vector.Arena) *vector.Vector {
	out := vector.NewBuilder(a, d.schema.Fields[d.corrupt].Type, len(d.records))
	for row, record := range d.records {
		if d.isBad[row] {
			out.AppendBytes(d.block.Text[record.Offset:record.End()])
		} else {
			out.AppendNull()
		}
	}
	return out.Vector()
}

// column returns all rows of a column in the current block.
func (d *decoder) column(a *vector.Arena, column int) (*vector.Vector, error) {
	if d.values != nil {
		return d.kept.Apply(a, d.values[column]), nil
	}
	v, _, err := d.parse(a, column)
	return v, err
}

func (d *decoder) parse(a *vector.Arena, column int) (v *vector.Vector, unfit []int32, err error) {
	if d.readers[column] == nil {
		if d.readers[column], err = d.columnReader(column, d.zone); err != nil {
			return nil, nil, err
		}
	}
	field, place := d.schema.Fields[column], column
	if d.corrupt >= 0 && column > d.corrupt {
		place--
	}
	cells := d.splitter.Cells(a, place)
	if v, unfit = d.readers[column](a, cells); len(unfit) > 0 && d.mode() == serde.FailFast {
		problem := fmt.Sprintf("column %q is of type %s, which %.100q is not", field.Name, field.Type.NameIn(types.Spark), cells.At(int(unfit[0])))
		return nil, nil, d.file.FaultError(d.block, d.records[unfit[0]], problem)
	}
	d.lostValues = d.settings.remarksOnMisfits && losesValues(cells, v)
	return v, unfit, nil
}
