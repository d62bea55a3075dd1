package main

import "fmt"

// A call is one use of a tool, by whichever interface.
type call struct {
	tool, arguments string
	check           func(answer []byte) bool
}

// A door turns a call into a request.
type door func(call) request

func overHTTP(c call) request { return request{"/v1/" + c.tool, c.arguments, c.check} }

// overMCP can use the call's own check: the quotes of the result's copy as text are escaped, so no field counts twice.
func overMCP(c call) request {
	return request{
		path: "/mcp",
		body: fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, c.tool, c.arguments),
		check: func(answer []byte) bool { // a refusal has no structured content
			return holds(answer, `"structuredContent":`) && (c.check == nil || c.check(answer))
		},
	}
}

// calls makes call number n for job number n.
func (f *facteur) calls(via door, nth func(n int) call) *load {
	return f.api.load(func(n int) request { return via(nth(n)) })
}
