// Package certs gives the listeners their TLS certificate: from files, from an ACME authority, or self-signed.
package certs

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/config"
)

// Source is the server's certificate.
type Source struct {
	Config *tls.Config
	Manage func() error // starts getting the certificate, once the HTTPS listener is up
	Close  func()
}

// Open returns the certificate that the settings ask for. With none, it is self-signed, which still lets other mail
// servers encrypt (RFC 7435).
func Open(cfg *config.Config, roots *x509.CertPool, log *slog.Logger) (Source, error) {
	source := Source{Config: &tls.Config{MinVersion: tls.VersionTLS12}, Manage: func() error { return nil }, Close: func() {}}
	if cfg.TLSCert == "" {
		certificate, err := selfSigned(cfg.Hostname)
		if err == nil && cfg.ACMEURL != "" {
			return fromACME(cfg, &certificate, roots, log), nil
		}
		source.Config.Certificates = []tls.Certificate{certificate}
		return source, err
	}
	pair := &filePair{cert: cfg.TLSCert, key: cfg.TLSKey}
	source.Config.GetCertificate = pair.current
	if _, err := pair.current(nil); err != nil {
		return source, fmt.Errorf("FACTEUR_TLS_CERT and FACTEUR_TLS_KEY: %w", err)
	}
	return source, nil
}

// filePair reads its files again when they change, so that a renewal needs no restart.
type filePair struct {
	cert, key string

	mu       sync.Mutex
	loaded   *tls.Certificate
	modified time.Time
}

func (p *filePair) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	info, err := os.Stat(p.cert)
	if err == nil && !info.ModTime().Equal(p.modified) {
		var fresh tls.Certificate
		if fresh, err = tls.LoadX509KeyPair(p.cert, p.key); err == nil {
			p.loaded, p.modified = &fresh, info.ModTime()
		}
	}
	if p.loaded == nil {
		return nil, err
	}
	return p.loaded, nil // half-way through a renewal, the old pair still serves
}

func selfSigned(hostname string) (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		DNSNames: []string{hostname}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(10, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	template.Subject.CommonName = hostname
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}
