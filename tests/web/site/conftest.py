import pytest
from hosting import SiteVisitor, WebHost


@pytest.fixture
def host(tmp_path):
    host = WebHost(tmp_path / "www")
    yield host
    host.stop()


@pytest.fixture
def arrive(browser, host):
    """A new browser profile. A script error, or a request that leaves the site, fails the test."""
    visitors = []

    def arrive(**options):
        visitors.append(SiteVisitor(browser, host, **options))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.page.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
