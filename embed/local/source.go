package local

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"example.com/router/internal/textio"
)

// MaxFileBytes is the size of the largest file of a model that is read.
const MaxFileBytes = 1 << 30

// DefaultHub is the address of the Hugging Face hub.
const DefaultHub = "https://huggingface.co"

// A Source opens one of a model's files, by its path in the model's repository.
type Source func(ctx context.Context, file string) (io.ReadCloser, error)

// Folder is the model whose files are in dir.
func Folder(dir string) Source {
	return func(_ context.Context, file string) (io.ReadCloser, error) {
		return os.Open(filepath.Join(dir, file))
	}
}

// Hub is the main branch of the public model named "owner/model" on a hub.
func Hub(address, name string) Source {
	return func(ctx context.Context, file string) (io.ReadCloser, error) {
		target, err := url.JoinPath(address, name, "resolve/main", file)
		if err != nil {
			return nil, err
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
		if err != nil {
			return nil, err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, err
		}
		if response.StatusCode != http.StatusOK {
			response.Body.Close()
			return nil, fmt.Errorf("get %s: %s", request.URL.Redacted(), response.Status)
		}
		return response.Body, nil
	}
}

func (s Source) read(ctx context.Context, file string) ([]byte, error) {
	r, err := s(ctx, file)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, MaxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", file, err)
	}
	if len(data) > MaxFileBytes {
		return nil, fmt.Errorf("%s is over %d MiB", file, MaxFileBytes>>20)
	}
	return data, nil
}

func (s Source) readJSON(ctx context.Context, file string, v any) error {
	data, err := s.read(ctx, file)
	if err != nil {
		return err
	}
	if err := json.NewDecoder(textio.NewReader(bytes.NewReader(data))).Decode(v); err != nil {
		return fmt.Errorf("%s: %w", file, textio.Plain(err))
	}
	return nil
}
