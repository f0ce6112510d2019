package hivestore

import "strconv"

const viewKind = "VIRTUAL_VIEW"

// Table is a table or a view as the metastore has it. The field numbers below are those of hive_metastore.thrift.
type Table struct {
	Database, Name string
	kind           string
	storage        storage
	keys           []column
	properties     map[string]string
	viewText       string
}

type column struct{ name, typeName, comment string }

// storage is Hive's StorageDescriptor.
type storage struct {
	columns                      []column
	location, inputFormat, serde string
	serdeProperties              map[string]string
	buckets                      int
	bucketBy, sortBy             []string
}

type partition struct {
	values  []string
	storage storage
}

// IsView reports whether it is a view.
func (t *Table) IsView() bool { return t.kind == viewKind }

func tableOf(r record) *Table {
	return &Table{Name: field[string](r, 1), Database: field[string](r, 2), storage: storageOf(field[record](r, 7)), keys: columnsOf(r[8]),
		properties: field[map[string]string](r, 9), viewText: field[string](r, 11), kind: field[string](r, 12)}
}

func storageOf(r record) storage {
	serde := field[record](r, 7)
	s := storage{columns: columnsOf(r[1]), location: field[string](r, 2), inputFormat: field[string](r, 3), buckets: int(field[int64](r, 6)),
		serde: field[string](serde, 2), serdeProperties: field[map[string]string](serde, 3), bucketBy: listOf[string](r[8])}
	for _, order := range listOf[record](r[9]) {
		s.sortBy = append(s.sortBy, field[string](order, 1))
	}
	return s
}

func columnsOf(list any) (columns []column) {
	for _, r := range listOf[record](list) {
		columns = append(columns, column{field[string](r, 1), field[string](r, 2), field[string](r, 3)})
	}
	return columns
}

func partitionsOf(list any) (partitions []partition) {
	for _, r := range listOf[record](list) {
		partitions = append(partitions, partition{listOf[string](r[1]), storageOf(field[record](r, 6))})
	}
	return partitions
}

// numbered returns the properties prefix.0, prefix.1 and so on, in which Spark keeps a list.
func (t *Table) numbered(prefix string) (values []string) {
	for {
		value, found := t.properties[prefix+"."+strconv.Itoa(len(values))]
		if !found {
			return values
		}
		values = append(values, value)
	}
}
