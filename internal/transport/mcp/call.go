package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/facteur-mail/facteur/internal/platform/refusal"
	"github.com/facteur-mail/facteur/internal/platform/text"
	"github.com/facteur-mail/facteur/internal/service/access"
	"github.com/facteur-mail/facteur/internal/transport/httpapi"
)

// call answers with the result three ways, because clients show the model only one: structured, as a sentence,
// and as JSON text. A refusal is text alone, with its code and hint.
func (h *Handler) call(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	caller, exchange := access.From(ctx), exchangeOf(ctx)
	if exchange.calls.Add(1) > 1 { // the edge counted the request; the rest of a JSON-RPC batch is counted here
		if limited, isLimited := refusal.From(h.edge.Charge(caller)); isLimited {
			return refused(httpapi.Word(limited, caller.Language)), nil
		}
	}
	ctx, cancel := context.WithCancel(ctx) // the SDK lets a call outlive its request, and a wait would
	defer cancel()
	defer context.AfterFunc(exchange.request, cancel)()

	answer := h.edge.Call(ctx, req.Params.Name, req.Params.Arguments)
	if answer.Refusal != nil {
		return refused(answer.Refusal), nil
	}
	result := string(answer.Result)
	sentence, err := text.Result(caller.Language, req.Params.Name, result)
	if err != nil {
		sentence = err.Error() // the call has taken effect, so its result must still get through
	}
	return &sdk.CallToolResult{
		StructuredContent: exchange.out.standIn(piece{json: result}),
		Content: []sdk.Content{
			&sdk.TextContent{Text: sentence},
			&sdk.TextContent{Text: exchange.out.standIn(piece{json: result, quoted: true})},
		},
	}, nil
}

func refused(why *httpapi.Refusal) *sdk.CallToolResult {
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: why.String()}}}
}
