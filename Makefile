# Needs only Python, pip and make. uv goes into .uv, and the project into .venv.
# uv runs it on the Python of .python-version, which it downloads if the machine has none.
PYTHON ?= python3
UV := .uv/bin/uv
RUN := $(UV) run
# Each worker has one core, so BLAS and polars get one thread.
PYTEST := OPENBLAS_NUM_THREADS=1 POLARS_MAX_THREADS=1 $(RUN) pytest -n auto --dist loadgroup
TESTS ?= not integration and not slow

.PHONY: demo test integration lint stress benchmark docs live newest

demo: $(UV)
	$(RUN) --no-dev lrmc demo

test: $(UV)
	$(PYTEST) -m "$(TESTS)"

integration: $(UV)
	$(PYTEST) -m "integration and not slow"

lint: $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy --num-workers auto
	$(RUN) lint-imports

stress: $(UV)
	$(PYTEST) -m slow

# The newest release of every dependency, whatever its bounds. cfbd stays, for the reason in pyproject.toml.
newest: $(UV)
	UV_PROJECT_ENVIRONMENT=.uv/newest $(UV) sync
	$(UV) pip install --no-config --python .uv/newest --upgrade \
		$$($(UV) tree --frozen --depth 1 --prune cfbd | awk 'NR > 1 && / v[0-9]/ {print $$2}')
	OPENBLAS_NUM_THREADS=1 .uv/newest/bin/pytest -n auto --dist loadgroup

benchmark: $(UV)
	$(RUN) python benchmarks/speed.py $(ARGS)

live: $(UV)
	$(RUN) python -m lrmc.live $(SEASON)

docs: $(UV)
	$(RUN) python -m lrmc_assets.runtime.dictionary > docs/tables.md

$(UV):
	$(PYTHON) -m pip install --quiet --target .uv "uv>=0.9,<1"
