"""The product as users install it, away from the checkout. Slow, so it runs only with `pytest -m installed`."""

import subprocess
import sys

import pytest

from tests.browser.driver import ROOT, Server
from tests.planted_files import planted_files

pytestmark = pytest.mark.installed


def run(*command):
    subprocess.run(command, check=True)


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("source", [wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_an_installed_copy_serves_the_demo(source, programs, tmp_path, new_visitor):
    run(programs / "pip", "uninstall", "--quiet", "--yes", "embalign")
    run(programs / "pip", "install", "--quiet", source(tmp_path))
    with Server(tmp_path, command=[programs / "embalign"], cwd=tmp_path) as server:
        visitor = new_visitor(server)
        assert "climate" in visitor.open("misaligned").text
        assert visitor.go("Axes").main.locator("[data-drawn]").count()


def test_streamlit_runs_a_checkout_with_only_its_requirements(programs, tmp_path, new_visitor):
    run(programs / "pip", "uninstall", "--quiet", "--yes", "embalign")
    run(programs / "pip", "install", "--quiet", "--requirement", ROOT / "requirements.txt")
    # The driver adds `serve --port N`, of which only N is wanted here.
    command = ["sh", "-c", 'exec "$0" run app.py --server.port "$3"', programs / "streamlit"]
    with Server(tmp_path, command=command) as server:
        visitor = new_visitor(server).open().upload(*planted_files(tmp_path)).wait_for("Added north, south")
        package = visitor.click("Package").page.get_by_role("link", name="Download the package")
        assert visitor.fetch(package).startswith(b"PK")
