package storage

import (
	"fmt"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/hivestore"
)

// attachHive makes no call, so a metastore that is down stops only the statements that need it.
func (s *Store) attachHive(urls string) error {
	if urls == "" {
		return nil
	}
	client, err := hivestore.NewClient(urls)
	if err != nil {
		return fmt.Errorf("--hive-metastore: %w", err)
	}
	s.hive, err = hivestore.NewCatalog(client, s.Tables)
	return err
}

// Hive returns the catalog of the Hive metastore that the server was given.
func (s *Store) Hive() (*hivestore.Catalog, error) {
	if s.hive == nil {
		return nil, sqlerr.New(sqlerr.UndefinedObject, "the server has no Hive metastore").WithHint("Give it --hive-metastore thrift://HOST:PORT.")
	}
	return s.hive, nil
}
