import os

import pytest

from tests.support import browser


@pytest.fixture
def tab():
    if not browser.CHROMIUM:
        assert not os.environ.get("LABS_NEED_BROWSER"), "CI must run the browser tests"
        pytest.skip("no chromium on PATH, so the browser tests are skipped")
    with browser.page() as tab:
        yield tab
