"""Ask a notebook's running kernel for the widgets that were saved without their state. No code is run."""

from contextlib import suppress
from pathlib import Path
from queue import Empty
from time import monotonic

from jupyter_client.blocking import BlockingKernelClient
from jupyter_core.paths import jupyter_runtime_dir

from ..player.replay import Left

PATIENCE = 5  # seconds; a kernel that takes longer is busy with a cell, or has died


def ask_kernel(connection_file: str, names: list[str]) -> dict[str, Left]:
    """Those of the named widgets that the kernel has, if it is still running."""
    client = BlockingKernelClient()
    try:
        client.load_connection_file(str(Path(jupyter_runtime_dir(), Path(connection_file).name)))
    except (OSError, ValueError):  # it has stopped, or ran on another computer
        return {}
    found, deadline = {}, monotonic() + PATIENCE
    client.start_channels(stdin=False, hb=False, control=False)
    try:
        with suppress(Empty):
            # What a kernel says before we have subscribed is lost, so first wait until we hear it.
            while not client.iopub_channel.socket.poll(50) and monotonic() < deadline:
                client.kernel_info()
            for name in names:
                content = {"comm_id": name, "data": {"method": "custom", "content": {"report": True}}}
                client.shell_channel.send(client.session.msg("comm_msg", content))
            last = client.kernel_info()  # the kernel answers in order
            while True:
                message = client.get_iopub_msg(timeout=max(0, deadline - monotonic()))
                if message["parent_header"].get("msg_id") == last:
                    break
                content = message["content"]
                if content.get("comm_id") in names and "report" in content["data"].get("content", {}):
                    state, scene = content["data"]["content"]["report"], bytes(message["buffers"][0])
                    found[content["comm_id"]] = Left.of(state, scene)
    finally:
        client.stop_channels()
    return found
