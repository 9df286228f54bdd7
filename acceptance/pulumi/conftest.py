import pytest

from harness.stack import Stack


@pytest.fixture
def stack(tmp_path, account):
    return Stack(tmp_path, account)
