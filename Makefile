PLAYWRIGHT = npx playwright test --config tests
HAS_BROWSER = node -e "import('./tests/support/browser.mjs').then((it) => process.exit(it.findChromium() ? 0 : 1))"
HAS_FIREFOX = node -e "import('./tests/support/browser.mjs').then((it) => process.exit(it.findFirefox() ? 0 : 1))"
HAS_POSTGRES = node -e "import('./tests/support/postgres.mjs').then((it) => process.exit(it.findPostgres() ? 0 : 1))"
RELEASED = BROKER_BINARY=$(abspath $(or $(CARGO_TARGET_DIR),target))/release/decision-broker
QUICK = tests/unit/ $(patsubst %,e2e/%.spec,layout masking whole-change verdict-command)
DEPLOY_TOOLS = $(abspath .scratch/deploy-tools)
MUSL = $(subst arm64,aarch64,$(shell uname -m))-unknown-linux-musl
STATIC_PROFILE = release
SCRIPTS = 'client-sdk/**/*.{ts,mts,mjs}' 'client-sdk/entry/*.js' 'tests/**/*.{mjs,js,jsx}' '*.mjs'

.PHONY: build client packages static-binary browser firefox programs python demo demo-real test test-rust test-unit test-quick test-deploy record-pages lint format generate bench soak bench-real bench-fix bench-convert bench-import bench-live bench-mutants bench-quarantine bench-scenarios bench-similo bench-verdicts check-deploy
.NOTPARALLEL:

build: client
	cargo build --locked

client: node_modules/.package-lock.json
	npm run --silent build

# The tarballs that a suite installs. BROKER_BINARY names a binary to pack in place of a new build.
packages: client
	$(if $(BROKER_BINARY),,CARGO_PROFILE_RELEASE_STRIP=true cargo build --locked --release)
	rm -f packages/*.tgz
	node client-sdk/pack.mjs --out packages --binary "$(or $(BROKER_BINARY),$(or $(CARGO_TARGET_DIR),target)/release/decision-broker)"

# What deploy/Dockerfile copies. STATIC_BINARY names one to take in place of a new build.
static-binary:
ifndef STATIC_BINARY
	@command -v musl-gcc >/dev/null || tests/support/apt-install.sh musl-tools
	rustup target add $(MUSL)
	CC_$(subst -,_,$(MUSL))=musl-gcc cargo build --locked --profile $(STATIC_PROFILE) --target $(MUSL)
endif
	install -D --strip "$(or $(STATIC_BINARY),$(or $(CARGO_TARGET_DIR),target)/$(MUSL)/$(subst dev,debug,$(STATIC_PROFILE))/decision-broker)" packages/image/decision-broker

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

browser: node_modules/.package-lock.json
	@$(HAS_BROWSER) || { grep -qs '^ID=debian' /etc/os-release && { tests/support/apt-install.sh chromium-headless-shell || tests/support/apt-install.sh chromium; }; } || npx playwright install chromium

firefox: node_modules/.package-lock.json
	@$(HAS_FIREFOX) || tests/support/apt-install.sh firefox-esr

programs:
	@tests/support/need.sh sqlite3 openssl
	@$(HAS_POSTGRES) || tests/support/apt-install.sh postgresql

python:
	@python3 -c 'import ensurepip, venv' 2>/dev/null || tests/support/apt-install.sh python3-venv

demo-real: build browser python
	@node tests/demo/real/run.mjs

demo: build browser
	@node tests/demo/run.mjs

# One build serves both kinds of test: with the features that unit tests add, `build` would compile much twice.
test-rust:
	cargo build --locked --all-targets
	cargo test --locked

test: client browser firefox programs python lint test-rust
	$(PLAYWRIGHT) --project install real e2e sqlite postgres unit

test-unit: client
	$(PLAYWRIGHT) --project unit

test-quick: client browser test-rust
	$(PLAYWRIGHT) $(QUICK) --project unit e2e

# See tests/recorded/README.md.
record-pages: client browser
	cargo build --locked --all-targets
	rm -rf tests/recorded/*/
	RECORD_PAGES=1 $(PLAYWRIGHT) --project e2e --grep @page
	RECORD_PAGES=1 cargo test --locked recorded::

