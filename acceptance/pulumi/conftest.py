import pytest

from harness.account import Account
from harness.stack import Stack


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    made = Stack(tmp_path_factory.mktemp("project"), Account())
    made.set_up()
    return made.path


@pytest.fixture
def stack(tmp_path, account, project):
    made = Stack(tmp_path, account)
    made.copy(project)
    yield made
    made.end_plugins()
