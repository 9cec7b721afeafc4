# Every target needs only Go and make. `make test RACE=1` adds the race detector, which needs a C compiler.

GO_MODS := $(sort $(shell find . \( -name testdata -o -name node_modules -o -name '.?*' \) -prune -o -name go.mod -print))
MODULES := $(dir $(GO_MODS))
# These need no heavy download.
LIGHT_MODULES := ./ ./runtime/oteltool/ ./runtime/redisstore/ ./gen/analyzer/golangci/
TOOLGEN_MODULES := $(dir $(shell grep -l '/cmd/toolgen' $(GO_MODS)))

# $(call each,MODULES,COMMAND) runs COMMAND in all of MODULES, and fails if it failed in any.
each = @status=0; for module in $(or $(1),$(error no module to run $@ in)); do \
	echo "== $@ $$module"; (cd "$$module" && $(2)) || status=1; \
	done; exit $$status

# $(call tool,NAME) builds a program that .ci/tools pins, and gives its path.
tool = $(or $(shell go -C .ci/tools tool -n $(1)),$(error cannot build $(1)))

# go test would type-check every dependency for a few of the checks that `make vet` makes.
GO_TEST = go test -vet=off -timeout 45m $(if $(filter-out 0,$(RACE)),-race) ./...

.PHONY: test test-all demo bench generate check build vet lint tidy-check deadcode

test:
	@command -v redis-server >/dev/null || echo "redis-server is not on PATH: the Redis tests that start one are skipped"
	$(call each,$(LIGHT_MODULES),$(GO_TEST))

# Adds the modules that test against other libraries, and the root module's tests that install or cross-compile.
test-all: export TOOLGEN_TEST_ALL=1
test-all: test
	@command -v chromium >/dev/null || echo "chromium is not on PATH: the browser tests are skipped"
	$(call each,$(filter-out $(LIGHT_MODULES),$(MODULES)),$(GO_TEST))

demo:
	go run ./examples/quickstart

# A full run also rewrites the tables of docs/performance.md and redraws its chart. SEED picks the seeded workloads.
# For a part: make bench BENCHFLAGS='-workload small -time 50ms'
SEED ?= 1
PAGE := -page ../../docs/performance.md
bench:
ifdef BENCHFLAGS
	go -C examples/bench run . -seed $(SEED) $(BENCHFLAGS)
else
	@status=0; \
	go -C examples/bench run . -seed $(SEED) $(PAGE) -chart ../../docs/speed.svg || status=1; \
	for part in limits generate growth; do go -C examples/bench run ./$$part $(PAGE) || status=1; done; \
	go -C examples/providers run ./bench || status=1; \
	go -C e2e/libraries test -run NONE -bench . -benchtime 21x || status=1; \
	go -C e2e/tokens run ./cmd/bench || status=1; \
	go test -run NONE -bench . ./runtime/mcpclient ./runtime/paging || status=1; \
	exit $$status
endif

generate:
	$(call each,$(TOOLGEN_MODULES),go tool toolgen ./...)

check:
	$(call each,$(TOOLGEN_MODULES),go tool toolgen check ./...)

build:
	$(call each,$(MODULES),go build -o /dev/null ./...)

vet:
	$(call each,$(MODULES),go vet ./...)

lint:
	$(call each,$(MODULES),"$(call tool,golangci-lint)" run --allow-serial-runners ./...)

tidy-check:
	$(call each,$(MODULES) .ci/tools/,go mod tidy -diff)

# Lists the functions that no program or test of their module reaches.
deadcode:
	$(call each,$(MODULES),"$(call tool,deadcode)" -test ./...)
