package config

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/secret"
)

// bare drops the line end and the quotes that some readers of a settings file leave on a value, as docker --env-file does.
func bare(value string) string {
	value = strings.TrimSpace(value)
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		return value[1:last]
	}
	return value
}

func oneOf[T ~string](value string, allowed ...T) (T, error) {
	if chosen := T(strings.ToLower(value)); slices.Contains(allowed, chosen) {
		return chosen, nil
	}
	return "", fmt.Errorf("%q is not one of %v", value, allowed)
}

func readSwitch(value string) (bool, error) {
	state, err := oneOf(value, "on", "off")
	return state == "on", err
}

func readHostPort(value string) (string, error) {
	_, port, err := net.SplitHostPort(value)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return "", fmt.Errorf("%q is not host:port", value)
	}
	return value, nil
}

func readListener(value string) (string, error) {
	if strings.EqualFold(value, "off") {
		return "", nil
	}
	return readHostPort(value)
}

func readSecretKey(value string) (string, error) {
	if len(value) < secret.MinKeyLength {
		return "", fmt.Errorf("it needs at least %d characters; `openssl rand -hex 32` makes one", secret.MinKeyLength)
	}
	return value, nil
}

func readPublicURL(value string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(strings.ToLower(value), "/"))
	switch {
	case err != nil || u.Host == "" || *u != (url.URL{Scheme: u.Scheme, Host: u.Host}):
		return nil, errors.New("give a scheme and a host only, like https://mail.example.org")
	case u.Scheme == "https":
		u.Host = strings.TrimSuffix(u.Host, ":443") // as browsers write it in Host and Origin
	case u.Scheme != "http" || !Loopback(u.Host):
		return nil, errors.New("it must be https, or http on loopback")
	}
	return u, nil
}

// ReadServerURL reads a URL whose scheme is protocol, or protocol followed by s. Its errors never quote the password.
func ReadServerURL(value, protocol string) (*url.URL, error) {
	u, err := url.Parse(value)
	if err != nil || u.Hostname() == "" || u.Scheme != protocol && u.Scheme != protocol+"s" ||
		strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return nil, fmt.Errorf("it must look like %ss://user:password@host:port, with any / ? # %% in the password percent-encoded", protocol)
	}
	return u, nil
}

func readAuthority(value string) (string, error) {
	switch {
	case strings.EqualFold(value, "off"):
		return "", nil
	case strings.EqualFold(value, "on"):
		return "https://acme-v02.api.letsencrypt.org/directory", nil
	case strings.HasPrefix(value, "https://"):
		return value, nil
	}
	return "", fmt.Errorf("%q is not on, off or an https URL", value)
}

// readInclude allows the underscores that names like _spf.example.org have.
func readInclude(value string) (string, error) {
	name := strings.TrimPrefix(strings.ToLower(value), "include:")
	_, err := address.ParseDomain(strings.ReplaceAll(name, "_", "u"))
	return name, err
}

func readPrefixes(value string) ([]netip.Prefix, error) {
	var prefixes []netip.Prefix
	for field := range strings.FieldsSeq(strings.ReplaceAll(value, ",", " ")) {
		prefix, err := netip.ParsePrefix(field)
		if ip, notIP := netip.ParseAddr(field); notIP == nil {
			prefix, err = ip.Prefix(ip.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%q is not a range like 10.0.0.0/8", field)
		}
		prefixes = append(prefixes, prefix.Masked())
	}
	return prefixes, nil
}

func readMegabytes(value string) (int64, error) {
	n, err := strconv.ParseInt(value, 10, 32)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a whole number above 0", value)
	}
	return n << 20, nil
}

func defaultDataDir() (string, error) {
	home, err := os.UserHomeDir()
	switch state := os.Getenv("XDG_STATE_HOME"); {
	case os.Geteuid() == 0: // PostgreSQL runs as another user, who cannot enter root's home
		return "/var/lib/facteur", nil
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "facteur"), err
	case filepath.IsAbs(state):
		return filepath.Join(state, "facteur"), nil
	default:
		return filepath.Join(home, ".local", "state", "facteur"), err
	}
}
