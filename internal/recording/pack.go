package recording

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
)

// Deflate packs with zlib.
func Deflate(data []byte) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write(data) // A Buffer does not fail.
	_ = w.Close()
	return packed.Bytes()
}

// Inflate measures the data first, so that what is too large takes no memory.
func Inflate(what string, packed []byte, limit int) ([]byte, error) {
	size, err := inflateTo(io.Discard, packed, limit+1)
	if err != nil {
		return nil, fmt.Errorf("%w: %s does not unpack: %w", ErrDamaged, what, err)
	}
	if size > limit {
		return nil, fmt.Errorf("%w: %s unpacks to more than %d MiB", ErrTooLarge, what, limit>>20)
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = inflateTo(data, packed, size)
	return data.Bytes(), err
}

func inflateTo(out io.Writer, packed []byte, most int) (int, error) {
	z, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(out, io.LimitReader(z, int64(most)))
	return int(size), err
}
