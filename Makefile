MODULES := . runtime/ext docs/examples testdata/bench testdata/browser testdata/libraries testdata/tokens
GOLANGCI_LINT ?= golangci-lint
FUZZTIME ?= 30s
comma := ,

# Runs a command in each module, and stops at the first failure.
each = @set -e; for module in $(MODULES); do echo "$$module: $(1)"; (cd $$module && $(1)); done

.PHONY: demo quick test race fuzz integration lint lint-web vet generate check bench rehearse release dist

demo:
	cd docs/examples && go generate ./weather
	cd docs/examples && go tool toolgen list ./weather ./notes
	cd docs/examples && go tool toolgen call -p ./weather get_weather city=Berlin unit=celsius
	cd docs/examples && go tool toolgen call -p ./notes notes_add text="buy milk"

# The core's packages, without the scripts that compile programs.
quick:
	go test -short -vet=off ./...

# With RACE=1, the packages that share state between goroutines run under the race detector, and the others without it.
# The second list leaves out what links a vendor's SDK, which takes many minutes to compile a second time.
RACED := /runtime(/(agent|mcptool|playground|search|store.*|toolcli|tooltest|internal/.*))?$$|/generator/internal/load$$
RACED := $(RACED)|/ext/(flow|flow/internal/.*|registry.*|sqlitememory|oteltool|openapitool|internal/.*|builtin/(email|files|kv|lock|shell|wait|retrieval.*))$$
test:
ifdef RACE
	@.ci/test '$(RACED)' $(MODULES)
else
	$(call each,go test -vet=off ./...)
endif

race:
	$(call each,go test -race -vet=off -timeout 30m ./...)

fuzz:
	.ci/fuzz $(FUZZTIME)

# Tests that need more than Go. Their names begin with TestIntegration.
integration:
	$(call each,go test -vet=off -tags integration -timeout 30m -run Integration ./...)

lint:
	$(call each,$(GOLANGCI_LINT) run --build-tags integration$(comma)rehearsal ./...)

# Lints and type-checks the scripts and style sheets of the pages. FIX=1 formats them too.
lint-web:
	.ci/web/check $(if $(FIX),--write)

vet:
	$(call each,go build -o /dev/null ./... && go vet -tags integration$(comma)rehearsal ./...)

# Refreshes generated code, golden files and reference pages.
generate:
	$(call each,go generate ./...)
	UPDATE=1 go test ./generator/...
	cd runtime/ext && UPDATE=1 go test ./builtin ./cmd/toolrun

# Fails if generated code is stale, or a go.mod is untidy.
check:
	go run ./cmd/toolgen check ./...
	cd runtime/ext && go tool toolgen check ./...
	cd docs/examples && go tool toolgen check ./...
	cd testdata/bench && go tool toolgen check ./...
	cd testdata/libraries && go tool toolgen check ./...
	$(call each,go mod tidy -diff)

bench:
	cd testdata/bench && go run ./call && go run ./generate && go run ./mcp && go run ./toolrun

# Makes a release and its archives from a copy of the checkout, and installs from them.
rehearse:
	go test -vet=off -tags integration,rehearsal -timeout 30m -run Rehearsal ./generator

# These take VERSION=vX.Y.Z; see docs/releasing.md.
release:
	.ci/release '$(VERSION)' $(MODULES)

dist:
	.ci/dist '$(VERSION)'
