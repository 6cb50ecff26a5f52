MODULES := . $(sort $(patsubst %/go.mod,%,$(shell find runtime/ext docs testdata -name go.mod)))
# The others hold only tests and examples.
PUBLISHED := $(foreach module,$(filter . runtime/%,$(MODULES)),$(if $(findstring /internal/,$(module)),,$(module)))
GOLANGCI_LINT ?= golangci-lint
FUZZTIME ?= 30s
comma := ,

# Runs a command in each module, and stops at the first failure.
each = @set -e; for module in $(MODULES); do echo "$$module: $(1)"; (cd $$module && $(1)); done

.PHONY: demo use quick test race fuzz integration lint lint-web vet generate check bench rehearse require release dist .bin/toolgen

demo:
	cd docs/examples && go generate ./weather
	cd docs/examples && go tool toolgen list ./weather ./notes
	cd docs/examples && go tool toolgen call -p ./weather get_weather city=Berlin unit=celsius
	cd docs/examples && go tool toolgen call -p ./notes notes_add text="buy milk"

# Points the module in the folder IN at this clone.
use:
	@.ci/use '$(IN)' $(PUBLISHED)

# The core's packages, without the scripts that compile programs.
quick:
	go test -short -vet=off ./...

# With RACE=1, the packages that share state between goroutines run under the race detector, and the others without it.
# The second list leaves out what links a provider's SDK, which takes many minutes to compile a second time.
RACED := /runtime(/(agent|mcptool|playground|search|store.*|toolcli|tooltest|internal/.*))?$$|/generator/internal/load$$
RACED := $(RACED)|/ext/(flow|flow/internal/.*|registry.*|sqlitememory|(otel|openapi|eino|genkit|fantasy)tool|internal/.*|builtin/(email|files|kv|lock|shell|wait|retrieval.*))$$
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

# The modules of runtime/ext take toolgen from the PATH, as a tool line would pass its requirements on to their users.
.bin/toolgen:
	go build -o $@ ./cmd/toolgen
generate check: export PATH := $(CURDIR)/.bin:$(PATH)

# Refreshes generated code, golden files and reference pages.
generate: .bin/toolgen
	$(call each,go generate ./...)
	UPDATE=1 go test ./generator/... ./runtime/dialect
	UPDATE=1 go test -C runtime/ext/builtin -count=1 .
	UPDATE=1 go test -C runtime/ext/cmd/toolrun -count=1 .
	UPDATE=1 go test -C testdata/libraries/typetables -count=1 .

# Fails if generated code is stale, or a go.mod is untidy.
check: .bin/toolgen
	$(call each,toolgen check ./...)
	$(call each,go mod tidy -diff)

bench:
	cd testdata/bench && go run ./call && go run ./generate && go run ./mcp && go run ./toolrun

# Makes a release and its archives from a copy of the checkout, and installs from them.
rehearse:
	go test -vet=off -tags integration,rehearsal -timeout 60m -run Rehearsal ./generator

# These take VERSION=vX.Y.Z; see docs/releasing.md.
require:
	@.ci/require '$(VERSION)' $(MODULES)

release:
	.ci/release '$(VERSION)' '$(PUBLISHED)' '$(MODULES)'

dist:
	.ci/dist '$(VERSION)'
