package session

import (
	"net/http"
	"slices"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/facteur-mail/facteur/internal/platform/address"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
	"github.com/facteur-mail/facteur/internal/transport/ui"
)

const (
	returnField   = "return"
	maxSignInForm = 64 << 10 // the path to return to can hold a whole OAuth request
)

// Routes adds the pages that sign in and out.
func (s *Sessions) Routes(router chi.Router) {
	router.Get("/signin", func(w http.ResponseWriter, r *http.Request) { ui.Render(w, r, http.StatusOK, addressPage(s.step(r))) })
	router.Get(credential.TicketPath+"{ticket}", s.offerTicket)
	forms := router.With(s.edge.SameOrigin, s.admitForm) // no other site may sign a browser in to a space of its own
	forms.Post("/signin", s.askCode)
	forms.Post("/signin/code", s.checkCode)
	forms.Post("/signin/enter", func(w http.ResponseWriter, r *http.Request) { s.enter(w, r, r.PostFormValue("ticket")) })
	router.With(s.Require).Post("/signout", s.signOut)
}

// step is what each page of the sign-in shows, and hands on to the next.
type step struct {
	*access.Caller
	email, back string
	sandbox     bool
	problem     string // a catalogue entry under "signin"
}

func (s *Sessions) step(r *http.Request) step {
	return step{
		Caller: access.From(r.Context()), email: r.PostFormValue("email"), back: localPath(r.FormValue(returnField)), sandbox: !s.signIn.Config.Live,
	}
}

func (p step) with(problem string) step {
	p.problem = problem
	return p
}

// likeliest is the place of the space that the way back names, or else of the first.
func (p step) likeliest(choices []credential.SpaceChoice) int {
	return max(0, slices.IndexFunc(choices, func(c credential.SpaceChoice) bool { return strings.Contains(p.back, c.Space.ID.String()) }))
}

func (s *Sessions) admitForm(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := s.edge.Count(s.forms, access.From(r.Context())); err != nil {
			s.Fail(w, r, err)
			return
		}
		if err := ReadForm(w, r, maxSignInForm); err != nil {
			s.Fail(w, r, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// addressed returns the step of a form that names an address, or asks for the address again.
func (s *Sessions) addressed(w http.ResponseWriter, r *http.Request) (p step, ok bool) {
	p = s.step(r)
	addr, err := address.Parse(p.email)
	if err != nil {
		ui.Render(w, r, http.StatusBadRequest, addressPage(p.with("bad_address")))
	}
	p.email = addr
	return p, err == nil
}

func (s *Sessions) askCode(w http.ResponseWriter, r *http.Request) {
	p, ok := s.addressed(w, r)
	if !ok {
		return
	}
	if err := s.signIn.AskCode(r.Context(), p.email); err != nil {
		s.Fail(w, r, err)
		return
	}
	ui.Render(w, r, http.StatusOK, codePage(p))
}

func (s *Sessions) checkCode(w http.ResponseWriter, r *http.Request) {
	p, ok := s.addressed(w, r)
	if !ok {
		return
	}
	choices, err := s.signIn.Redeem(r.Context(), p.email, r.PostFormValue("code"))
	switch {
	case err != nil:
		s.Fail(w, r, err)
	case len(choices) == 0:
		ui.Render(w, r, http.StatusBadRequest, codePage(p.with("bad_code")))
	case len(choices) == 1:
		s.enter(w, r, choices[0].Ticket)
	default:
		ui.Render(w, r, http.StatusOK, choicePage(p, choices))
	}
}

// offerTicket spends nothing, since terminals, chats and scanners fetch the links that they see.
func (s *Sessions) offerTicket(w http.ResponseWriter, r *http.Request) {
	ticket := chi.URLParam(r, "ticket")
	space, err := access.TicketSpace(r.Context(), s.signIn.DB.Session, ticket)
	if err != nil {
		s.refuseTicket(w, r, err)
		return
	}
	ui.Render(w, r, http.StatusOK, ticketPage(s.step(r), space, ticket))
}

func (s *Sessions) enter(w http.ResponseWriter, r *http.Request, ticket string) {
	token, err := s.signIn.Enter(r.Context(), ticket)
	if err != nil {
		s.refuseTicket(w, r, err)
		return
	}
	http.SetCookie(w, s.cookie(token))
	w.Header().Set("Location", s.step(r).back)
	w.WriteHeader(http.StatusSeeOther)
}

func (s *Sessions) refuseTicket(w http.ResponseWriter, r *http.Request, err error) {
	if access.IgnoreNotFound(err) != nil {
		s.Fail(w, r, err)
		return
	}
	ui.Render(w, r, http.StatusGone, addressPage(s.step(r).with("bad_ticket")))
}

func (s *Sessions) signOut(w http.ResponseWriter, r *http.Request) {
	if err := access.CloseSession(r.Context(), s.signIn.DB.Session, access.From(r.Context())); err != nil {
		s.Fail(w, r, err)
		return
	}
	http.SetCookie(w, s.cookie(""))
	http.Redirect(w, r, SignInPath("/"), http.StatusSeeOther)
}
