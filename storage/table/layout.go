package table

import "path"

// Partition sums up the files that have one path of keys, which is empty in a table without partitions.
type Partition struct {
	Path               string
	Files, Rows, Bytes int64
	Listed             []FileSummary
}

// FileSummary describes a data file. Rows are counted only in a managed table.
type FileSummary struct {
	Name        string
	Rows, Bytes int64
}

// Layout describes the table's partitions, and lists up to some number of each one's files.
func (t *Table) Layout(listed int) []Partition {
	partitions := make([]Partition, len(t.Partitions))
	for i, file := range t.Files {
		p := &partitions[t.PartitionOf[i]]
		p.Path, p.Files, p.Rows, p.Bytes = file.Partition, p.Files+1, p.Rows+file.Rows, p.Bytes+file.Size
		if len(p.Listed) < listed {
			p.Listed = append(p.Listed, FileSummary{path.Base(file.Path()), file.Rows, file.Size})
		}
	}
	return partitions
}
