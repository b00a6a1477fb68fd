PYTHON ?= python3
VENV := .venv
CONSTRAINTS := constraints.txt
BIN := $(VENV)/bin
DEMO := outputs/demo

.PHONY: install test test-oldest lint demo gpu-check

install: $(VENV)/installed

$(VENV)/installed: setup.py $(CONSTRAINTS)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --constraint $(CONSTRAINTS) --editable '.[dev,onnx,demo]'
	scripts/install_spacy_model.sh $(BIN)/python
	touch $@

# xdist's own order would leave the files with few, slow tests to the end, and one worker idle.
test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

test-oldest:
	$(MAKE) test VENV=.venv-oldest CONSTRAINTS=constraints-oldest.txt

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

demo: install
	@if [ -f $(DEMO)/eval_results.json ]; then \
		echo "$(DEMO) holds a finished run. Delete it to train again."; cat $(DEMO)/eval_results.json; echo; \
	else \
		$(BIN)/focal-reasoner train demo --output_dir $(DEMO); \
	fi
	$(BIN)/focal-reasoner predict $(DEMO) examples/question.jsonl --matcher none
	$(BIN)/python examples/show_proof.py examples/question.jsonl

# It installs nothing, and takes the Python of .venv if there is one. That needs torch, transformers, accelerate and pytest.
gpu-check:
	PYTHONPATH=.:hub$${PYTHONPATH:+:$$PYTHONPATH} $(or $(wildcard $(BIN)/python),$(PYTHON)) benchmarks/gpu_check.py $(if $(REPORT),--output $(REPORT))
