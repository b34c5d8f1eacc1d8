PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin

.PHONY: demo test bench docs format

# Play an evening on a scratch copy of the example party.
demo: $(VENV)/installed
	@scratch=$$(mktemp -d) && trap 'rm -rf "$$scratch"' EXIT && \
	cp party.example.toml "$$scratch/party.toml" && \
	for command in "damage marcus 5" "endturn" "speech --cha-roll 14" "rest"; do \
		printf '\n$$ hp %s\n' "$$command"; \
		HP_COMMIT= "$(BIN)/hp" --file "$$scratch/party.toml" $$command || exit; \
	done

test: $(VENV)/installed-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/pytest" --numprocesses auto -rfEs

bench: $(VENV)/installed
	"$(BIN)/python" benchmarks/run.py

# Rewrite the command reference, the output shown in the manual, and the README's picture.
docs: $(VENV)/installed
	"$(BIN)/python" docs/build.py

format: $(VENV)/installed-dev
	"$(BIN)/ruff" check --fix-only .
	"$(BIN)/ruff" format .

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" -m pip install --quiet --editable .
	touch "$@"

$(VENV)/installed-dev: $(VENV)/installed
	"$(BIN)/python" -m pip install --quiet --editable '.[dev]'
	touch "$@"
