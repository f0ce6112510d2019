package metastore

// LooseFile is a file on a remote store that no table holds, and that is to be deleted.
type LooseFile struct {
	Path string
	// Version is set for a file that is not of our naming. Another that has taken its name since must stay.
	Version string
	// MissingSince is when it was first looked for in vain, in seconds since 1970, or zero.
	MissingSince int64
}

func (state *State) loadLoose(s *statements) {
	var file LooseFile
	s.query("SELECT path, version, missing_since FROM loose_files", []any{&file.Path, &file.Version, &file.MissingSince},
		func() { state.Loose = append(state.Loose, file) })
}

func (c *Change) applyLoose(s *statements) {
	for _, file := range c.RemoveLoose {
		s.exec("DELETE FROM loose_files WHERE path = ? AND version = ?", file.Path, file.Version)
	}
	for _, file := range c.AddLoose {
		s.exec("REPLACE INTO loose_files VALUES (?, ?, ?)", file.Path, file.Version, file.MissingSince)
	}
}
