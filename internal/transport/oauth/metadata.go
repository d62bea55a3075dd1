package oauth

import (
	"net/http"

	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/service/credential"
)

type object = map[string]any

const (
	codeGrant       = "authorization_code"
	refreshGrant    = "refresh_token"
	codeResponse    = "code"
	challengeMethod = "S256"
)

// describeResource follows RFC 9728 §2.
func (s *Server) describeResource(w http.ResponseWriter, r *http.Request) {
	answer(w, http.StatusOK, object{
		"resource":                 s.issuer(r) + connectPath,
		"resource_name":            "Facteur",
		"authorization_servers":    []string{s.issuer(r)},
		"scopes_supported":         access.HumanPermissions(),
		"bearer_methods_supported": []string{"header"},
	})
}

// describeServer follows RFC 8414 §2.
func (s *Server) describeServer(w http.ResponseWriter, r *http.Request) {
	issuer := s.issuer(r)
	answer(w, http.StatusOK, object{
		"issuer":                                         issuer,
		"authorization_endpoint":                         issuer + authorizePath,
		"token_endpoint":                                 issuer + tokenPath,
		"registration_endpoint":                          issuer + registerPath,
		"revocation_endpoint":                            issuer + revokePath,
		"scopes_supported":                               access.HumanPermissions(),
		"response_types_supported":                       []string{codeResponse},
		"response_modes_supported":                       []string{"query"},
		"grant_types_supported":                          []string{codeGrant, refreshGrant},
		"code_challenge_methods_supported":               []string{challengeMethod},
		"token_endpoint_auth_methods_supported":          credential.AuthMethods(),
		"revocation_endpoint_auth_methods_supported":     credential.AuthMethods(),
		"authorization_response_iss_parameter_supported": true,
		"client_id_metadata_document_supported":          s.oauth.Config.Live, // a sandbox fetches nothing, so its clients must register
	})
}
