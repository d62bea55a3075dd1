package operator_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/facteur-mail/facteur/internal/app/apptest"
	"github.com/facteur-mail/facteur/internal/platform/blob/blobtest"
)

// faults returns what the doctor says must be fixed, by subject. Test databases run without fsync, which it rightly notes.
func faults(srv *apptest.Server) map[string]string {
	found := map[string]string{}
	for _, finding := range srv.Console().Doctor().Examine(srv.T.Context()) {
		if finding.Fix != "" && !finding.Advice && !strings.Contains(finding.Says, "fsync") {
			found[finding.Subject] = finding.Fix
		}
	}
	return found
}

func TestTheDoctorNamesEachFaultUntilItIsFixed(t *testing.T) {
	t.Parallel()
	srv, dir, smtpAddr, httpsAddr := apptest.Prepare(t), t.TempDir(), apptest.FreeAddr(t), apptest.FreeAddr(t)
	srv.Options.RootCAs = srv.IssueCertificate(dir)
	srv.StartDirect(smtpAddr, "SMTP_ADDR="+smtpAddr, "HTTPS_ADDR="+httpsAddr, "TLS_CERT="+dir+"/cert.pem", "TLS_KEY="+dir+"/key.pem",
		"PUBLIC_URL=https://"+strings.Replace(httpsAddr, "127.0.0.1", apptest.Hostname, 1), "OPERATOR_EMAIL=root@home.test")
	srv.DNS.Add("home.test. MX 10 mx.home.test.")
	subjects := func() []string { return slices.Sorted(maps.Keys(faults(srv))) }
	apptest.Equal(t, "with nothing published", subjects(), []string{"DKIM", "MX", "SPF", "host name", "port 25 in", "port 25 out", "public URL"})
	apptest.Equal(t, "the fix", faults(srv)["MX"], "Publish: mail.test. 3600 IN MX 10 facteur.mail.test.")

	srv.DNS.Add(srv.SharedZone(), "mx.home.test. A 127.0.0.1")
	apptest.Equal(t, "with the records", subjects(), []string{"reverse DNS"})

	// The hosts file answers for 127.0.0.1 before any resolver does, so reverse DNS is shown on its neighbour.
	srv.DNS.Remove(apptest.Hostname, "A")
	srv.DNS.Add(apptest.Hostname+". A 127.0.0.9", "9.0.0.127.in-addr.arpa. PTR "+apptest.Hostname+".")
	apptest.Equal(t, "with a PTR record", faults(srv)["reverse DNS"], "")
}

func TestTheDoctorNamesABadRelayAndALostMailbox(t *testing.T) {
	t.Parallel()
	p := apptest.StartProvider(t)
	srv, ada := apptest.StartWithAda(t, "DOMAIN=", "PUBLIC_URL=http://127.0.0.1:0", "RELAY_URL="+p.SMTP.URL())
	apptest.Equal(t, "with no mailbox", slices.Collect(maps.Keys(faults(srv))), []string{"mailboxes"})
	p.AttachTo(ada)
	apptest.Equal(t, "with one", faults(srv), map[string]string{})

	srv.Must(p.User.Delete("INBOX"))
	p.HangUp()
	srv.Await("the loss to be noticed", func() bool { return strings.Contains(srv.Log(), "open INBOX") })
	srv.Await("the doctor to know", func() bool { return faults(srv)[apptest.Account] != "" })
	apptest.Contains(t, "mailbox", faults(srv)[apptest.Account], "attach")
	stranger := srv.Node("RELAY_URL=smtp://desk:wrong@" + p.SMTP.Addr())
	apptest.Contains(t, "relay", faults(stranger)["relay"], "FACTEUR_RELAY_URL")
}

func TestTheDoctorChecksTheBucket(t *testing.T) {
	t.Parallel()
	bucket := blobtest.Start(t)
	doctor := apptest.Sandbox(t, bucket.Settings()...).Console().Doctor()
	apptest.Contains(t, "findings", fmt.Sprint(doctor.Examine(t.Context())), "bucket objects can be put, read and deleted")
	apptest.Equal(t, "left behind", slices.Collect(maps.Keys(apptest.Stored(bucket))), nil)
	bucket.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if r.Method == http.MethodDelete {
			r.Header.Del("Authorization")
		}
		serve(w, r)
	})
	apptest.Contains(t, "with a key that cannot delete", fmt.Sprint(doctor.Examine(t.Context())), "delete mail/", "the key is refused", "FACTEUR_S3_")
}
