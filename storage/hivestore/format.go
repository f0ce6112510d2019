package hivestore

import (
	"cmp"
	"strings"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

const (
	sparkProvider = "spark.sql.sources.provider"
	sparkSchema   = "spark.sql.sources.schema"

	copyRemedy = "Copy it into a plain Parquet table with an engine that can read it."
)

// layout is how some files are to be read.
type layout struct {
	format  string
	options map[string]string
}

// provider returns the data source that Spark reads a table with, or "" for a table of Hive's own.
func (t *Table) provider() string {
	if name := strings.ToLower(t.properties[sparkProvider]); name != "hive" {
		return name
	}
	return ""
}

// refuseSpecial refuses the tables whose folders, read as plain files, would give other rows than they have.
func (t *Table) refuseSpecial() error {
	handler := t.properties["storage_handler"]
	marks := strings.ToLower(strings.Join([]string{t.provider(), t.properties["table_type"], handler, t.storage.inputFormat}, " "))
	var kind string
	switch {
	case strings.EqualFold(t.properties["transactional"], "true"):
		kind = "a transactional Hive table"
	case strings.Contains(marks, "delta"):
		kind = "a Delta Lake table"
	case strings.Contains(marks, "iceberg"):
		kind = "an Iceberg table"
	case strings.Contains(marks, "hudi") || strings.Contains(marks, "hoodie"):
		kind = "a Hudi table"
	case handler != "":
		kind = "the storage handler " + handler
	default:
		return nil
	}
	return sqlerr.Unsupported("%s", kind).WithHint(copyRemedy)
}

// sparkLayout is that of a table made with USING. Its SerDe only holds the options.
func (t *Table) sparkLayout() (layout, error) {
	name := t.provider()
	for _, prefix := range []string{"org.apache.spark.sql.", "com.databricks.spark."} {
		name = strings.TrimPrefix(name, prefix)
	}
	switch name {
	case "parquet", "orc", "avro", "csv", "json", "text":
		return layout{name, optionsOf(t.storage.serdeProperties, "path", "serialization.format")}, nil
	case "jdbc":
		return layout{}, sqlerr.Unsupported("a jdbc table").WithHint("Its password is not copied. Make it here with CREATE TABLE ... USING jdbc.")
	}
	return layout{}, sqlerr.Unsupported("the data source %s", name).WithHint(copyRemedy)
}

// hiveFormats are by SerDe and input format. Whole names are matched, since a class that extends one reads otherwise.
var hiveFormats = [][3]string{
	{hiveIO + "parquet.serde.ParquetHiveSerDe", hiveIO + "parquet.MapredParquetInputFormat", "parquet"},
	{hiveIO + "orc.OrcSerde", hiveIO + "orc.OrcInputFormat", "orc"},
	{hiveSerDes + "avro.AvroSerDe", hiveIO + "avro.AvroContainerInputFormat", "avro"},
	{hiveSerDes + "lazy.LazySimpleSerDe", "org.apache.hadoop.mapred.SequenceFileInputFormat", "sequencefile"},
	{hiveSerDes + "lazy.LazySimpleSerDe", textInput, "textfile"},
	{hiveSerDes + "OpenCSVSerde", textInput, "opencsv"},
	{hiveSerDes + "RegexSerDe", textInput, "regex"},
	{hiveSerDes + "JsonSerDe", textInput, "json"},
	{"org.apache.hive.hcatalog.data.JsonSerDe", textInput, "json"},
}

const (
	hiveIO     = "org.apache.hadoop.hive.ql.io."
	hiveSerDes = "org.apache.hadoop.hive.serde2."
	textInput  = "org.apache.hadoop.mapred.TextInputFormat"
)

// meaningfulProperties change how Hive reads files, even when they are the table's and not its SerDe's.
var meaningfulProperties = []string{"separatorchar", "quotechar", "escapechar", "timestamp.formats", "textinputformat.record.delimiter", "parquet.column.index.access"}

// hiveLayout is that of a table of Hive's own. It makes options of those properties, so that a format applies or refuses each.
func (t *Table) hiveLayout() (layout, error) {
	files, err := t.storage.layout()
	properties := optionsOf(t.ownProperties())
	for _, key := range meaningfulProperties {
		if value, found := properties[key]; found && value != "false" && err == nil {
			files.options[key] = value
		}
	}
	return files, err
}

// layout goes by the classes and the SerDe's properties alone, which a partition has too.
func (s storage) layout() (layout, error) {
	for _, known := range hiveFormats {
		if known[0] != s.serde || known[1] != s.inputFormat {
			continue
		}
		switch name := known[2]; name {
		case "parquet", "orc", "avro": // Hive records a ROW FORMAT for these too, and ignores it.
			return layout{name, map[string]string{}}, nil
		case "textfile", "sequencefile": // There, serialization.format is the delimiter if field.delim is absent.
			options := optionsOf(s.serdeProperties, "serialization.format")
			if delimiter := cmp.Or(options["field.delim"], s.serdeProperties["serialization.format"], "1"); delimiter != "1" {
				options["field.delim"] = delimiter
			}
			return layout{name, options}, nil
		default:
			return layout{name, optionsOf(s.serdeProperties, "serialization.format")}, nil
		}
	}
	return layout{}, sqlerr.Unsupported("the SerDe %s with the input format %s", s.serde, s.inputFormat).WithHint(copyRemedy)
}

// optionsOf returns properties under keys in lower case, apart from some.
func optionsOf(properties map[string]string, unwanted ...string) map[string]string {
	options := map[string]string{}
	for key, value := range properties {
		options[strings.ToLower(key)] = value
	}
	for _, key := range unwanted {
		delete(options, key)
	}
	return options
}
