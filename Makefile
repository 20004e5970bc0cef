# Every target sets up what it needs, in .venv. Choose another Python with: make PYTHON=python3.13
# ARGS goes to the command, as in: make lab ARGS="--port 9000"
PYTHON ?= python3
export VENV ?= .venv
RUN = $(PYTHON) tasks.py python -m

.PHONY: lab test test-browser test-install test-versions test-windows
.PHONY: notebooks site slides results bench constraints

lab test:
	$(PYTHON) tasks.py $@ $(ARGS)

# Only set up.
$(VENV)/.tools: pyproject.toml constraints.txt
	$(PYTHON) tasks.py python -V

test-browser:
	$(RUN) pytest tests/browser $(ARGS)

test-install:
	$(RUN) pytest tests/install/test_pins.py tests/install/test_routes.py $(ARGS)

test-versions:
	$(RUN) pytest tests/install/test_versions.py $(ARGS)

test-windows:
	$(RUN) scripts.wine $(ARGS)

notebooks:
	$(RUN) linklab.publishing.publish execute $(ARGS)

site slides:
	$(RUN) linklab.publishing.publish $@ $(ARGS)

results:
	$(RUN) scripts.results $(ARGS)

bench: .venv-bench/.peers
	.venv-bench/bin/python -m tests.benchmarks.compare
	.venv-bench/bin/python -m tests.benchmarks.boosted
	.venv-bench/bin/python -m tests.benchmarks.embedding
	.venv-bench/bin/python -m tests.benchmarks.recipe
	.venv-bench/bin/python -m tests.benchmarks.scale

# This environment cannot wait for the pins that it is about to write.
constraints:
	$(PYTHON) -m venv build/pins
	build/pins/bin/python -m pip install --upgrade uv
	build/pins/bin/python -m scripts.pins $(ARGS)

.venv-bench/.peers: pyproject.toml constraints.txt tests/benchmarks/peers.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install -c constraints.txt -e . -r tests/benchmarks/peers.txt
	touch $@
