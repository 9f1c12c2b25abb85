import pytest


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="try more seeds and combinations")


@pytest.fixture(scope="session")
def thorough(request):
    return request.config.getoption("--thorough")
