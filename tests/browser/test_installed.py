"""The product as users install it, away from the checkout. Slow, so it runs only with `pytest -m installed`."""

import subprocess
import sys

import pytest

from tests.browser.driver import ROOT, Server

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
