// Package blob keeps objects in an S3-compatible bucket.
package blob

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/facteur-mail/facteur/internal/platform/config"
)

const (
	tries       = 2
	largestSize = 1 << 30 // what PostgreSQL could have held
)

// The failures that waiting does not cure.
var (
	ErrMissing = errors.New("not found")
	ErrDenied  = errors.New("the key is refused")
)

// Bucket is one folder of a bucket.
type Bucket struct {
	client       *minio.Core
	transport    *http.Transport
	name, folder string
}

// Open returns a folder under the settings' URL, without connecting. It uses the given key and looks for no other.
func Open(s3 config.S3, folder string, rootCAs *x509.CertPool) (*Bucket, error) {
	name, prefix, _ := strings.Cut(strings.TrimPrefix(s3.URL.Path, "/"), "/")
	secure := s3.URL.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err := errors.Join(err, s3utils.CheckValidBucketName(name)); err != nil {
		return nil, err
	}
	if secure && rootCAs != nil {
		transport.TLSClientConfig.RootCAs = rootCAs
	}
	client, err := minio.NewCore(s3.URL.Host, &minio.Options{
		Creds:  credentials.NewStaticV4(s3.AccessKey, s3.SecretKey, ""),
		Secure: secure, Region: s3.Region, Transport: transport, MaxRetries: tries,
	})
	return &Bucket{client, transport, name, path.Join(prefix, folder)}, err
}

// Close drops the idle connections.
func (b *Bucket) Close() { b.transport.CloseIdleConnections() }

// Put stores an object, and returns its SHA-256, which the provider has checked.
func (b *Bucket) Put(ctx context.Context, name string, content []byte) (digest []byte, err error) {
	sum := sha256.Sum256(content)
	whole := minio.PutObjectOptions{DisableContentSha256: true} // signs our digest, rather than chunks, which not all providers take
	_, err = b.client.PutObject(ctx, b.name, b.key(name), bytes.NewReader(content), int64(len(content)), "", hex.EncodeToString(sum[:]), whole)
	return sum[:], b.explain("put", name, err)
}

// Get returns an object, if it still has the digest that Put gave.
func (b *Bucket) Get(ctx context.Context, name string, digest []byte) ([]byte, error) {
	body, info, _, err := b.client.GetObject(ctx, b.name, b.key(name), minio.GetObjectOptions{})
	if err != nil {
		return nil, b.explain("get", name, err)
	}
	defer body.Close()
	content := make([]byte, min(max(info.Size, 0), largestSize))
	if _, err := io.ReadFull(body, content); err != nil {
		return nil, b.explain("get", name, err)
	}
	if sum := sha256.Sum256(content); !bytes.Equal(sum[:], digest) {
		return nil, b.explain("get", name, errors.New("it is not what was stored"))
	}
	return content, nil
}

// Delete removes an object, if it is there.
func (b *Bucket) Delete(ctx context.Context, name string) error {
	err := b.client.RemoveObject(ctx, b.name, b.key(name), minio.RemoveObjectOptions{})
	if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil
	}
	return b.explain("delete", name, err)
}

func (b *Bucket) key(name string) string { return b.folder + "/" + name }

// explain gives the provider's code for a refusal and not its words, which can quote the key.
func (b *Bucket) explain(verb, name string, err error) error {
	switch refused := minio.ToErrorResponse(err); {
	case err == nil:
		return nil
	case refused.StatusCode == http.StatusNotFound:
		err = fmt.Errorf("%w (%s)", ErrMissing, refused.Code)
	case refused.StatusCode == http.StatusForbidden:
		err = fmt.Errorf("%w (%s)", ErrDenied, refused.Code)
	case refused.StatusCode != 0:
		err = fmt.Errorf("HTTP %d (%s)", refused.StatusCode, refused.Code)
	}
	return fmt.Errorf("%s %s/%s: %w", verb, b.name, b.key(name), err)
}
