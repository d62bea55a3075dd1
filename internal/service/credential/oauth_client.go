package credential

import (
	"cmp"
	"context"
	"crypto/hmac"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/facteur-mail/facteur/gen/db"
	"github.com/facteur-mail/facteur/internal/platform/clock"
	"github.com/facteur-mail/facteur/internal/platform/secret"
	"github.com/facteur-mail/facteur/internal/platform/store"
)

// MaxMetadata is the size limit of what a client says of itself.
const MaxMetadata = 16 << 10

const (
	maxRedirects = 10
	maxName      = 50 // a key's 60, less room for a number
	fetchTimeout = 5 * time.Second

	// Anyone can register. Past the bound the oldest unused client goes, since refusing would shut everyone out.
	maxUnusedClients = 5000
	unusedClientLife = 7 * clock.Day
	idleClientLife   = 365 * clock.Day // well past its connections: clients keep their id and come back with it
)

const publicClient = "none"

var registeredID = regexp.MustCompile(`^[a-z2-7]+$`)

// AuthMethods are the ways in which a client can identify itself for tokens.
func AuthMethods() []string {
	return []string{publicClient, "client_secret_basic", "client_secret_post"}
}

// OAuthClient is what we keep of a client's metadata (RFC 7591 §2).
type OAuthClient struct {
	ID           string   `json:"client_id"`
	Name         string   `json:"client_name"`
	RedirectURIs []string `json:"redirect_uris"`
	AuthMethod   string   `json:"token_endpoint_auth_method"`
	Publisher    string   `json:"-"` // the host of its metadata document; empty if it registered itself
}

// Redirect returns the address that a request names, if it is the client's. A client with only one need not name it.
func (c OAuthClient) Redirect(uri string) (Redirect, error) {
	if uri == "" && len(c.RedirectURIs) == 1 {
		uri = c.RedirectURIs[0]
	}
	redirect, ok := parseRedirect(uri)
	if !ok || !slices.ContainsFunc(c.RedirectURIs, redirect.matches) {
		return Redirect{}, NewOAuthError(InvalidRequest, "redirect_uri is not one of the client's")
	}
	return redirect, nil
}

// Register stores a client, and returns it as stored, with its secret if it asked for one.
func (d OAuth) Register(ctx context.Context, asked OAuthClient) (c OAuthClient, clientSecret string, err error) {
	c = OAuthClient{ID: secret.Random(), Name: cleanName(asked.Name), RedirectURIs: asked.RedirectURIs, AuthMethod: asked.AuthMethod}
	unfit := func(uri string) bool { _, ok := parseRedirect(uri); return !ok }
	if n := len(c.RedirectURIs); n == 0 || n > maxRedirects || slices.ContainsFunc(c.RedirectURIs, unfit) {
		return c, "", NewOAuthError(InvalidRedirectURI, fmt.Sprintf(
			"give 1 to %d redirect_uris without fragments: https, http on loopback, or the application's own scheme", maxRedirects))
	}
	if !slices.Contains(AuthMethods(), c.AuthMethod) {
		c.AuthMethod = publicClient // RFC 7591 §3.2.1 lets us choose, and the answer says so
	}
	row := db.ClientInsertParams{ID: c.ID, Name: c.Name, RedirectUris: c.RedirectURIs, CreatedAt: d.DB.Now()}
	if c.AuthMethod != publicClient {
		clientSecret = secret.Random()
		row.SecretHash = secret.Hash(clientSecret)
	}
	return c, clientSecret, d.DB.InTx(ctx, func(tx *store.Tx) error {
		return cmp.Or(tx.ClientInsert(ctx, row), tx.ClientTrimUnused(ctx, maxUnusedClients))
	})
}

// FindClient returns a registered client, or fetches the metadata document that its id points to.
func (d OAuth) FindClient(ctx context.Context, clientID string) (OAuthClient, error) {
	if isDocument(clientID) {
		return d.fetchClient(ctx, clientID)
	}
	row, err := d.registered(ctx, clientID)
	return OAuthClient{ID: row.ID, Name: row.Name, RedirectURIs: row.RedirectUris}, err
}

// AuthenticateClient checks the secret of a client that has one. A document is not fetched again: whether it was
// good is in the consent.
func (d OAuth) AuthenticateClient(ctx context.Context, clientID, clientSecret string) error {
	if isDocument(clientID) {
		return nil
	}
	row, err := d.registered(ctx, clientID)
	if err == nil && row.SecretHash != nil && !hmac.Equal(row.SecretHash, secret.Hash(clientSecret)) {
		return NewOAuthError(InvalidClient, "the client's secret is wrong")
	}
	return err
}

func (d OAuth) registered(ctx context.Context, clientID string) (db.OauthClient, error) {
	if registeredID.MatchString(clientID) {
		if row, err := d.DB.ClientGet(ctx, clientID); !store.Missing(err) {
			return row, err
		}
	}
	return db.OauthClient{}, NewOAuthError(InvalidClient, "client_id is unknown; register again")
}

func isDocument(clientID string) bool {
	return strings.HasPrefix(clientID, "https://") && plainURI.MatchString(clientID)
}

// fetchClient follows draft-ietf-oauth-client-id-metadata-document, §3 and §4.
func (d OAuth) fetchClient(ctx context.Context, clientID string) (OAuthClient, error) {
	u, err := d.Web.Check(clientID)
	if err != nil || u.User != nil || len(u.Path) < 2 || path.Clean(u.Path) != strings.TrimSuffix(u.Path, "/") {
		return OAuthClient{}, NewOAuthError(InvalidClient, "client_id must be a public https address with a plain path")
	}
	var document struct {
		OAuthClient
		AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
	}
	if err := d.fetch(ctx, clientID, &document); err != nil { // whose cause would map the network for whoever asks
		return OAuthClient{}, NewOAuthError(InvalidClient, "the document at client_id cannot be fetched, or is not a small JSON object")
	}
	if document.ID != clientID {
		return OAuthClient{}, NewOAuthError(InvalidClient, "the document at client_id names another client_id")
	}
	if !slices.Contains(append(document.AuthMethods, cmp.Or(document.AuthMethod, publicClient)), publicClient) {
		return OAuthClient{}, NewOAuthError(InvalidClient, "a client with a metadata document must support the token_endpoint_auth_method none")
	}
	return OAuthClient{ID: clientID, Name: cleanName(document.Name), RedirectURIs: document.RedirectURIs, Publisher: u.Host}, nil
}

func (d OAuth) fetch(ctx context.Context, target string, into any) error {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target, nil)
	if err != nil {
		return err
	}
	req.Header = http.Header{"Accept": {"application/json"}, "User-Agent": {"Facteur"}}
	resp, err := d.Web.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("status %d", resp.StatusCode)
	}
	return json.NewDecoder(io.LimitReader(resp.Body, MaxMetadata)).Decode(into)
}

// cleanName makes a stranger's text one short line, with nothing in it that is invisible or reorders what follows.
func cleanName(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return cmp.Or(strings.TrimSpace(fmt.Sprintf("%.*s", maxName, strings.Join(words, " "))), "Assistant")
}

// Prune forgets the clients that have long been idle.
func (d OAuth) Prune(ctx context.Context) error {
	now := d.DB.Now()
	return d.DB.ClientPrune(ctx, db.ClientPruneParams{UsedBefore: now.Add(-idleClientLife), CreatedBefore: now.Add(-unusedClientLife)})
}
