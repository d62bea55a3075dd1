package account

import (
	"slices"
	"strings"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/gen/tools"
	"github.com/facteur-mail/facteur/internal/mail/pacing"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/config"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// editor applies arguments to a space, and keeps the names of what changed and the first refusal.
type editor struct {
	changed []string
	err     error
}

// edit returns a space with the arguments applied.
func edit(cfg *config.Config, s access.Space, args *api.UpdateSettingsArgs) (access.Space, []string, error) {
	var e editor
	floor := space.PacingFloor(cfg, s)
	set(&e, "name", &s.Name, args.Name, noSecret)
	set(&e, "language", &s.Language, args.Language, nil)
	set(&e, "timezone", &s.Timezone, args.Timezone, readZone)
	set(&e, "holiday_country", &s.HolidayCountry, args.HolidayCountry, readCountry)
	set(&e, "postal_address", &s.PostalAddress, args.PostalAddress, noSecret)
	set(&e, "weekdays", &s.Weekdays, args.Weekdays, readSchedule)
	set(&e, "saturday", &s.Saturday, args.Saturday, readSchedule)
	set(&e, "sunday", &s.Sunday, args.Sunday, readSchedule)
	set(&e, "skip_holidays", &s.SkipHolidays, args.SkipHolidays, nil)
	set(&e, "require_approval", &s.RequireApproval, args.RequireApproval, nil)
	set(&e, "allow_first_message_extras", &s.AllowFirstMessageExtras, args.AllowFirstMessageExtras, nil)
	set(&e, "hold_after_flagged_mail", &s.HoldAfterFlaggedMail, args.HoldAfterFlaggedMail, nil)
	set(&e, "spacing_minutes", &s.SpacingMinutes, args.SpacingMinutes, atLeast(floor.SpacingMinutes))
	set(&e, "dedup_days", &s.DedupDays, args.DedupDays, atLeast(floor.DedupDays))
	if args.NoSendDays != nil {
		if days := opt.Distinct(slices.Sorted(slices.Values(*args.NoSendDays))); !slices.Equal(days, s.NoSendDays) {
			s.NoSendDays, e.changed = days, append(e.changed, "no_send_days")
		}
	}
	return s, e.changed, e.err
}

// set stores an argument, if given, in the form that read gives it.
func set[T comparable](e *editor, param string, field, arg *T, read func(param string, typed T) (T, error)) {
	if arg == nil || e.err != nil {
		return
	}
	value := *arg
	if read != nil {
		value, e.err = read(param, value)
	}
	if value != *field {
		*field, e.changed = value, append(e.changed, param)
	}
}

func noSecret(_, typed string) (string, error) {
	if secret.Spotted(typed) {
		return "", refusal.New(tools.SecretInMessage)
	}
	return strings.TrimSpace(typed), nil
}

func readZone(param, typed string) (string, error) {
	if _, err := clock.Zone(typed); err != nil {
		return "", refusal.Invalid(param, "timezone")
	}
	return typed, nil
}

func readCountry(param, typed string) (string, error) {
	country := strings.ToUpper(typed)
	if country == "NONE" || country == "" {
		return "", nil
	}
	if known := pacing.HolidayCountries(); !slices.Contains(known, country) {
		return "", refusal.Invalid(param, "choice", "choices", append(known, "none"))
	}
	return country, nil
}

func readSchedule(param, typed string) (string, error) {
	hours, err := pacing.ParseHours(typed)
	if err != nil {
		return "", refusal.Invalid(param, "schedule")
	}
	return hours.String(), nil
}

// atLeast stores the operator's own figure as 0, so that the space goes on following it.
func atLeast(floor int) func(string, int) (int, error) {
	return func(param string, typed int) (int, error) {
		switch {
		case typed < floor:
			return 0, refusal.Invalid(param, "minimum", "min", floor)
		case typed == floor:
			return 0, nil
		}
		return typed, nil
	}
}
