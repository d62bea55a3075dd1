package credential

// The error codes of RFC 6749 §4.1.2.1 and §5.2, RFC 7591 §3.2.2 and RFC 8707 §2.
const (
	InvalidRequest          = "invalid_request"
	InvalidClient           = "invalid_client"
	InvalidGrant            = "invalid_grant"
	InvalidTarget           = "invalid_target"
	InvalidRedirectURI      = "invalid_redirect_uri"
	InvalidClientMetadata   = "invalid_client_metadata"
	UnsupportedGrantType    = "unsupported_grant_type"
	UnsupportedResponseType = "unsupported_response_type"
	AccessDenied            = "access_denied"
	TemporarilyUnavailable  = "temporarily_unavailable"
)

// OAuthError is a refusal in OAuth's terms. Its description is for a client's developer, and the RFCs keep it to ASCII.
type OAuthError struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

// NewOAuthError returns an OAuthError.
func NewOAuthError(code, description string) error { return &OAuthError{code, description} }

func (e *OAuthError) Error() string { return e.Code + ": " + e.Description }
