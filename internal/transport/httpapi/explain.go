package httpapi

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/facteur-mail/facteur/internal/platform/refusal"
)

var idPattern = regexp.MustCompile(`^\^([a-z]+)_\[`)

// idSources names a tool that gives the ids of each prefix.
var idSources = map[string]string{
	"inb": "inbox_status", "thr": "list_threads", "msg": "get_thread", "att": "get_message, create_upload", "key": "list_keys",
	"dom": "list_domains", "evt": "list_webhook_deliveries", "aud": "list_audiences", "cmp": "list_campaigns",
}

// explain turns the validator's first finding into a refusal that the catalogues can word.
func explain(param string, failure *jsonschema.ValidationError) error {
	for len(failure.Causes) > 0 {
		failure = failure.Causes[0]
	}
	param = excerpt(strings.Join(append([]string{param}, failure.InstanceLocation...), "."))
	switch k := failure.ErrorKind.(type) {
	case *kind.Type:
		return refusal.Invalid(param, "type", "type", k.Want[0])
	case *kind.Enum:
		return refusal.Invalid(param, "choice", "choices", k.Want)
	case *kind.Pattern:
		if id := idPattern.FindStringSubmatch(k.Want); id != nil {
			return refusal.Invalid(param, "id", "prefix", id[1], "source", idSources[id[1]])
		}
		return refusal.Invalid(param, "pattern", "pattern", k.Want)
	case *kind.Format:
		return refusal.Invalid(param, k.Want)
	case *kind.MinLength:
		return refusal.Invalid(param, "blank")
	case *kind.MaxLength:
		return refusal.Invalid(param, "max_length", "max", k.Want)
	case *kind.MinItems:
		return refusal.Invalid(param, "blank")
	case *kind.MaxItems:
		return refusal.Invalid(param, "max_items", "max", k.Want)
	case *kind.MaxProperties:
		return refusal.Invalid(param, "max_items", "max", k.Want)
	case *kind.Minimum:
		return refusal.Invalid(param, "minimum", "min", k.Want.RatString())
	case *kind.Maximum:
		return refusal.Invalid(param, "maximum", "max", k.Want.RatString())
	case *kind.Required:
		return refusal.Invalid(param+"."+k.Missing[0], "blank")
	}
	return refusal.Invalid(param, "value")
}

// undecodable covers what a schema allows and a Go type does not, such as an integer past 64 bits.
func undecodable(err error) error {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return refusal.Invalid(mismatch.Field, "value")
	}
	return err
}
