TOOLS := scripts/with-tools
PORT ?= 8080

.PHONY: serve build test lint test-engine test-browser calibrate bench screenshots package

serve:
	$(TOOLS) trunk serve --port $(PORT)

build:
	$(TOOLS) trunk build

test: lint test-engine test-browser

lint: node_modules
	$(TOOLS) cargo fmt --check
	$(TOOLS) cargo fmt --check --manifest-path fuzz/Cargo.toml
	$(TOOLS) cargo clippy --locked --all-targets --all-features -- --deny warnings
	$(TOOLS) cargo clippy --locked --target wasm32-unknown-unknown --features site --lib --bin site -- --deny warnings
	scripts/need shellcheck
	shellcheck scripts/with-tools scripts/need scripts/bundle .ci/run
	npx eslint .
	npx tsc
	npx stylelint 'style/*.css'

test-engine:
	$(TOOLS) cargo test --locked --release --features calibrate
	$(TOOLS) cargo run --locked --release --features calibrate --bin calibrate -- --check

test-browser: build node_modules
	scripts/need chromium firefox-esr
	npx playwright test

calibrate:
	$(TOOLS) cargo run --locked --release --features calibrate --bin calibrate

bench: build node_modules
	$(TOOLS) cargo bench --locked --bench engine
	scripts/need chromium
	node benches/browser.js

screenshots: build node_modules
	scripts/need chromium
	node scripts/screenshots.js

package: build
	tar --create --gzip --file tokenpace-site.tar.gz --directory dist . --directory .. LICENSE

node_modules: package-lock.json
	scripts/need npm
	npm ci --no-audit --no-fund
	touch $@
