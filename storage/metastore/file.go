package metastore

import (
	"encoding/json"

	"github.com/emberhouse/emberhouse/storage/checksum"
)

// File is one data file of a managed table.
type File struct {
	// Name is unique in the whole warehouse.
	Name string
	// Partition is the path that package hive gives its partition values, or empty.
	Partition  string
	Size, Rows int64
	// Arrival numbers the commit that brought its rows or, if it was merged from others, the last of those.
	Arrival int64
	// Statistics stays encoded until a query needs it, which keeps start-up quick.
	Statistics Statistics
	// Checksums are nil for a file that Spark wrote, or a version before format 3.
	Checksums checksum.Sums
	// Modified is its mtime when it was written to a local disk, or zero. That tells a file that was replaced from one that decayed.
	Modified int64
	// Spare, unless it is nil, is the bytes of a file that may not have reached the disk.
	Spare []byte
}

// FileKey names a file of a table.
type FileKey struct {
	Table ID
	Name  string
}

// Partition is a partition that exists whether or not it has files.
type Partition struct {
	Path string
	// Location is set if an external table keeps the partition outside its own folder.
	Location string
}

// PathsOf returns the paths of some partitions.
func PathsOf(partitions []Partition) []string {
	paths := make([]string, len(partitions))
	for i, partition := range partitions {
		paths[i] = partition.Path
	}
	return paths
}

// Move is a step that a commit promises to take in the file system.
type Move struct {
	From, To string
	// Modified is the mtime of a file that is not of our naming. Another file that has taken
	// its name since must stay where it is.
	Modified int64
}

// Statistics is the stored form of a file's [ColumnStatistics], which also says which columns it has.
type Statistics []byte

// ColumnStatistics describes one column of one file.
type ColumnStatistics struct {
	Column ColumnID `json:"column"`
	Nulls  int64    `json:"nulls,omitempty"`
	HasNaN bool     `json:"nan,omitempty"`
	// Min and Max enclose every value but NULL and NaN. Either is nil if it is not known. Integers,
	// unscaled decimals, dates and times are 16 bytes of two's complement and floats 8 bytes of
	// IEEE 754, both little-endian; strings are their bytes.
	Min []byte `json:"min"`
	Max []byte `json:"max"`
	// Sketch estimates the number of distinct values.
	Sketch []byte `json:"sketch,omitempty"`
}

// EncodeStatistics returns the stored form of a file's statistics.
func EncodeStatistics(columns []ColumnStatistics) (Statistics, error) { return json.Marshal(columns) }

// Decode returns nothing for statistics that are missing or damaged, since no answer depends on them.
func (s Statistics) Decode() []ColumnStatistics {
	var columns []ColumnStatistics
	if json.Unmarshal(s, &columns) != nil {
		return nil
	}
	return columns
}
