# Every target sets up what it needs, in .venv. Choose another Python with: make PYTHON=python3.13
PYTHON ?= python3
VENV ?= .venv
RUN = $(VENV)/bin/python -m
INSTALL = pip install --constraint constraints.txt --editable
SOURCES = pyproject.toml constraints.txt
# Two test workers with one thread each; kernels must find this environment's Python first.
PYTEST = PATH="$(abspath $(VENV))/bin:$$PATH" OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(RUN) pytest

.PHONY: lab test test-browser test-install notebooks site slides results bench constraints

lab: $(VENV)/.course
	$(VENV)/bin/linklab

test: $(VENV)/.tools
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(PYTEST) -n 2 --dist worksteal --doctest-modules --doctest-glob="*.md" tests helpers linklab docs README.md
	$(PYTEST) -n 2 --dist loadscope --nbval --nbval-current-env --nbval-cell-timeout=300 notebooks/*.ipynb

test-browser: $(VENV)/.tools
	$(PYTEST) tests/browser

test-install: $(VENV)/.tools
	$(PYTEST) tests/install

notebooks: $(VENV)/.course
	$(RUN) linklab.publishing.publish execute

site: $(VENV)/.course
	$(RUN) linklab.publishing.publish site

slides: $(VENV)/.course
	$(RUN) linklab.publishing.publish slides

results: $(VENV)/.course
	$(RUN) scripts.results

bench: .venv-bench/.peers
	.venv-bench/bin/python -m tests.benchmarks.compare
	.venv-bench/bin/python -m tests.benchmarks.scale

# Pin the newest versions. Run it with the oldest Python supported, so that the pins suit all.
constraints:
	$(PYTHON) -m venv --clear build/pins
	build/pins/bin/python -m pip install ".[instructor,cluster,test]"
	build/pins/bin/python -m pip list --format=freeze --exclude linklab --exclude pip \
		--exclude setuptools > constraints.txt

$(VENV)/bin/pip .venv-bench/bin/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Link Lab needs Python 3.11 or later. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(@:/bin/pip=)

$(VENV)/.course: $(SOURCES) | $(VENV)/bin/pip
	$(RUN) $(INSTALL) .
	touch $@

$(VENV)/.tools: $(SOURCES) | $(VENV)/bin/pip
	$(RUN) $(INSTALL) ".[instructor,cluster,test]"
	touch $@ $(VENV)/.course

.venv-bench/.peers: $(SOURCES) tests/benchmarks/peers.txt | .venv-bench/bin/pip
	.venv-bench/bin/python -m $(INSTALL) . --requirement tests/benchmarks/peers.txt
	touch $@
