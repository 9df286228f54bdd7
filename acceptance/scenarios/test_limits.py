"""Input past a limit is refused, within a cap on memory and CPU time."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.account import eventually
from harness.plugin import Plugin, said
from harness.workspace import is_instrumented

MIB = 1 << 20


def capped(tmp_path, environment, memory=256 * MIB):
    # The sanitizers reserve terabytes of address space.
    limits = [] if is_instrumented() else ["prlimit", f"--data={memory}", "--cpu=10"]
    return Plugin(tmp_path, environment, limits)


@pytest.mark.parametrize(
    ("reply", "limit"),
    [
        ({"body": " " * 1024, "repeat": 65 * 1024}, "limit of 64 MiB"),
        (
            {"body": " " * 1024, "repeat": 65 * 1024, "headers": {"Content-Length": ""}},
            "limit of 64 MiB",
        ),
        ({"body": "[", "repeat": 10 * MIB}, "limit of 128 levels"),
        ({"body": "0,", "repeat": 10 * MIB}, "limit of 2,000,000 values"),
        ({"body": '{"a": 1e99999}'}, "limit of 1,024 digits"),
        ({"body": "[" + "1e1000," * 1_000_000 + "0]"}, "its own size plus 1 MiB"),
        ({"body": '{"a": "b\\u0000c"}'}, "holds a NUL"),
    ],
    ids=["announced", "streamed", "deep", "wide", "number", "numbers", "nul"],
)
def test_an_api_reply(tmp_path, account, reply, limit):
    account.inject({"kind": "reply", "match": "regions"} | reply)
    with capped(tmp_path, account.environment) as plugin:
        plugin.configure()
        assert limit in plugin.read_data("spot_regions")[1]
    assert len(account.requests(path="regions")) == 1


@pytest.mark.parametrize(
    ("content", "limit"),
    [(None, "limit of 64 KiB"), ("[" * 60000, "limit of 128 levels")],
    ids=["endless", "deep"],
)
def test_a_token_file(tmp_path, account, content, limit):
    (tmp_path / "token").write_text(content or "")
    file = {
        "RXTSPOT_TOKEN": "",
        "RXTSPOT_TOKEN_FILE": str(tmp_path / "token") if content else "/dev/zero",
    }
    with capped(tmp_path, account.environment | file) as plugin:
        assert limit in plugin.configure()


def test_a_protocol_message(tmp_path, account):
    with capped(tmp_path, account.environment, memory=512 * MIB) as plugin:
        for value, limit in [
            ({"msgpack": b"\x91" * MIB}, "limit of 128 levels"),
            ({"json": b'{"a":' * MIB}, "limit of 128 levels"),
            ({"msgpack": b"\xdd\xff\xff\xff\xff\xc0"}, "not valid msgpack"),
        ]:
            assert limit in said(
                plugin.call("ReadResource", type_name="spot_cloudspace", state=value)
            )
        reply = plugin.parse("ReadResource", plugin.raw("ReadResource", bytes(256 * MIB + 1)))
        assert "limit of 256 MiB" in said(reply)


@pytest.mark.shipped
@pytest.mark.slow
def test_memory_stays_flat_over_hours_of_polls(tmp_path, account):
    account.switch(held="provisioning")
    account.add_cloudspace(padding="x" * 20000)
    with Plugin(tmp_path, account.environment | {"TFPLUGIN6_CLOCK_RATE": "10000"}) as plugin:
        plugin.configure()
        errors = []
        waiting = threading.Thread(
            target=lambda: errors.append(
                plugin.read_data("spot_kubeconfig", id="prod", timeouts={"read": "1000h"})[1]
            )
        )
        waiting.start()
        sizes = []
        for polls in (100, 820):  # Two hours apart, at one every 10 s.
            eventually(lambda wanted=polls: len(account.requests("GET")) > wanted)
            sizes.append(plugin.memory())
        plugin.call("StopProvider")
        waiting.join()
    assert "interrupted" in errors[0]
    assert sizes[1] - sizes[0] < 512  # KiB. Keeping each reply would add 14,000.


@pytest.mark.shipped
@pytest.mark.slow
def test_long_price_histories_are_not_all_kept(tmp_path, account):
    rows = [{"run_at": 1_700_000_000 + n, "hammer_price": 0.01} for n in range(100_000)]
    account.inject({"kind": "reply", "match": "history", "body": json.dumps({"history": rows})})
    with (
        capped(tmp_path, account.environment, memory=300 * MIB) as plugin,
        ThreadPoolExecutor(5) as threads,
    ):
        plugin.configure()
        for state, _ in threads.map(
            lambda n: plugin.read_data("spot_price_history", server_class=f"c{n}", limit=1),
            range(14),
        ):
            assert [each["unix_time"] for each in state["history"]] == [1_700_099_999]
