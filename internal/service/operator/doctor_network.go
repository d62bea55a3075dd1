package operator

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/textproto"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/mail/courier"
	"github.com/facteur-mail/facteur/internal/mail/records"
	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/platform/dns"
	"github.com/facteur-mail/facteur/internal/service/inbound"
)

// reverseDNS checks that each address of the host name points back to it, which receivers ask of a direct sender.
func (d Doctor) reverseDNS(ctx context.Context) []Finding {
	if d.Config.Domain == "" {
		return nil
	}
	host := d.Config.Hostname
	addrs, err := d.Resolver.LookupIPAddr(ctx, host)
	if err != nil {
		return []Finding{ill("host name", err, "Publish an A record for %s with this machine's public address, or set FACTEUR_HOSTNAME.", host)}
	}
	findings := []Finding{well("host name", "%s is %s", host, addrs[0].IP)}
	if d.Config.RelayURL != nil {
		return findings
	}
	for _, addr := range addrs {
		names, _ := d.Resolver.LookupAddr(ctx, addr.IP.String()) // a failure shows as no name
		finding := well("reverse DNS", "%s is %s", addr.IP, host)
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSuffix(name, "."), host) }) {
			finding = ill("reverse DNS", fmt.Sprintf("%s is %v", addr.IP, names), "Have your hosting provider set the PTR record of %s to %s.", addr.IP, host)
		}
		findings = append(findings, finding)
	}
	return findings
}

func (d Doctor) incoming(ctx context.Context) []Finding {
	const subject = "port 25 in"
	if d.Config.Domain == "" {
		return nil
	}
	if d.Config.SMTPAddr == "" {
		return []Finding{ill(subject, "FACTEUR_SMTP_ADDR is off", "Unset it, unless another node receives the mail.").asAdvice()}
	}
	if err := d.greet(ctx, d.Config.Hostname); err != nil {
		return []Finding{ill(subject, err, "Start `facteur serve`, and open TCP port 25 to it in the firewall.")}
	}
	return []Finding{well(subject, "%s answers, as seen from this machine", d.Config.Hostname)}
}

// outgoing logs in to the relay or, without one, greets the MX of the operator's own address. It sends no mail.
func (d Doctor) outgoing(ctx context.Context) []Finding {
	if u := d.Config.RelayURL; u != nil {
		relay := courier.NewRelay(u, d.Options)
		defer relay.Close()
		if err := relay.Check(ctx); err != nil {
			return []Finding{ill("relay", err, "Check the host, port, user and password in FACTEUR_RELAY_URL. Port 465 takes smtps://, and 587 smtp://.")}
		}
		return []Finding{well("relay", "%s takes our login", u.Host)}
	}
	const subject = "port 25 out"
	operator, _ := inbound.OperatorAddress(ctx, d.DB.Session, d.Config) // a failure shows as no address
	var exchangers []api.MailExchanger
	if operator != "" {
		exchangers, _ = records.MX(ctx, d.Resolver, address.Domain(operator))
	}
	if len(exchangers) == 0 {
		return []Finding{ill(subject, "not checked: there is no MX to try", "Set FACTEUR_OPERATOR_EMAIL to your own address.").asAdvice()}
	}
	if err := d.greet(ctx, exchangers[0].Host); err != nil {
		return []Finding{ill(subject, err, "Ask your hosting provider to unblock outgoing port 25, or set FACTEUR_RELAY_URL.")}
	}
	return []Finding{well(subject, "%s answers", exchangers[0].Host)}
}

func (d Doctor) greet(ctx context.Context, host string) error {
	conn, err := d.dial(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(cmp.Or(d.Options.Port, 25))))
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	_, _, err = textproto.NewConn(conn).ReadResponse(220)
	fmt.Fprint(conn, "QUIT\r\n")
	return err
}

// dial connects by way of the server's own resolver.
func (d Doctor) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	return dns.Dial(ctx, d.Resolver, &net.Dialer{}, network, hostPort)
}

func (d Doctor) web(ctx context.Context) []Finding {
	const fix = "Start `facteur serve`. For https, set FACTEUR_ACME=on, or FACTEUR_TLS_CERT and FACTEUR_TLS_KEY, or put a proxy in front; and open the port."
	link := d.Config.Link("/healthz")
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, link, nil)
	if err != nil {
		return []Finding{ill("public URL", err, fix)}
	}
	transport := &http.Transport{DialContext: d.dial, DisableKeepAlives: true, TLSClientConfig: &tls.Config{RootCAs: d.Options.RootCAs, MinVersion: tls.VersionTLS12}}
	resp, err := transport.RoundTrip(req)
	if err != nil {
		return []Finding{ill("public URL", err, fix)}
	}
	defer resp.Body.Close()
	switch {
	case resp.StatusCode != http.StatusOK:
		return []Finding{ill("public URL", link+" answers "+resp.Status, fix)}
	case resp.TLS == nil:
		return []Finding{well("public URL", "%s answers; it is not https, so mail carries no links", link)}
	}
	expiry := resp.TLS.PeerCertificates[0].NotAfter
	if time.Until(expiry) < renewBefore {
		return []Finding{ill("TLS", "the certificate ends on "+expiry.Format(time.DateOnly), "Renew it.").asAdvice()}
	}
	return []Finding{well("TLS", "%s answers, with a certificate good until %s", link, expiry.Format(time.DateOnly))}
}
