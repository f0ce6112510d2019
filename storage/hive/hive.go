// Package hive spells the names of a Hive warehouse's folders.
//
// A partition is named by a path such as "year=2024/city=Oslo", in which every character that a
// file system or another engine would misread is written as %XX.
package hive

import (
	"fmt"
	"strconv"
	"strings"
)

// NullMarker stands for NULL in a folder's name.
const NullMarker = "__HIVE_DEFAULT_PARTITION__"

// Key is one level of a partition's path: a column and its value as text.
type Key struct {
	Column, Value string
	IsNull        bool
}

// String spells the key as "column=value".
func (k Key) String() string {
	value := escape(k.Value, "")
	switch {
	case k.IsNull:
		value = NullMarker
	case value == NullMarker || strings.EqualFold(value, "null"): // DuckDB reads the word as NULL.
		value = escapeFirst(value)
	}
	return escape(k.Column, "") + "=" + value
}

// ParseKey reads a folder's name, and reports whether it has the form "column=value".
func ParseKey(name string) (Key, bool) {
	column, value, found := strings.Cut(name, "=")
	if value == NullMarker {
		return Key{Column: unescape(column), IsNull: true}, found && column != ""
	}
	return Key{Column: unescape(column), Value: unescape(value)}, found && column != ""
}

// Path names the partition that has the given keys.
func Path(keys []Key) string {
	levels := make([]string, len(keys))
	for i, key := range keys {
		levels[i] = key.String()
	}
	return strings.Join(levels, "/")
}

// ParsePath returns the keys in a relative path, skipping the folders that are not keys.
func ParsePath(path string) []Key {
	var keys []Key
	for name := range strings.SplitSeq(path, "/") {
		if key, ok := ParseKey(name); ok {
			keys = append(keys, key)
		}
	}
	return keys
}

// Folder is where a partition's files go. It differs from the partition's path only for an empty
// value, which Spark cannot read in a folder's name and so shares the folder of NULL.
func Folder(partition string) string {
	folder := strings.ReplaceAll(partition+"/", "=/", "="+NullMarker+"/")
	return strings.TrimSuffix(folder, "/")
}

// TableFolder is a managed table's folder within the warehouse. The default schema is "".
func TableFolder(schema, table string) string {
	if schema == "" {
		return objectFolder(table)
	}
	return SchemaFolder(schema) + "/" + objectFolder(table)
}

// SchemaFolder holds the tables of any schema but the default one.
func SchemaFolder(schema string) string { return objectFolder(schema) + ".db" }

// objectFolder escapes dots, so that no table is taken for a schema or a parent folder, and a
// leading underscore, which would hide it.
func objectFolder(name string) string {
	name = escape(name, ".")
	if IsHidden(name) {
		return escapeFirst(name)
	}
	return name
}

// IsHidden reports whether Hive and Spark pass over a file or folder: markers, checksums, and
// copies in progress.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "._COPYING_") ||
		strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

// escape writes Hive's reserved characters, and any extra ones, as %XX.
func escape(text, extra string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || strings.IndexByte("\"#%'*/:=?\\\x7f{[]^", b) >= 0 || strings.IndexByte(extra, b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

func escapeFirst(text string) string { return fmt.Sprintf("%%%02X%s", text[0], text[1:]) }

// unescape keeps a percent sign that two hexadecimal digits do not follow, as Hive does.
func unescape(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		b := text[i]
		if b == '%' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				b, i = byte(code), i+2
			}
		}
		plain.WriteByte(b)
	}
	return plain.String()
}
