package metastore

import (
	"context"
	"encoding/json"
)

// State is everything that a metastore holds.
type State struct {
	// WarehouseID marks the one warehouse folder that this metastore manages.
	WarehouseID string
	NextID      ID
	LastArrival int64
	Objects     []*Object
	// Files are in the order in which they were added.
	Files      map[ID][]File
	Partitions map[ID][]Partition
	Deleted    map[ID][]DeletedPage
	Progress   map[ID]*Progress
	// Drawn counts the values that each sequence has given out.
	Drawn map[ID]int64
	// Moves may or may not have been made. They are in the order in which to make them.
	Moves []Move
	// StagingFolders were made inside external tables' folders.
	StagingFolders []string
	Loose          []LooseFile
}

// Load reads the whole metastore.
func (m *Metastore) Load(ctx context.Context) (*State, error) {
	state := &State{Files: map[ID][]File{}, Partitions: map[ID][]Partition{}, Drawn: map[ID]int64{},
		Deleted: map[ID][]DeletedPage{}, Progress: map[ID]*Progress{}}
	return state, m.transact(ctx, func(s *statements) {
		s.query("SELECT id, next_object_id FROM warehouse", []any{&state.WarehouseID, &state.NextID}, func() {})
		state.loadObjects(s)
		version := s.version() // A backup leaves an older metastore in its format.
		state.loadContents(s, version)
		state.loadJournal(s)
		if version >= 2 {
			state.loadStreams(s)
			state.loadLoose(s)
		}
	})
}

func (state *State) loadObjects(s *statements) {
	var row Object
	var definition []byte
	s.query("SELECT id, kind, schema_id, name, definition FROM objects",
		[]any{&row.ID, &row.Kind, &row.Schema, &row.Name, &definition}, func() {
			object := row
			s.err = json.Unmarshal(definition, &object)
			state.Objects = append(state.Objects, &object)
		})
}

func (state *State) loadContents(s *statements, version int) {
	var id ID
	var file File
	columns, targets := "table_id, name, partition, size, row_count, statistics", []any{&id, &file.Name, &file.Partition, &file.Size, &file.Rows, (*[]byte)(&file.Statistics)}
	if version >= 2 {
		columns, targets = columns+", arrival", append(targets, &file.Arrival)
	}
	if version >= 3 {
		columns, targets = columns+", checksums, modified", append(targets, (*[]byte)(&file.Checksums), &file.Modified)
	}
	if version >= 4 {
		columns, targets = columns+", spare", append(targets, &file.Spare)
	}
	s.query("SELECT "+columns+" FROM files ORDER BY position", targets, func() { state.Files[id] = append(state.Files[id], file) })
	var partition Partition
	s.query("SELECT table_id, path, location FROM partitions", []any{&id, &partition.Path, &partition.Location},
		func() { state.Partitions[id] = append(state.Partitions[id], partition) })
	var drawn int64
	s.query("SELECT id, drawn FROM sequences", []any{&id, &drawn}, func() { state.Drawn[id] = drawn })
}

func (state *State) loadJournal(s *statements) {
	var move Move
	s.query("SELECT source, target, modified FROM moves ORDER BY position", []any{&move.From, &move.To, &move.Modified},
		func() { state.Moves = append(state.Moves, move) })
	var folder string
	s.query("SELECT path FROM staging_folders", []any{&folder},
		func() { state.StagingFolders = append(state.StagingFolders, folder) })
}

// Change is what one commit does to the metastore.
type Change struct {
	// Put creates or redefines objects. Drop removes them, with their files and partitions.
	Put    []*Object
	Drop   []ID
	Tables []TableChange
	NextID ID
	Drawn  map[ID]int64
	// LastArrival is zero unless files arrive.
	LastArrival int64

	// ForgetMoves empties the journal before Moves are added to it.
	ForgetMoves bool
	Moves       []Move
	// Settled are files whose spares are to go.
	Settled []FileKey

	AddStagingFolders, RemoveStagingFolders []string
	AddLoose, RemoveLoose                   []LooseFile
}

// TableChange is what a commit does to one table's contents. Removals come first.
type TableChange struct {
	Table                           ID
	RemoveFiles, AddFiles           []File
	RemovePartitions, AddPartitions []Partition

	// The rest is for the tables of streams. A nil Progress stays as it was.
	Deleted   []DeletedPage
	ReadFiles []ReadFile
	Progress  *Progress
}

// Apply makes a change, wholly or not at all. It is durable when Apply returns.
func (m *Metastore) Apply(ctx context.Context, change *Change) error {
	return m.transact(ctx, func(s *statements) {
		change.applyObjects(s)
		for _, table := range change.Tables {
			table.apply(s)
			table.applyStream(s)
		}
		change.applyJournal(s)
		change.applyLoose(s)
	})
}

func (c *Change) applyObjects(s *statements) {
	s.exec("UPDATE warehouse SET next_object_id = max(next_object_id, ?), last_arrival = max(last_arrival, ?)", c.NextID, c.LastArrival)
	for _, id := range c.Drop {
		s.exec("DELETE FROM objects WHERE id = ?", id)
	}
	for _, object := range c.Put {
		definition, err := json.Marshal(object)
		if err != nil {
			s.err = err
		}
		s.exec(`INSERT INTO objects VALUES (?1, ?2, ?3, ?4, ?5)
			ON CONFLICT DO UPDATE SET kind = ?2, schema_id = ?3, name = ?4, definition = ?5`,
			object.ID, object.Kind, object.Schema, object.Name, string(definition))
	}
	for id, drawn := range c.Drawn {
		s.exec("REPLACE INTO sequences VALUES (?, ?)", id, drawn)
	}
}

func (c TableChange) apply(s *statements) {
	for _, file := range c.RemoveFiles {
		s.exec("DELETE FROM files WHERE table_id = ? AND name = ?", c.Table, file.Name)
	}
	for _, file := range c.AddFiles {
		s.exec("INSERT INTO files (table_id, name, partition, size, row_count, arrival, statistics, checksums, modified, spare) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
			c.Table, file.Name, file.Partition, file.Size, file.Rows, file.Arrival, []byte(file.Statistics), []byte(file.Checksums), file.Modified, file.Spare)
	}
	for _, partition := range c.RemovePartitions {
		s.exec("DELETE FROM partitions WHERE table_id = ? AND path = ?", c.Table, partition.Path)
	}
	for _, partition := range c.AddPartitions {
		s.exec("INSERT INTO partitions VALUES (?, ?, ?)", c.Table, partition.Path, partition.Location)
	}
}

func (c *Change) applyJournal(s *statements) {
	if c.ForgetMoves {
		s.exec("DELETE FROM moves")
	}
	for _, move := range c.Moves {
		s.exec("INSERT INTO moves (source, target, modified) VALUES (?, ?, ?)", move.From, move.To, move.Modified)
	}
	for _, file := range c.Settled {
		s.exec("UPDATE files SET spare = NULL WHERE table_id = ? AND name = ?", file.Table, file.Name)
	}
	for _, folder := range c.AddStagingFolders {
		s.exec("REPLACE INTO staging_folders VALUES (?)", folder)
	}
	for _, folder := range c.RemoveStagingFolders {
		s.exec("DELETE FROM staging_folders WHERE path = ?", folder)
	}
}
