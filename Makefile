PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test test-postgresql trials lint peers messages pins

demo: .venv/demo
	$(BIN)/movierec demo $(if $(PORT),--port $(PORT))

# The tests start hundreds of Python processes, and each would compile the project afresh.
unexport PYTHONDONTWRITEBYTECODE

# More workers than cores, since many tests wait for a server or a timer.
# OpenBLAS's idle threads would spin on those cores, so they are told to sleep at once.
test: export OPENBLAS_THREAD_TIMEOUT := 4
test: .venv/dev
	$(BIN)/pytest --numprocesses 3 --dist loadgroup

# Tests marked `processes` start their own servers of both kinds, so `make test` covers them.
# The engines use no database, and the browser's tests add nothing to those of the pages here.
test-postgresql: .venv/dev
	$(BIN)/python -m tests.processes.servers $(BIN)/pytest --numprocesses 2 \
		-m "not processes and not browser" --ignore tests/engine --ignore tests/evaluation \
		--ignore tests/opinions/test_engine.py $(TESTS)

# As root. Needs micromamba, npm, and Debian's buildah, debootstrap and firefox-esr.
trials: .venv/dev
	$(INSTALL) --group trials
	test -d .venv/trials || micromamba create --quiet --yes --prefix $(CURDIR)/.venv/trials \
		--channel conda-forge geckodriver seaweedfs
	npm install --silent --prefix .venv/trials oidc-provider@8
	$(BIN)/pytest tests/trials/test_*.py

lint: export MOVIEREC_HOME := $(CURDIR)/.venv/home
lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# Needs GNU gettext. The compiled file is committed, so that installing doesn't.
messages: export MOVIEREC_HOME := $(CURDIR)/.venv/home
messages: .venv/dev
	$(BIN)/movierec makemessages --locale vi --extension html,txt,py --no-location --no-obsolete \
		--no-wrap --ignore tests --ignore benchmarks
	$(BIN)/movierec compilemessages --locale vi --ignore .venv

# The libraries that benchmarks/ compares with.
peers: .venv/dev
	$(INSTALL) --group peers

# Needs uv.
pins:
	uv export --quiet --no-header --no-hashes --no-annotate --no-emit-project --all-extras \
		--all-groups --output-file constraints.txt

.venv/demo: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	@echo "Installing movierec into .venv"
	$(INSTALL) --editable ".[demo]"
	@touch $@

# Most of the tools' modules are never imported, and Python compiles the rest as it goes.
.venv/dev: .venv/demo
	@echo "Installing the test tools"
	$(INSTALL) "pip>=25.1"
	$(INSTALL) --no-compile --editable ".[demo,s3]" --group dev
	@touch $@
