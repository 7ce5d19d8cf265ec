import shutil

import pytest

from tests.browser.driver import Server, Visitor
from tests.conftest import need


@pytest.fixture(scope="session")
def browser():
    executable = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    need(executable, "Chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture
def new_visitor(browser, request):
    """Makes visitors, each with a browser profile of their own."""
    made = []

    def make(server=None, **options):
        made.append(Visitor(browser, server or request.getfixturevalue("server"), **options))
        return made[-1]

    yield make
    for visitor in made:
        visitor.context.close()
        assert not visitor.outside_requests
        assert not visitor.script_errors


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
