package table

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
