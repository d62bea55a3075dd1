export CGO_ENABLED ?= 0

TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

.PHONY: help build dist run test interop corpus bench soak race generate lint postgres

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  %-9s %s\n", $$1, $$2 }' Makefile

build: ## Build bin/facteur
	go build -o bin/facteur ./cmd/facteur

dist: ## Build archives and checksums in dist/, for each OS/ARCH in $TARGETS
	@.ci/dist $(TARGETS)

run: postgres build ## Run a server: a sandbox, unless FACTEUR_ settings say otherwise
	@exec bin/facteur serve

# The folder of refusals is new each time, so `go test` runs the tests that fill it instead of reusing their results.
# In the other, the packages share one migrated cluster to copy. go vet is left to `make lint`.
test: postgres ## Run the tests, and check that they provoke every declared refusal
	@seen=$$(mktemp -d) && clusters=$$(mktemp -d) && trap 'rm -r "$$seen" "$$clusters"' EXIT && \
		APPTEST_REFUSALS=$$seen PGTEST_CLUSTERS=$$clusters go test -vet=off ./... && go run ./cmd/refusalcheck "$$seen"

interop: postgres ## Check against other people's programs, installing them first
	@.ci/need-interop
	go test -tags interop -count=1 -timeout 40m ./internal/interop/...

corpus: ## Check the readers against the public samples in $FACTEUR_CORPUS
	go test -tags corpus -count=1 -v -run Corpus ./internal/mail/... ./internal/transport/...

bench: postgres build ## Measure the binary against its baselines
	@.ci/need-bench
	go run ./cmd/bench $(ROWS)

soak: postgres build ## Break two nodes under load for five minutes, then audit them
	go run ./cmd/soak $(SOAK)

# The packages whose goroutines share memory. The soak then covers them wired together.
CONCURRENT = $(addprefix ./internal/,platform/store platform/batch platform/jobs mail/courier service/message service/attachment service/journal \
	service/webhook service/thread transport/imap)

race: export CGO_ENABLED = 1
race: postgres ## Run the race detector, which needs a C compiler
	go test -race $(CONCURRENT)
	go build -race -o bin/facteur-race ./cmd/facteur
	CGO_ENABLED=0 go run ./cmd/soak -binary bin/facteur-race -kills 12 -freeze 0 -rate 15

generate: ## Regenerate gen/ and the generated docs
	go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen -config gen/api/config.yaml openapi.yaml
	go run github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen -config gen/client/config.yaml openapi.yaml
	go run github.com/sqlc-dev/sqlc/cmd/sqlc generate
	go run ./cmd/toolgen
	.ci/need-sdk && npm --prefix gen/ts --silent run generate
	go run ./cmd/settingsgen > docs/settings.md
	go run github.com/a-h/templ/cmd/templ generate -path internal/transport

lint: ## Run go vet and golangci-lint, tests included
	go vet -tags interop,corpus ./...
	golangci-lint run

postgres:
	@.ci/need-postgres
