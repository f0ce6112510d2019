// Package codec compresses and decompresses the pages and blocks of data files. It is safe for concurrent use.
//
// A block is handled whole. Use [Decompress] when its size is known, and [Expand] when it is not.
package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/dsnet/compress/bzip2"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"

	"github.com/emberhouse/emberhouse/sql/memory"
	"github.com/emberhouse/emberhouse/sql/sqlerr"
)

// Codec is a way to compress a block.
type Codec string

// The codecs. Snappy, LZ4 and LZO are bare blocks, and Deflate is Zlib without a header or a checksum.
const (
	None    Codec = "none"
	Snappy  Codec = "Snappy"
	Zstd    Codec = "Zstandard"
	LZ4     Codec = "LZ4"
	LZO     Codec = "LZO"
	Deflate Codec = "Deflate"
	Zlib    Codec = "zlib"
	Gzip    Codec = "gzip"
	Brotli  Codec = "Brotli"
	Bzip2   Codec = "bzip2"
	XZ      Codec = "xz"
)

// These options are constant and valid, so the constructors cannot fail.
var (
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
		return encoder
	})
	deflaters = sync.Pool{New: func() any {
		deflater, _ := flate.NewWriter(nil, flate.DefaultCompression)
		return deflater
	}}
)

// Compress returns the compressed form of a block. It uses the memory of scratch if there is enough.
func Compress(codec Codec, scratch, block []byte) ([]byte, error) {
	switch codec {
	case None:
		return block, nil
	case Snappy:
		return compressSnappy(scratch[:0], block), nil
	case Zstd:
		return zstdEncoder().EncodeAll(block, scratch[:0]), nil
	case LZ4:
		if bound := lz4.CompressBlockBound(len(block)); len(scratch) < bound {
			scratch = make([]byte, bound)
		}
		size, err := lz4.CompressBlock(block, scratch, nil)
		return scratch[:size], err
	}
	out := bytes.NewBuffer(scratch[:0])
	stream, err := NewWriter(codec, out)
	if err != nil {
		return nil, err
	}
	if codec == Deflate {
		defer deflaters.Put(stream)
	}
	_, err = stream.Write(block)
	err = errors.Join(err, stream.Close())
	return out.Bytes(), err
}

// NewWriter compresses a stream with one of the codecs that can.
func NewWriter(codec Codec, out io.Writer) (io.WriteCloser, error) {
	switch codec {
	case Deflate:
		deflater := deflaters.Get().(*flate.Writer)
		deflater.Reset(out)
		return deflater, nil
	case Zlib:
		return zlib.NewWriter(out), nil
	case Gzip:
		return gzip.NewWriter(out), nil
	case Brotli:
		return brotli.NewWriter(out), nil
	case Bzip2:
		return bzip2.NewWriter(out, nil)
	case XZ:
		return xz.WriterConfig{DictCap: 1 << 20}.NewWriter(out)
	}
	return nil, sqlerr.Unsupported("writing %s compression", codec)
}

// compressSnappy encodes a piece at a time, as Snappy's own encoder does. Offsets then fit two
// bytes, which every decoder reads fastest.
func compressSnappy(out, block []byte) []byte {
	const pieceSize = 64 << 10
	buffer := memory.Get(s2.MaxEncodedLen(pieceSize))
	defer memory.Put(buffer)
	out = binary.AppendUvarint(out, uint64(len(block)))
	for piece := range slices.Chunk(block, pieceSize) {
		encoded := s2.EncodeSnappy(buffer, piece)
		_, start := binary.Uvarint(encoded)
		out = append(out, encoded[start:]...)
	}
	return out
}
