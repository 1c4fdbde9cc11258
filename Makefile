PYTHON ?= python3
BIN := .venv/bin
DEMO_MODEL := hf:HuggingFaceTB/SmolVLM-256M-Instruct

# One real use of each dependency.
SMOKE_TESTS := tests/catalog/test_compose.py tests/catalog/test_hub.py tests/catalog/test_hub_figures.py \
	tests/catalog/test_images.py tests/catalog/test_tables.py tests/commands/test_checking.py \
	tests/grading/test_pairs.py tests/test_smoke.py tests/suite/test_cost.py::test_prices \
	tests/authoring/importing/test_reading.py

# A server that is on the PATH already is not installed again.
LLAMA := $(if $(shell command -v llama-server),,.venv-llama/bin/llama-server)
LITELLM := $(if $(shell command -v litellm),,.venv-litellm/bin/litellm)
WITH_SERVERS := PATH="$$PATH:$(CURDIR)/.venv-llama/bin:$(CURDIR)/.venv-litellm/bin"

.PHONY: demo test test-lowest test-real-model test-llama-server test-litellm

# A real vision model on six starter problems. With a gate of 0, only an invalid run fails.
# Without image splitting this model is many times faster on a CPU.
demo: .venv/.local
	$(BIN)/pytest --model=$(DEMO_MODEL) starter --limit=1 --min-accuracy=0 \
		--param=max_tokens=200 --param=temperature=0 --param='chat_template_kwargs={do_image_splitting: false}'

# Three workers keep two cores busy, since many tests wait for a process or a server.
test: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest -n 3 --dist worksteal -m 'not (real_model or llama_server or litellm)'

test-lowest: .venv-lowest/.installed
	.venv-lowest/bin/pytest -n 2 --disable-warnings $(SMOKE_TESTS)

test-real-model: .venv/.dev .venv/.local
	$(BIN)/pytest -m real_model

test-llama-server: .venv/.dev $(LLAMA)
	$(WITH_SERVERS) $(BIN)/pytest -m llama_server tests/models/test_real_servers.py

test-litellm: .venv/.dev $(LLAMA) $(LITELLM)
	$(WITH_SERVERS) $(BIN)/pytest -m litellm tests/models/test_real_servers.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

.venv/.local: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[local]' torch==2.13.0
	touch $@

.venv-lowest/.installed: .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip install --quiet --python .venv-lowest --resolution lowest-direct --editable '.[import]'
	touch $@

.venv-llama/bin/llama-server:
	@command -v micromamba >/dev/null || { echo "put llama-server on the PATH, or micromamba to install it"; exit 1; }
	micromamba create --quiet --yes --prefix "$(CURDIR)/.venv-llama" --channel conda-forge 'llama.cpp=*=cpu*'

# Apart from .venv, since it pins versions of our own dependencies.
.venv-litellm/bin/litellm: | .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv-litellm
	$(BIN)/uv pip install --quiet --python .venv-litellm 'litellm[proxy]'
