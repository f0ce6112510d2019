package session

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/command/define"
	"github.com/emberhouse/emberhouse/session/copydata"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/catalog"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// What the end of a file's name says of it.
var (
	formatByExtension = map[string]string{".parquet": "parquet", ".orc": "orc", ".avro": "avro",
		".json": "json", ".jsonl": "json", ".ndjson": "json", ".csv": "csv"}
	codecByExtension = map[string]string{".gz": "gzip", ".zst": "zstd"}
)

// fileCopy is a COPY to or from a path.
type fileCopy struct {
	*ast.Copy
	format      string
	partitionBy []string
	isFolder    bool
	// options are for the format.
	options []ast.Option
}

func (t *task) newFileCopy(node *ast.Copy) fileCopy {
	c := fileCopy{Copy: node}
	for _, option := range node.Options {
		switch option.Key {
		case "format":
			c.format = strings.ToLower(option.Value)
		case "partition_by":
			if c.partitionBy = option.List; option.List == nil {
				c.partitionBy = []string{option.Value}
			}
		default:
			c.options = append(c.options, option)
		}
	}
	name := strings.ToLower(node.Path)
	if codec := codecByExtension[filepath.Ext(name)]; codec != "" {
		if name = strings.TrimSuffix(name, filepath.Ext(name)); !node.From && !c.has("compression") {
			c.options = append(c.options, ast.Option{Key: "compression", Value: codec})
		}
	}
	c.format = cmp.Or(c.format, formatByExtension[filepath.Ext(name)])
	c.isFolder = c.partitionBy != nil || strings.HasSuffix(name, "/") || t.engine.store.Tables.IsFolder(t.ctx, node.Path)
	return c
}

func (c fileCopy) has(key string) bool {
	return slices.ContainsFunc(c.options, func(option ast.Option) bool { return option.Key == key })
}

// asPostgres returns the statement with its format named, if it asks for nothing that PostgreSQL's COPY lacks.
func (c fileCopy) asPostgres() (*ast.Copy, bool) {
	named := *c.Copy
	named.Options = append(slices.Clip(c.options), ast.Option{Key: "format", Value: cmp.Or(c.format, "text")})
	if c.format == "csv" && len(c.Options) == 0 {
		named.Options = append(named.Options, ast.Option{Key: "header", Value: "match"})
	}
	isCompressed, isGlob := codecByExtension[filepath.Ext(strings.ToLower(c.Path))] != "", c.From && strings.ContainsAny(c.Path, "*?")
	hasOtherOption := slices.ContainsFunc(c.options, func(option ast.Option) bool { return !copydata.IsOption(option.Key) })
	return &named, !c.isFolder && !isCompressed && !isGlob && !hasOtherOption && slices.Contains([]string{"", "text", "csv", "binary"}, c.format)
}

// formatOptions spells PostgreSQL's options as the formats do.
func (c fileCopy) formatOptions() (options []ast.Option) {
	for _, option := range c.options {
		if option.Key == "null" {
			option.Key = "nullvalue"
		} else if option.Key == "header" && option.Value == "" {
			option.Value = "true"
		}
		options = append(options, option)
	}
	// A CSV file names its columns, and is quoted as RFC 4180 says.
	usual := []ast.Option{{Key: "header", Value: "true"}, {Key: "escape", Value: `"`}}
	if c.From {
		usual = append(usual, ast.Option{Key: "multiline", Value: "true"})
	}
	if c.From && !c.has("header") { // Then a first row of data is an error, and not lost.
		usual = append(usual, ast.Option{Key: "enforceschema", Value: "false"})
	}
	for _, option := range usual {
		if c.format == "csv" && !c.has(option.Key) {
			options = append(options, option)
		}
	}
	return options
}

func (t *task) compileFileCopy(c fileCopy, rows *ast.Query) (*compiled, error) {
	switch {
	case c.format == "":
		return nil, sqlerr.New(sqlerr.InvalidParameterValue, "the name %q does not say what format it has", c.Path).
			WithHint("Add an option such as (FORMAT parquet).")
	case c.From && c.partitionBy != nil:
		return nil, sqlerr.New(sqlerr.SyntaxError, "PARTITION_BY is only for COPY TO")
	case c.From:
		return t.compileCopyFromFiles(c, rows)
	}
	export := define.Export{Verb: "COPY", Query: rows, PartitionBy: c.partitionBy, IsFile: !c.isFolder,
		Storage: ast.Storage{Using: c.format, Options: c.formatOptions(), Location: c.Path}}
	return t.compilePrepared(t.catalog(), export.Prepare)
}

// compileCopyFromFiles inserts by name from a format that has types of its own, and reads any other as the table's columns.
func (t *task) compileCopyFromFiles(c fileCopy, rows *ast.Query) (*compiled, error) {
	target, err := t.compileCopied(c.Copy, rows)
	if err != nil {
		return nil, err
	}
	options := map[string]string{}
	for _, option := range c.formatOptions() {
		options[option.Key] = option.Value
	}
	var files catalog.Table
	if slices.Contains([]string{"parquet", "orc", "avro"}, c.format) {
		files, err = t.catalog().Files(t.ctx, c.format, c.Path, options)
	} else {
		files, err = t.engine.store.Tables.OpenPathAs(t.ctx, c.format, c.Path, options, catalogColumns(target.columns))
	}
	if err != nil {
		return nil, err
	}
	insert, err := t.compileCopyInsert(c.Copy, files)
	if err != nil {
		return nil, err
	}
	return &compiled{writes: true, run: func(t *task, emit emitter) (string, error) { return asCopyTag(insert.run(t, emit)) }}, nil
}
