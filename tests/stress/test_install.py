"""The committed project, installed outside the checkout. These download its dependencies."""

import subprocess
import sys

import pytest

from support import ROOT, serving

pytestmark = pytest.mark.slow(minutes=1)


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_demo_and_the_ui_work_once_installed(tmp_path, way):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    pip, lrmc, package = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/lrmc", f"git+{ROOT.as_uri()}"
    if way == "wheel":
        subprocess.run([pip, "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, package], check=True)
        (package,) = tmp_path.glob("lrmc-*.whl")
    subprocess.run([pip, "install", "--quiet", "--no-compile", package], check=True)

    demo = subprocess.run([lrmc, "demo"], cwd=tmp_path, check=True, capture_output=True, text=True)
    assert "Simulated league" in demo.stdout
    assert (tmp_path / "lrmc-demo-site" / "site.css").exists()
    with serving([lrmc, "ui", "--db", "lrmc-demo.duckdb"], cwd=tmp_path) as ask:
        runs = ask("{ runsOrError { ... on Runs { results { status } } } }")["runsOrError"]["results"]
        assert {"status": "SUCCESS"} in runs
