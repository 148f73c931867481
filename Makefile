PYTHON ?= python3
VENV ?= .venv
EXTRAS ?= test,mcp
BIN := $(VENV)/bin

.PHONY: demo test lint lint-js install chrome

demo: install
	$(BIN)/browser-agent demo

test: install
	$(BIN)/pytest -q -n 3 --dist loadfile

lint: lint-js $(VENV)/.installed-$(if $(findstring dev,$(EXTRAS)),$(EXTRAS),dev)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The only target that needs Node (18.18 or newer).
lint-js: node_modules/.installed
	node_modules/.bin/tsc
	node_modules/.bin/eslint --max-warnings 0 browser_agent/browser/js

node_modules/.installed: package.json
	@command -v npm >/dev/null || { echo "Checking the page scripts needs Node and npm." >&2; exit 1; }
	npm install --include=dev --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

install: chrome $(VENV)/.installed-$(EXTRAS)

$(VENV)/.installed-%: pyproject.toml
	@test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV) || { $(call apt,python3-venv) && $(PYTHON) -m venv $(VENV); }
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@

# Where there is no apt-get, Selenium Manager fetches what is missing on the first run.
chrome:
	@command -v chromedriver >/dev/null || command -v google-chrome >/dev/null || ! test -f /etc/debian_version \
		|| grep -q ubuntu /etc/os-release || { $(call apt,chromium chromium-driver fonts-liberation); }

SUDO := $(shell test "$$(id -u)" = 0 || echo sudo)
apt = $(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(1)
