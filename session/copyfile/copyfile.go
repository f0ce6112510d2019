// Package copyfile works out what a COPY to or from a path asks for.
//
// One that PostgreSQL could run keeps PostgreSQL's formats, which package copydata has. Any other, such as one of Parquet,
// a folder or a compressed file, goes through the formats that tables use. [Copy.AsPostgres] tells them apart.
package copyfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emberhouse/emberhouse/session/copydata"
	"github.com/emberhouse/emberhouse/sql/ast"
	"github.com/emberhouse/emberhouse/sql/filename"
)

// Copy is a COPY to or from a path.
type Copy struct {
	*ast.Copy
	// Format is empty if neither an option nor the path says what it is.
	Format      string
	PartitionBy []string
	IsFolder    bool
	// options are for the format.
	options []ast.Option
}

// New reads a statement whose path is, or is not, a folder that exists.
func New(node *ast.Copy, isFolder bool) Copy {
	c := Copy{Copy: node}
	for _, option := range node.Options {
		switch option.Key {
		case "format":
			c.Format = strings.ToLower(option.Value)
		case "partition_by":
			if c.PartitionBy = option.List; option.List == nil {
				c.PartitionBy = []string{option.Value}
			}
		default:
			c.options = append(c.options, option)
		}
	}
	ending := filename.EndingOf(node.Path)
	if ending.Codec() != "" && !node.From && !c.has("compression") {
		c.options = append(c.options, ast.Option{Key: "compression", Value: ending.Codec()})
	}
	c.Format = cmp.Or(c.Format, ending.Format())
	c.IsFolder = c.PartitionBy != nil || strings.HasSuffix(node.Path, "/") || isFolder
	return c
}

func (c Copy) has(key string) bool {
	return slices.ContainsFunc(c.options, func(option ast.Option) bool { return option.Key == key })
}

// AsPostgres returns the statement with its format named, if it asks for nothing that PostgreSQL's COPY lacks.
func (c Copy) AsPostgres() (*ast.Copy, bool) {
	named := *c.Copy
	named.Options = append(slices.Clip(c.options), ast.Option{Key: "format", Value: cmp.Or(c.Format, "text")})
	if c.Format == "csv" && len(c.Options) == 0 {
		named.Options = append(named.Options, ast.Option{Key: "header", Value: "match"})
	}
	isCompressed, isGlob := filename.EndingOf(c.Path).Codec() != "", c.From && strings.ContainsAny(c.Path, "*?")
	hasOtherOption := slices.ContainsFunc(c.options, func(option ast.Option) bool { return !copydata.IsOption(option.Key) })
	return &named, !c.IsFolder && !isCompressed && !isGlob && !hasOtherOption && slices.Contains([]string{"", "text", "csv", "binary"}, c.Format)
}

// FormatOptions spells PostgreSQL's options as the formats do.
func (c Copy) FormatOptions() (options []ast.Option) {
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
		if c.Format == "csv" && !c.has(option.Key) {
			options = append(options, option)
		}
	}
	return options
}
