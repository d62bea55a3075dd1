package rig

import (
	"context"
	"net"
	"strings"

	"github.com/miekg/dns"
)

// OutsideZone is the domain under which everyone who is not Facteur lives.
const OutsideZone = "outside.test"

// Resolver is the outside world's DNS: every domain has an MX, lets loopback send for it, and rejects forgeries.
type Resolver struct {
	Addr string
	conn net.PacketConn
}

// StartResolver starts a resolver that calls stall before each answer.
func StartResolver(ctx context.Context, stall func()) (*Resolver, error) {
	conn, err := new(net.ListenConfig).ListenPacket(ctx, "udp", anyPort)
	if err != nil {
		return nil, err
	}
	handler := dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		stall()
		answerDNS(w, query)
	})
	go func() { _ = dns.ActivateAndServe(nil, conn, handler) }() // it ends at Stop
	return &Resolver{conn.LocalAddr().String(), conn}, nil
}

// Stop ends the resolver.
func (r *Resolver) Stop() { _ = r.conn.Close() } // nothing is kept

func answerDNS(w dns.ResponseWriter, query *dns.Msg) {
	reply := new(dns.Msg).SetReply(query)
	reply.Authoritative, reply.RecursionAvailable = true, true
	question := query.Question[0]
	header := dns.RR_Header{Name: question.Name, Rrtype: question.Qtype, Class: dns.ClassINET, Ttl: 300}
	switch {
	case !dns.IsSubDomain(OutsideZone+".", question.Name):
		reply.Rcode = dns.RcodeNameError
	case question.Qtype == dns.TypeTXT && strings.HasPrefix(question.Name, "_dmarc."):
		reply.Answer = []dns.RR{&dns.TXT{Hdr: header, Txt: []string{"v=DMARC1; p=reject"}}}
	case question.Qtype == dns.TypeTXT:
		reply.Answer = []dns.RR{&dns.TXT{Hdr: header, Txt: []string{"v=spf1 ip4:127.0.0.1 -all"}}}
	case question.Qtype == dns.TypeMX:
		reply.Answer = []dns.RR{&dns.MX{Hdr: header, Preference: 10, Mx: "mx." + OutsideZone + "."}}
	}
	_ = w.WriteMsg(reply) // the client asks again
}
