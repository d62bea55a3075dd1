//go:build interop

package interop_test

import (
	"testing"

	"github.com/facteur-mail/facteur/internal/app/campaigntest"
)

func TestTheMetricsOfACampaignToAThousandPeopleEqualWhatTheMailServerSaw(t *testing.T) {
	campaigntest.Run(t, 1000)
}
