package apptest

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"net/http"
	"testing"

	"github.com/facteur-mail/facteur/gen/api"
	"github.com/facteur-mail/facteur/internal/platform/id"
	"github.com/facteur-mail/facteur/internal/platform/opt"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/operator"
	"github.com/facteur-mail/facteur/internal/service/space"
)

// Agent is the holder of a space's first key.
type Agent struct {
	Client
	Space      id.Space
	Inbox      api.Inbox
	HumanEmail string
}

// Unverified signs up as name, with a human whose code has been mailed.
func (s *Server) Unverified(name string) Agent {
	s.T.Helper()
	human := name + ".human@home.test"
	r := Call[api.SignUpResult](s.Client(""), "sign_up", Args{"username": name, "human_email": human})
	return Agent{Client: s.Client(r.APIKey), Space: r.SpaceID, Inbox: r.Inbox, HumanEmail: human}
}

// SignUp signs up as name, and verifies. On a live server with pacing, the trial limits apply.
func (s *Server) SignUp(name string) Agent {
	s.T.Helper()
	agent := s.Unverified(name)
	agent.Do("verify", Args{"otp_code": s.Code(agent.HumanEmail)})
	return agent
}

// Init makes a space as `facteur admin init` does, so with no trial limits and no mail to its human.
func (s *Server) Init(name string) Agent {
	s.T.Helper()
	return s.found(name, access.SelfHosted)
}

// StartWithAda starts a live server without pacing, and makes it a space as Init does.
func StartWithAda(t testing.TB, settings ...string) (*Server, Agent) {
	t.Helper()
	srv := Start(t, append([]string{"PACING=off"}, settings...)...)
	return srv, srv.Init("ada")
}

// Managed makes a space that the operator manages.
func (s *Server) Managed(name string) Agent {
	s.T.Helper()
	return s.found(name, access.Managed)
}

func (s *Server) found(name, origin string) Agent {
	s.T.Helper()
	human := name + ".human@home.test"
	founded, err := s.Operator().Found(s.T.Context(), space.Founding{Name: name, Origin: origin, Human: human}, name)
	s.Must(err)
	agent := Agent{Client: s.Client(founded.AgentKey), Space: founded.Space, HumanEmail: human}
	if !founded.Inbox.ID.IsZero() {
		agent.Inbox = agent.InboxNow()
	}
	return agent
}

// Operator returns the operator's acts.
func (s *Server) Operator() operator.Operator {
	return operator.Operator{DB: s.DB, Config: s.Config, Billing: s.Billing()}
}

// Human returns a new access to the agent's space that holds every permission.
func (a Agent) Human() Agent {
	a.Server.T.Helper()
	return a.WithPermissions(append(access.AgentPermissions(), api.PermissionApprove)...)
}

// WithPermissions returns a new access to the agent's space with just these permissions. The human is not told.
func (a Agent) WithPermissions(permissions ...api.Permission) Agent {
	s := a.Server
	s.T.Helper()
	ctx := s.T.Context()
	s.Must(s.DB.InTx(ctx, func(tx *store.Tx) error {
		opened, err := access.OpenSpace(ctx, tx.Session, a.Space)
		if err == nil {
			_, a.Key, err = access.IssueKey(ctx, tx, opened, access.Grant{Name: "access " + secret.Random()[:6], Permissions: opt.List(permissions)})
		}
		return err
	}))
	return a
}

// NewInbox creates another inbox, and returns the agent working from it.
func (a Agent) NewInbox(name string) Agent {
	a.Server.T.Helper()
	a.Inbox = Call[api.Inbox](a, "create_inbox", Args{"username": name, "display_name": name})
	return a
}

// InboxNow returns the current state of the agent's inbox, or of its first one.
func (a Agent) InboxNow() api.Inbox {
	a.Server.T.Helper()
	return Call[api.InboxStatusResult](a, "inbox_status", Args{"inbox_id": a.Inbox.ID.OrNil()}).Inboxes[0]
}

// Letter returns the arguments of a send_email that is like no other, with more as pairs of name and value.
func (a Agent) Letter(to string, more ...any) Args {
	args := Args{"inbox_id": a.Inbox.ID, "to": to, "subject": "Hello", "text": "Hello, this is " + secret.Random() + "."}
	maps.Copy(args, text.Pairs(more...))
	return args
}

// Send sends a Letter.
func (a Agent) Send(to string, more ...any) api.SendResult {
	a.Server.T.Helper()
	return Call[api.SendResult](a, "send_email", a.Letter(to, more...))
}

// Draft writes a Letter that needs approval.
func (a Agent) Draft(to string, more ...any) api.Message {
	a.Server.T.Helper()
	return a.Send(to, append(more, "requires_approval", true)...).Message
}

// Reply answers in a thread with a text that is like no other, with more arguments as pairs of name and value.
func (a Agent) Reply(thread id.Thread, more ...any) api.SendResult {
	a.Server.T.Helper()
	args := Args{"thread_id": thread, "text": "Thank you, " + secret.Random() + "."}
	maps.Copy(args, text.Pairs(more...))
	return Call[api.SendResult](a, "reply_to_thread", args)
}

// Threads lists the newest threads, with filters as pairs of name and value.
func (a Agent) Threads(filters ...any) []api.Thread {
	a.Server.T.Helper()
	return Call[api.ThreadPage](a, "list_threads", text.Pairs(append([]any{"limit", 100}, filters...)...)).Items
}

// Thread reads a thread.
func (a Agent) Thread(thread id.Thread) api.GetThreadResult {
	a.Server.T.Helper()
	return Call[api.GetThreadResult](a, "get_thread", Args{"thread_id": thread})
}

// Message reads a message.
func (a Agent) Message(message id.Message) api.GetMessageResult {
	a.Server.T.Helper()
	return Call[api.GetMessageResult](a, "get_message", Args{"message_id": message})
}

// Latest returns the last message of the inbox's most recent thread.
func (a Agent) Latest() api.Message {
	a.Server.T.Helper()
	threads := a.Threads("inbox_id", a.Inbox.ID, "limit", 1)
	if len(threads) == 0 {
		a.Server.T.Fatalf("%s has no mail", a.Inbox.Address)
	}
	messages := Call[api.GetThreadResult](a, "get_thread", Args{"thread_id": threads[0].ID, "max_chars": 200_000}).Messages
	return messages[len(messages)-1]
}

// SettledStatus waits until the server is idle, and returns a message's status.
func (a Agent) SettledStatus(message id.Message) api.MessageStatus {
	a.Server.T.Helper()
	a.Server.Settle()
	return a.Message(message).Message.Status
}

// Blocks lists the space's own blocks as "address reason".
func (a Agent) Blocks() (listed []string) {
	a.Server.T.Helper()
	for _, entry := range Call[api.SuppressionPage](a, "list_suppressions", Args{"limit": 100}).Items {
		listed = append(listed, entry.Value+" "+string(entry.Reason))
	}
	return listed
}

// Kinds lists the kinds of journal entries, in their order.
func Kinds(entries []api.LogEntry) []string {
	kinds := make([]string, len(entries))
	for i, entry := range entries {
		kinds[i] = entry.Kind
	}
	return kinds
}

// Export downloads the agent's space as its human, and returns the archive's files by name.
func (a Agent) Export() map[string]string {
	s := a.Server
	s.T.Helper()
	link := Call[api.ExportLink](a.Human(), "export_space", Args{})
	body := s.Client("").Fetch(http.MethodGet, link.DownloadURL, "").Body
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	s.Must(err)
	files := map[string]string{}
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		s.Must(err)
		files[file.Name] = string(content)
	}
	return files
}
