package certs

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"log/slog"
	"net"
	"path/filepath"
	"strconv"

	"github.com/caddyserver/certmagic"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/opt"
)

// fromACME gets and renews a certificate in the background. The authority checks us on the HTTPS listener
// (RFC 8737), so port 80 stays closed. Until there is one, meanwhile serves: a failed STARTTLS would delay mail.
func fromACME(cfg *config.Config, meanwhile *tls.Certificate, roots *x509.CertPool, log *slog.Logger) Source {
	lines := zapcore.AddSync(slog.NewLogLogger(log.With("from", "acme").Handler(), slog.LevelWarn).Writer())
	logger := zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zapcore.EncoderConfig{MessageKey: "message"}), lines, zap.WarnLevel))

	var magic *certmagic.Config
	cache := certmagic.NewCache(certmagic.CacheOptions{
		Logger:           logger,
		GetConfigForCert: func(certmagic.Certificate) (*certmagic.Config, error) { return magic, nil },
	})
	magic = certmagic.New(cache, certmagic.Config{
		Storage: &certmagic.FileStorage{Path: filepath.Join(cfg.DataDir, "certificates")}, Logger: logger,
		DefaultServerName: cfg.Hostname, FallbackServerName: cfg.Hostname, // mail servers often send no name, or another
	})
	host, port, _ := net.SplitHostPort(cfg.HTTPSAddr)
	challengePort, _ := strconv.Atoi(port)
	magic.Issuers = []certmagic.Issuer{certmagic.NewACMEIssuer(magic, certmagic.ACMEIssuer{
		CA: cfg.ACMEURL, Email: cfg.OperatorEmail, Agreed: true, TrustedRoots: roots, Logger: logger,
		DisableHTTPChallenge: true, ListenHost: host, AltTLSALPNPort: challengePort,
	})}

	current := func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if issued, err := magic.GetCertificate(hello); err == nil {
			return issued, nil
		}
		return meanwhile, nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	source := Source{
		Config: &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: current},
		Close:  func() { cancel(); cache.Stop() },
	}
	source.Manage = func() error {
		return magic.ManageAsync(ctx, opt.Distinct([]string{cfg.PublicURL.Hostname(), cfg.Hostname}))
	}
	return source
}

// ForHTTPS returns the configuration of the HTTPS listener, which also answers the ACME challenge.
func (s Source) ForHTTPS() *tls.Config {
	https := s.Config.Clone()
	https.NextProtos = []string{"h2", "http/1.1", "acme-tls/1"}
	return https
}
