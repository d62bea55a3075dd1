package smtp

import (
	"bytes"
	"context"
	"errors"
	"net/netip"
	"testing"
)

func TestANetworkPastItsShareIsDeferredAndTheOthersAreNot(t *testing.T) {
	t.Parallel()
	message := bytes.Repeat([]byte("0123456789abcde\n"), smallMessage/8)
	busy, quiet := netip.MustParsePrefix("192.0.2.1/32"), netip.MustParsePrefix("192.0.2.2/32")
	impatient, giveUp := context.WithCancel(t.Context())
	giveUp()
	room := 2 * kib(len(message)) // for one from a network, and a shorter one from another
	for scarce, b := range map[string]budget{"disk": newBudget(room+100, largeKiB), "memory": newBudget(spoolKiB, room+100)} {
		send := func(from netip.Prefix, sent []byte, meanwhile func()) error {
			return b.read(impatient, bytes.NewReader(sent), from, func(raw []byte) error {
				if meanwhile(); !bytes.Equal(raw, sent) {
					t.Errorf("%s: the message changed", scarce)
				}
				return nil
			})
		}
		for range 2 { // the second time shows that all was given back
			err := send(busy, message, func() {
				if err := send(busy, message, func() {}); !errors.Is(err, errBusy) {
					t.Errorf("%s: a second large message: %v", scarce, err)
				}
				if err := errors.Join(send(busy, message[:100], func() {}), send(quiet, message[:smallMessage], func() {})); err != nil {
					t.Errorf("%s: a small one, or another network's: %v", scarce, err)
				}
			})
			if err != nil {
				t.Errorf("%s: the first: %v", scarce, err)
			}
		}
	}
}
