package textfile

import (
	"bytes"
	"compress/bzip2"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/emberhouse/emberhouse/sql/sqlerr"
	"github.com/emberhouse/emberhouse/storage/codec"
)

// compression is a way of compressing a whole file.
type compression struct {
	name, extension string
	// magic, if there is any, starts every such file and no text.
	magic     string
	newReader func(io.Reader) (io.ReadCloser, error)
	newWriter func(io.Writer) (io.WriteCloser, error)
}

var compressions = []compression{{
	name: "gzip", extension: ".gz", magic: "\x1f\x8b",
	newReader: func(r io.Reader) (io.ReadCloser, error) { return gzip.NewReader(r) },
	newWriter: func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
}, {
	name: "zstd", extension: ".zst", magic: "\x28\xb5\x2f\xfd",
	newReader: func(r io.Reader) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	},
	newWriter: func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)) },
}, {
	name: "deflate", extension: ".deflate", newReader: zlib.NewReader,
	newWriter: func(w io.Writer) (io.WriteCloser, error) { return zlib.NewWriter(w), nil },
}, {
	name: "bzip2", extension: ".bz2",
	newReader: func(r io.Reader) (io.ReadCloser, error) { return io.NopCloser(bzip2.NewReader(r)), nil },
	newWriter: func(w io.Writer) (io.WriteCloser, error) { return codec.NewWriter(codec.Bzip2, w) },
}, {
	name: "xz", extension: ".xz", magic: "\xfd7zX",
	newReader: func(r io.Reader) (io.ReadCloser, error) {
		text, err := xz.NewReader(r)
		return io.NopCloser(text), err
	},
	newWriter: func(w io.Writer) (io.WriteCloser, error) { return codec.NewWriter(codec.XZ, w) },
}, framed("snappy", codec.Snappy), framed("lz4", codec.LZ4)}

// compressionOf returns nil for a file that is not compressed.
func compressionOf(name string, start []byte) *compression {
	for i, c := range compressions {
		if c.magic != "" && bytes.HasPrefix(start, []byte(c.magic)) || c.magic == "" && strings.HasSuffix(strings.ToLower(name), c.extension) {
			return &compressions[i]
		}
	}
	return nil
}

func (s *Settings) setCompression(name string) error {
	for i, c := range compressions {
		if strings.EqualFold(name, c.name) {
			s.compression = &compressions[i]
			return nil
		}
	}
	if strings.EqualFold(name, "none") || strings.EqualFold(name, "uncompressed") {
		return nil
	}
	return sqlerr.Unsupported("%s compression", name).WithHint("Use gzip, zstd, deflate, bzip2, xz, snappy, lz4 or none.")
}
