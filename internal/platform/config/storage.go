package config

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/internal/platform/clock"
)

// Reports and the list of a webhook's deliveries look back 30 calendar days, and a delivery is retried for one more.
const leastEventDays = 32

// S3 is where raw mail and files are moved to.
type S3 struct {
	URL                  *url.URL // nil: they stay in PostgreSQL
	Region               string
	AccessKey, SecretKey string
}

// readBucketURL never quotes the value, in which someone may have put a key.
func readBucketURL(value string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(value, "/"))
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.Path == "" ||
		*u != (url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}) {
		return nil, errors.New("it must look like https://s3.example.org/bucket, with no key in it")
	}
	return u, nil
}

func (s S3) check() error {
	if given := s.URL != nil; given != (s.AccessKey != "") || given != (s.SecretKey != "") {
		return errors.New("FACTEUR_S3_URL, FACTEUR_S3_ACCESS_KEY and FACTEUR_S3_SECRET_KEY go together")
	}
	return nil
}

func readEventDays(value string) (time.Duration, error) {
	const most = 36_500 // keeps the duration in range
	days, err := strconv.Atoi(value)
	if err != nil || days < leastEventDays || days > most {
		return 0, fmt.Errorf("%q is not a number of days from %d to %d", value, leastEventDays, most)
	}
	return time.Duration(days) * clock.Day, nil
}