# ROWS chooses among those of tests/bench/speed/index.mjs, and ROUNDS sets how often those in a browser run.
bench: client browser programs python
	cargo build --locked --release --workspace
	@$(RELEASED) node tests/bench/speed/index.mjs $(ROWS)

soak: build programs
	SOAK_SECONDS=$${SOAK_SECONDS:-300} $(PLAYWRIGHT) --project e2e --reporter list soak

# APPS, AGES (old, new), PASSES, SEED (1) and JEV_SCORES choose among the runs; docs/measurements.md lists their words.
bench-real: build browser python
	@npx playwright test --config tests/real/bench.config.mjs

# APPS chooses among the suites of tests/upgrades.
bench-fix: build browser python
	@status=0; for set in tests/fix/bench.mjs tests/upgrades/fix.mjs; do \
	  node $$set || status=1; done; exit $$status

# APPS chooses among the suites of tests/upgrades.
bench-quarantine: build browser python
	@node tests/upgrades/quarantine.mjs

bench-convert: build browser python
	@node tests/upgrades/convert.mjs

# MUTANTS (1020), SEED (1) and APPS (example, django, gallery, effects) choose the mutants, or ONLY names some as task/seed.
bench-mutants: build browser python
	@npx playwright test --config tests/mutants/bench.config.mjs

# SIMILO is a checkout of github.com/michelnass/Similo2.
bench-similo: build browser
	@node tests/bench/similo.mjs "$(SIMILO)"

# SUITE is the folder of a suite that is ready to run, and ARGS are its arguments for `playwright test`.
bench-import: build browser programs
	@node tests/bench/import/index.mjs "$(SUITE)" $(ARGS)

# LIVE_RECIPES and LIVE_KEEP are folders outside this one, and ARGS are options; tests/live/README.md has them.
bench-live: build browser
	@node tests/live/bench.mjs $(ARGS)

# PASSES, SEED (1), SEEDS (3) and JEV_SCORES choose among the runs; docs/measurements.md lists their words.
bench-scenarios: build browser
	@npx playwright test --config tests/bench/scenarios.config.mjs

bench-verdicts: build browser python
	@status=0; for set in tests/bench/verdicts.mjs tests/upgrades/bench.mjs; do \
	  node $$set || status=1; done; exit $$status

# Building the client checks its types.
lint: client
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	npx buf lint
	for protocol in tests/released/*/protocol.binpb; do npx buf breaking --against $$protocol || exit; done
	npx eslint --max-warnings 0
	npx prettier --log-level warn --check $(SCRIPTS)
	rm -rf .scratch/generated && npx buf generate --output .scratch/generated
	diff -r .scratch/generated/client-sdk/src/broker/gen client-sdk/src/broker/gen || { echo 'The generated client is out of date: run make generate.'; exit 1; }

# The tests that need nginx, pgbouncer or Prometheus.
test-deploy: client browser programs
	@tests/support/need.sh jq nginx pgbouncer prometheus
	cargo build --locked --all-targets
	$(PLAYWRIGHT) --project deploy

check-deploy: export PATH := $(PATH):$(DEPLOY_TOOLS)/bin
check-deploy: STATIC_PROFILE = dev
check-deploy: test-deploy static-binary
	@tests/support/need.sh buildah
	@tests/support/need-conda.sh $(DEPLOY_TOOLS)
	helm lint --strict deploy/helm/decision-broker --set image.repository=decision-broker
	DECISION_BROKER_ADMIN_TOKEN=x POSTGRES_PASSWORD=x docker-compose --file deploy/compose.yaml config --quiet
	actionlint .github/workflows/release.yml deploy/github-actions*.yml
	npx playwright test --config tests/deploy/check.config.mjs

format: node_modules/.package-lock.json
	cargo fmt --all
	npx prettier --log-level warn --write $(SCRIPTS)

generate: node_modules/.package-lock.json
	npx buf generate
