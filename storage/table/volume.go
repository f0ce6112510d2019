package table

import "path"

// Volume implements [catalog.Pruned]. A file's parts count as equally large.
func (s *scan) Volume() (kept, skipped int64) {
	var bytes float64
	for _, p := range s.parts {
		if p.file != nil {
			bytes += float64(s.files[p.source].Size) / float64(len(p.file.parts))
		}
	}
	_, total := s.Size()
	kept = min(int64(bytes+0.5), total)
	return kept, total - kept
}

// Partition sums up the files that have one path of keys, which is empty in a table without partitions.
type Partition struct {
	Path  string
	Files []File
	Bytes int64
}

// File describes a data file. Its rows are counted only in a managed table.
type File struct {
	Name        string
	Bytes, Rows int64
}

// Layout lists the table's files by partition.
func (t *Table) Layout() []Partition {
	partitions := make([]Partition, len(t.partitions))
	for i, file := range t.files {
		p := &partitions[t.partitionOf[i]]
		p.Path, p.Bytes, p.Files = file.Partition, p.Bytes+file.Size, append(p.Files, File{path.Base(file.Path()), file.Size, file.Rows})
	}
	return partitions
}
