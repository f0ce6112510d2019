// Package filename says what the end of a file's name tells of its format and its compression.
package filename

import (
	"path/filepath"
	"strings"
)

var (
	formatByExtension = map[string]string{".parquet": "parquet", ".orc": "orc", ".avro": "avro",
		".json": "json", ".jsonl": "json", ".ndjson": "json", ".csv": "csv"}
	codecByExtension = map[string]string{".gz": "gzip", ".zst": "zstd"}
)

// An Ending is the extensions of a file's name, in lower case, as in .csv.gz.
type Ending struct {
	// Compressed is empty unless it is a codec's.
	Plain, Compressed string
}

// EndingOf takes a name or a path apart.
func EndingOf(name string) Ending {
	name = strings.ToLower(name)
	last := filepath.Ext(name)
	if codecByExtension[last] == "" {
		return Ending{Plain: last}
	}
	return Ending{filepath.Ext(strings.TrimSuffix(name, last)), last}
}

// Format is empty if the ending names none.
func (e Ending) Format() string { return formatByExtension[e.Plain] }

// Codec is empty if the ending names none.
func (e Ending) Codec() string { return codecByExtension[e.Compressed] }
