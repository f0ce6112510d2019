package define

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// hiveClasses pairs a word in the name of a SerDe or an input format with the format that it stands for.
var hiveClasses = [][2]string{
	{"parquet", "parquet"}, {".orc", "orc"}, {"avro", "avro"}, {"sequencefile", "sequencefile"},
	{"opencsv", "opencsv"}, {"regexserde", "regex"}, {"jsonserde", "json"}, {"lazysimple", "textfile"}, {".textinputformat", "textfile"},
}

// hiveOptions are Spark's names, under USING hive, for the properties of ROW FORMAT DELIMITED.
var hiveOptions = map[string]string{
	"fielddelim": "field.delim", "escapedelim": "escape.delim", "collectiondelim": "collection.delim",
	"mapkeydelim": "mapkey.delim", "linedelim": "line.delim",
}

// formatOf returns the name of the format that the clauses ask for, or "" if they are silent.
func formatOf(clauses ast.Storage) (string, error) {
	if clauses.Using != "" && clauses.Using != "hive" {
		if clauses.RowFormat != nil || clauses.InputFormat+clauses.StoredAs != "" {
			return "", sqlerr.New(sqlerr.SyntaxError, "USING cannot be combined with STORED AS or ROW FORMAT")
		}
		return clauses.Using, nil
	}
	files, err := fileFormatOf(clauses)
	if err != nil || clauses.RowFormat == nil {
		return files, err
	}
	rows, err := formatOfClass(cmp.Or(clauses.RowFormat.Serde, "LazySimpleSerDe"))
	switch {
	case err != nil || files == "" || files == "textfile" || files == rows:
		return rows, err
	case files == "sequencefile" && rows == "textfile":
		return files, nil
	}
	return "", sqlerr.New(sqlerr.SyntaxError, "that ROW FORMAT cannot be used with %s files", files)
}

func fileFormatOf(clauses ast.Storage) (string, error) {
	if clauses.InputFormat != "" {
		return formatOfClass(clauses.InputFormat)
	}
	name := clauses.StoredAs
	for _, option := range clauses.Options {
		if strings.EqualFold(option.Key, "fileFormat") {
			name = strings.ToLower(option.Value)
		}
	}
	if slices.Contains([]string{"parquetfile", "orcfile", "avrofile", "jsonfile"}, name) {
		return strings.TrimSuffix(name, "file"), nil
	}
	return name, nil
}

func formatOfClass(class string) (string, error) {
	for _, known := range hiveClasses {
		if strings.Contains(strings.ToLower(class), known[0]) {
			return known[1], nil
		}
	}
	return "", sqlerr.Unsupported("the class %s", class).WithHint("docs/formats.md lists the SerDes.")
}

// storageOptions returns the clauses' options and SerDe properties. Hive gives every table a
// serialization.format of 1, which says nothing.
func storageOptions(clauses ast.Storage) []ast.Option {
	options := slices.Clone(clauses.Options)
	for i, option := range options {
		options[i].Key = cmp.Or(hiveOptions[strings.ToLower(option.Key)], option.Key)
	}
	if clauses.RowFormat != nil {
		options = append(options, clauses.RowFormat.Properties...)
	}
	return slices.DeleteFunc(options, func(o ast.Option) bool { return o.Key == "serialization.format" && o.Value == "1" })
}
