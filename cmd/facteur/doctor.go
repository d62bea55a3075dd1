package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/facteur-mail/facteur/internal/mail/records"
)

func doctorCommand() *cobra.Command {
	cmd := act("doctor", "Check DNS, port 25, relay, TLS and database, and print the shared domain's records", examine)
	addSettings(cmd)
	return cmd
}

func examine(ctx context.Context, s session) error {
	doctor := s.Doctor()
	wanted, err := doctor.Records(ctx)
	if err != nil {
		return err
	}
	if len(wanted) > 0 {
		s.printf("; The DNS records of %s\n%s\n", s.Config.Domain, records.ZoneFile(wanted))
	}
	for _, name := range strayVariables() {
		s.printf("note  settings: %q is not one, and is ignored\n      `facteur serve --help` lists them.\n", name)
	}
	faults := 0
	for _, finding := range doctor.Examine(ctx) {
		switch {
		case finding.Fix == "":
			s.printf("ok    %s: %s\n", finding.Subject, finding.Says)
		case finding.Advice:
			s.printf("note  %s: %s\n      %s\n", finding.Subject, finding.Says, finding.Fix)
		default:
			s.printf("FAIL  %s: %s\n      %s\n", finding.Subject, finding.Says, finding.Fix)
			faults++
		}
	}
	if faults > 0 {
		return fmt.Errorf("%d of the checks failed", faults)
	}
	return nil
}
