package search

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/emberhouse/emberhouse/sql/jsontext"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/sql/types"
)

// field is what the mappings of some indexes say of one field, or of the whole document.
type field struct {
	// path is its name from the top, with dots.
	path string
	kind string
	// dateFormat is the formats of a date, with || between them.
	dateFormat string
	children   map[string]*field
	// definition is the mapping itself, to tell whether indexes agree.
	definition string

	// searched is the field whose terms are this one's values, such as a text's keyword. It is empty if there is none.
	searched string
	// hasGaps says that a document may have a value and no term for it.
	hasGaps bool
	// hasExtras says that a document may have a term and no value.
	hasExtras bool
}

// mapping returns the fields of all the indexes together.
func (t *table) mapping(ctx context.Context) (*field, error) {
	reply, err := t.call(ctx, http.MethodGet, "/"+url.PathEscape(t.index)+"/_mapping", nil, new(bytes.Buffer))
	if err != nil {
		return nil, err
	}
	if reply.Len() == 0 {
		return nil, t.Blame(sqlerr.New(sqlerr.UndefinedTable, "no index matches"))
	}
	// Under these, a document has fields that were not indexed, or that were indexed under another's name.
	has := func(setting string) bool { return bytes.Contains(reply, []byte(setting)) }
	root := &field{kind: "object", hasExtras: has(`"copy_to":`), hasGaps: has(`"dynamic":"false`) || has(`"enabled":false`) || has(`"runtime":`)}
	for name, index := range reply.Members() {
		source := member(index, "mappings", "_source")
		if string(member(source, "enabled")) == "false" || member(source, "excludes") != nil || member(source, "includes") != nil {
			return nil, t.Blame(sqlerr.Unsupported("the index %s, which does not keep whole documents,", name))
		}
		root.addChildren(member(index, "mappings"))
	}
	return root, nil
}

func (f *field) addChildren(definition jsontext.Value) {
	properties := member(definition, "properties")
	if properties.Kind() != jsontext.Object {
		return
	}
	if f.children == nil {
		f.children = map[string]*field{}
	}
	for quoted, definition := range properties.Members() {
		name := string(quoted.Text())
		child := f.newChild(name, definition)
		if child.kind == "alias" { // It has no value of its own.
			continue
		}
		if known := f.children[name]; known == nil {
			f.children[name] = child
		} else if known.definition != child.definition {
			known.reconcile(child)
		}
		f.children[name].addChildren(definition)
	}
}

func (f *field) newChild(name string, definition jsontext.Value) *field {
	text := func(setting string) string { return string(member(definition, setting).Text()) }
	child := &field{path: strings.TrimPrefix(f.path+"."+name, "."), kind: cmp.Or(text("type"), "object"), definition: string(definition),
		dateFormat: cmp.Or(text("format"), usualDateFormat), hasExtras: f.hasExtras || text("null_value") != "",
		hasGaps: f.hasGaps || text("ignore_above") != "" || text("ignore_malformed") == "true"}
	if isSearchable(definition) {
		child.searched = child.path
	} else if subfields := member(definition, "fields"); child.kind == "text" && subfields.Kind() == jsontext.Object && text("index") != "false" {
		for name, subfield := range subfields.Members() {
			if isSearchable(subfield) && string(member(subfield, "type").Text()) == "keyword" {
				child.searched = child.path + "." + string(name.Text())
			}
		}
	}
	return child
}

// isSearchable reports whether a field's terms are just the values in the source. Any setting but the listed ones might change them.
func isSearchable(definition jsontext.Value) bool {
	harmless := []string{"type", "format", "ignore_above", "ignore_malformed", "null_value", "fields", "copy_to", "store", "meta", "coerce", "eager_global_ordinals"}
	if definition.Kind() != jsontext.Object {
		return false
	}
	for setting := range definition.Members() {
		if !slices.Contains(harmless, string(setting.Text())) {
			return false
		}
	}
	return slices.Contains([]string{"keyword", "boolean", "byte", "short", "integer", "long", "float", "double", "date", "date_nanos"},
		string(member(definition, "type").Text()))
}

// reconcile makes a field stand for two that differ. It is never searched.
func (f *field) reconcile(other *field) {
	a, b := f.scalarType(), other.scalarType()
	switch f.searched = ""; {
	case f.kind == other.kind && f.dateFormat == other.dateFormat:
	case a.IsInteger() && b.IsInteger():
		f.kind = "long"
	case a.IsNumeric() && b.IsNumeric():
		f.kind = "double"
	default:
		f.kind = "text"
	}
}

var scalarTypes = map[string]types.Type{
	"boolean": types.Bool, "byte": types.Int8, "short": types.Int16, "integer": types.Int32, "long": types.Int64,
	"unsigned_long": {Kind: types.KindDecimal, Precision: 20}, "half_float": types.Float32, "float": types.Float32,
	"scaled_float": types.Float64, "double": types.Float64, "binary": types.Binary,
}

// scalarType is a string for a kind of field that we lack, whose values are then read as their JSON.
func (f *field) scalarType() types.Type {
	if t, known := scalarTypes[f.kind]; known {
		return t
	}
	if strings.HasPrefix(f.kind, "date") && !strings.HasSuffix(f.kind, "range") && dateParsers(f.dateFormat) != nil {
		return types.TimestampTZ
	}
	return types.String
}

// holdsText is false for a field whose one value may be an array or an object, as a geo_point's may.
func (f *field) holdsText() bool {
	return slices.Contains([]string{"keyword", "text", "match_only_text", "wildcard", "constant_keyword", "ip", "version", "date", "date_nanos"}, f.kind)
}

// fields returns an object's, in the order of their names. No mapping says which hold arrays, so those are listed by path.
func (f *field) fields(arrays []string) (fields []types.Field) {
	for _, name := range slices.Sorted(maps.Keys(f.children)) {
		child, depth := f.children[name], 0
		t := child.scalarType()
		if len(child.children) > 0 && (child.kind == "object" || child.kind == "nested") {
			t = types.Struct(child.fields(arrays)...)
		}
		if child.kind == "nested" {
			depth = 1
		}
		for _, listed := range arrays {
			if path, levels, _ := strings.Cut(listed, ":"); path == child.path {
				const deepest = 8
				depth, _ = strconv.Atoi(levels)
				depth = min(max(depth, 1), deepest)
			}
		}
		for range depth {
			t = types.Array(t)
		}
		fields = append(fields, types.Field{Name: name, Type: t})
	}
	return fields
}

// child finds a field by its name, or else by one that differs in letter case. One that is not mapped is read as text.
func (f *field) child(name string) (mapped string, child *field) {
	if child := f.children[name]; child != nil {
		return name, child
	}
	for _, other := range slices.Sorted(maps.Keys(f.children)) {
		if strings.EqualFold(other, name) {
			return other, f.children[other]
		}
	}
	return name, &field{path: strings.TrimPrefix(f.path+"."+name, "."), dateFormat: usualDateFormat}
}
