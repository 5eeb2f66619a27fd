"""Have a Jupyter server pass each of the kernel's messages to the browser at once.

TCP holds a small message back until the last one is acknowledged (Nagle's algorithm), and Linux waits 40 ms
before it acknowledges. A cell's output is a burst of small messages, so a picture would often be that late.
"""

from typing import Any

SETTING = "kernel_websocket_connection_class"


def send_at_once(server: Any) -> None:
    settings = server.web_app.settings
    usual: Any = settings[SETTING]  # whichever class the server was set to use

    class Prompt(usual):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings[SETTING] = Prompt
