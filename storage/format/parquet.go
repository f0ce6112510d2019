package format

import (
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vector"
	"github.com/emberhouse/emberhouse/storage/cache"
	"github.com/emberhouse/emberhouse/storage/datafile"
	"github.com/emberhouse/emberhouse/storage/parquet"
	"github.com/emberhouse/emberhouse/storage/parquet/write"
	"github.com/emberhouse/emberhouse/storage/summary"
)

// usualFalsePositives is the share of absent values that a Bloom filter lets through, as in Spark.
const usualFalsePositives = 0.01

type parquetFormat struct {
	cache       *cache.Cache
	compression string
	// hasFilter and falsePositives are by a column's lower-case path, or by "" for all other columns.
	hasFilter      map[string]bool
	falsePositives map[string]float64
}

func newParquet(options map[string]string, columnCache *cache.Cache) (Format, error) {
	f := parquetFormat{cache: columnCache, compression: cmp.Or(options["compression"], options["parquet.compression"]),
		hasFilter: map[string]bool{}, falsePositives: map[string]float64{}}
	for key, value := range options {
		var err error
		isValid := true
		switch name, column, _ := strings.Cut(key, "#"); name {
		case "compression", "parquet.compression":
		case "parquet.bloom.filter.enabled":
			f.hasFilter[column], err = strconv.ParseBool(strings.ToLower(value))
		case "parquet.bloom.filter.fpp":
			f.falsePositives[column], err = strconv.ParseFloat(value, 64)
			isValid = f.falsePositives[column] > 0 && f.falsePositives[column] < 1
		case "parquet.bloom.filter.expected.ndv", "parquet.bloom.filter.max.bytes", "parquet.bloom.filter.adaptive.enabled", "parquet.block.size",
			"parquet.page.size", "parquet.page.row.count.limit", "parquet.dictionary.page.size", "parquet.enable.dictionary",
			"parquet.page.write-checksum.enabled": // They tune a file, and change no answer.
		case "datetimerebasemode", "int96rebasemode":
			if !strings.EqualFold(value, "CORRECTED") {
				return nil, sqlerr.Unsupported("the rebase mode %s", value).WithHint("A file that Spark wrote says itself which calendar it has.")
			}
		default:
			return nil, sqlerr.Unsupported("the Parquet option %q", key)
		}
		if err != nil || !isValid {
			return nil, badOption(key, value)
		}
	}
	return f, tryEncoder(f)
}

// bloomFilter is for [write.Options].
func (f parquetFormat) bloomFilter(path []string) (falsePositives float64) {
	column := strings.ToLower(strings.Join(path, "."))
	if isWanted, isNamed := f.hasFilter[column]; isWanted || !isNamed && f.hasFilter[""] {
		return cmp.Or(f.falsePositives[column], f.falsePositives[""], usualFalsePositives)
	}
	return 0
}

func (parquetFormat) Extension() string { return ".parquet" }

func (f parquetFormat) Open(source Source) (File, error) {
	file, err := parquet.Open(source, f.cache)
	return parquetFile{file}, err
}

func (parquetFormat) NewReader(request catalog.ScanRequest) Reader {
	return parquetReader{parquet.NewReader(readOptions(request))}
}

func (f parquetFormat) NewEncoder(output io.Writer, columns []Column, resources Resources) (Encoder, error) {
	return write.New(output, columns, f.writeOptions(resources))
}

func (parquetFormat) IsRevisable(file File, columns []Column) bool {
	return write.IsRevisable(file.(parquetFile).File, columns)
}

func (f parquetFormat) NewRevision(output io.Writer, r Revision, resources Resources) (Encoder, error) {
	return write.NewRevision(output, r.Original.(parquetFile).File, r.Parts, r.Columns, r.Changed, f.writeOptions(resources))
}

func (f parquetFormat) writeOptions(resources Resources) write.Options {
	return write.Options{Compression: f.compression, BloomFilter: f.bloomFilter, Memory: resources.Memory, Threads: resources.Threads}
}

type parquetFile struct{ *parquet.File }

func (f parquetFile) Parts() []Part { return countedParts(f.PartSizes()) }

func (f parquetFile) Project(columns []Column) (Projection, error) {
	projection, err := f.File.Project(columns)
	return &parquetProjection{projection, f.File.Parts}, err
}

type parquetProjection struct {
	*parquet.Projection
	parts []datafile.Part
}

func (p *parquetProjection) Summary(a *vector.Arena, column, part int) summary.Column {
	statistics, group := p.Statistics(column), p.parts[part].Group
	described := summary.Column{Rows: statistics.Rows[group], Nulls: statistics.Nulls[group]}
	if !statistics.Min.IsNull(group) {
		described.Min, described.Max = statistics.Min.Slice(a, group, 1), statistics.Max.Slice(a, group, 1)
	}
	return described
}

type parquetReader struct{ *parquet.Reader }

func (r parquetReader) Open(projection Projection, part int) {
	r.Reader.Open(projection.(*parquetProjection).Projection, part)
}
