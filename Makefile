NEW_ENOUGH = -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
PYTHON ?= $(shell for each in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$each $(NEW_ENOUGH) && echo $$each && exit; done; echo python3)
VENV ?= .venv
EXTRAS ?= test,mcp
BIN := $(VENV)/bin
# The tests start Python hundreds of times, and each start would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint lint-js install chrome unfit

demo: install
	$(BIN)/browser-agent demo

test: install
	$(BIN)/pytest -q -n 3 --dist loadfile --no-loadscope-reorder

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

# Not empty if the environment is missing, or of too old a Python. It is then made anew.
UNFIT := $(shell $(BIN)/python $(NEW_ENOUGH) || echo unfit)

unfit:
	@$(PYTHON) $(NEW_ENOUGH) || { echo "browser-agent needs Python 3.11 or newer, and $(PYTHON) is not." \
		"Install one, or name it: make PYTHON=/path/to/python" >&2; exit 1; }
	@test -z "$$(ls -A $(VENV) 2>/dev/null)" || test -f $(VENV)/pyvenv.cfg \
		|| { echo "$(VENV) is not a virtual environment." >&2; exit 1; }
	@test ! -f $(VENV)/pyvenv.cfg || echo "The Python of $(VENV) is too old or gone, so it is made anew."
	@$(PYTHON) -m venv --clear --without-pip $(VENV)

$(BIN)/pip: $(UNFIT)
	@test -x $@ || $(ADD_PIP) || { $(call apt,python3-venv) && $(ADD_PIP); }

$(VENV)/.installed-%: pyproject.toml $(UNFIT) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@

# Where there is no apt-get, Selenium Manager fetches what is missing on the first run.
chrome:
	@command -v chromedriver >/dev/null || command -v google-chrome >/dev/null || ! test -f /etc/debian_version \
		|| grep -q ubuntu /etc/os-release || { $(call apt,chromium chromium-driver fonts-liberation); }

ADD_PIP = $(BIN)/python -m ensurepip --default-pip >/dev/null
SUDO := $(shell test "$$(id -u)" = 0 || echo sudo)
apt = $(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $(1)
