package format

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/orc"
	"github.com/emberhouse/emberhouse/storage/orc/write"
)

type orcFormat struct {
	cache      *cache.Cache
	options    write.Options
	byPosition bool
}

func newORC(options map[string]string, columnCache *cache.Cache) (Format, error) {
	f := orcFormat{cache: columnCache, options: write.Options{Compression: cmp.Or(options["compression"], options["orc.compress"])}}
	for key, value := range options {
		var err error
		switch key {
		case "compression", "orc.compress":
		case "orc.force.positional.evolution":
			f.byPosition, err = strconv.ParseBool(strings.ToLower(value))
		case "orc.row.index.stride":
			var rows uint64
			rows, err = strconv.ParseUint(value, 10, 20)
			f.options.GroupRows = int(rows)
		case "orc.stripe.size", "orc.compress.size", "orc.create.index", "orc.bloom.filter.columns", "orc.bloom.filter.fpp",
			"orc.dictionary.key.threshold", "orc.column.encoding.direct": // They tune a file, and change no answer.
		default:
			return nil, sqlerr.Unsupported("the ORC option %q", key)
		}
		if err != nil {
			return nil, badOption(key, value)
		}
	}
	return f, tryEncoder(f)
}

func (orcFormat) Extension() string { return ".orc" }

func (f orcFormat) Open(source Source) (File, error) {
	file, err := orc.Open(source, f.cache)
	return orcFile{file, f.byPosition}, err
}

func (orcFormat) NewReader(request catalog.ScanRequest) Reader {
	return orcReader{orc.NewReader(readOptions(request))}
}

func (f orcFormat) NewEncoder(output io.Writer, columns []Column, resources Resources) (Encoder, error) {
	f.options.Memory, f.options.Threads = resources.Memory, resources.Threads
	return write.New(output, columns, f.options)
}

type orcFile struct {
	*orc.File
	byPosition bool
}

func (f orcFile) Parts() []Part { return countedParts(f.PartSizes()) }

func (f orcFile) Project(columns []Column) (Projection, error) {
	return f.File.Project(columns, f.byPosition)
}

type orcReader struct{ *orc.Reader }

func (r orcReader) Open(projection Projection, part int) {
	r.Reader.Open(projection.(*orc.Projection), part)
}
