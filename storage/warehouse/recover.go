package warehouse

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/vfs"
	"github.com/emberhouse/emberhouse/storage/metastore"
)

func (w *Warehouse) recover(ctx context.Context, dataFolder string) error {
	state, err := w.metastore.Load(ctx)
	if err != nil {
		return err
	}
	if err := w.claim(ctx, state, dataFolder); err != nil {
		return err
	}
	w.nextID.Store(uint32(state.NextID))
	w.drawn, w.lastArrival, w.latest = state.Drawn, state.LastArrival, w.firstSnapshot(state)
	for _, folder := range state.StagingFolders {
		w.externalStaging[folder] = true
	}
	w.journal = journal{system: w.system, root: w.root}
	w.journal.restore(state.Moves)
	w.loose = w.newLooseFiles(ctx, state.Loose)
	w.removeSharedFolders(ctx)
	if err := w.tidy(ctx); err != nil {
		return err
	}
	w.restoreSpared(state)
	if err := w.settleAll(ctx); err != nil {
		return err
	}
	if len(state.Loose) > 0 && !w.isBackingUp() {
		w.loose.sweep(w.loose.takeLeftovers(), sweepPatience)
	}
	return nil
}

// claim marks the folder as this metastore's, and refuses one that is not.
func (w *Warehouse) claim(ctx context.Context, state *metastore.State, dataFolder string) error {
	system, mark := w.mounts.For(ctx), stagingPrefix+state.WarehouseID
	if w.staging = filepath.Join(w.root, mark); w.IsRemote() {
		if err := w.stageIn(filepath.Join(dataFolder, mark)); err != nil {
			return err
		}
	}
	if _, err := system.Stat(vfs.Join(w.root, mark)); !isMissing(err) {
		return err
	}
	if len(state.Files) > 0 {
		return sqlerr.New(sqlerr.ObjectNotInPrerequisiteState, "%s is not the warehouse that holds this metastore's tables", w.root).
			WithHint("Give --warehouse the folder that has %s in it.", mark)
	}
	present, err := system.List(w.root)
	if err != nil && !isMissing(err) {
		return err
	}
	if slices.ContainsFunc(present, func(info vfs.Info) bool { return strings.HasPrefix(info.Name, stagingPrefix) }) {
		return sqlerr.New(sqlerr.ObjectInUse, "the warehouse %s belongs to another metastore", w.root).
			WithHint("Restore its metastore, or use another --warehouse and read these folders as external tables.")
	}
	if w.IsRemote() {
		return markRemote(system, vfs.Join(w.root, mark))
	}
	if err := w.system.MakeFolder(w.staging); err != nil {
		return err
	}
	return errors.Join(w.system.Sync(w.root), w.system.Sync(filepath.Dir(w.root)))
}

// tidy makes every promised move, after which the staging folders hold nothing of value.
// No transaction may be open.
func (w *Warehouse) tidy(ctx context.Context) error {
	_ = w.journal.run() // What fails is tried again below.
	if err := w.rescue(); err != nil {
		return err
	}
	if err := w.journal.run(); w.journal.touches(w.root) {
		return err
	} else if err != nil {
		slog.Warn("an external table cannot be read until its committed files can be moved into place", "error", err)
	}
	if err := w.journal.checkpoint(ctx, w.metastore); err != nil {
		return err
	}
	var removed []string
	for folder := range w.externalStaging {
		if w.journal.touches(folder) {
			continue
		}
		// One that cannot be removed now, as on a disk that is not mounted, is tried again next time.
		if err := errors.Join(w.empty(folder), w.system.Remove(folder)); err == nil || isMissing(err) {
			removed = append(removed, folder)
		}
	}
	if err := w.empty(w.staging); err != nil || removed == nil {
		return err
	}
	return w.metastore.Apply(ctx, &metastore.Change{RemoveStagingFolders: removed})
}

func (w *Warehouse) empty(folder string) error {
	leftovers, err := w.system.List(folder)
	keepsRetired := w.isBackingUp()
	for _, leftover := range leftovers {
		if strings.HasSuffix(leftover.Name, stagedSuffix) || strings.HasSuffix(leftover.Name, retiredSuffix) && !keepsRetired {
			err = errors.Join(err, w.system.Remove(filepath.Join(folder, leftover.Name)))
		}
	}
	return err
}

// rescue brings home the listed files that are still in the staging folder. Only a metastore that
// was damaged, or put back from an older copy, can have any.
func (w *Warehouse) rescue() error {
	leftovers, err := w.system.List(w.staging)
	if err != nil || len(leftovers) == 0 {
		return err
	}
	found := map[string]string{}
	for _, leftover := range leftovers {
		found[strings.TrimSuffix(leftover.Name, filepath.Ext(leftover.Name))] = filepath.Join(w.staging, leftover.Name)
	}
	for _, entry := range w.current().entries {
		for _, file := range entry.Files {
			if path := found[file.Name]; path != "" && !entry.Temporary {
				w.journal.add([]move{{metastore.Move{From: path, To: w.home(entry, file.File)}, file.place}})
			}
		}
	}
	return nil
}
