from types import SimpleNamespace
from unittest.mock import Mock, call

from teachreg.classroom.sending import SETTING, send_at_once


def test_the_servers_own_connection_is_made_on_a_socket_that_does_not_wait():
    socket = Mock()

    class Connection:
        websocket_handler = socket

        def connect(self):
            return socket.connected()

    server = SimpleNamespace(web_app=SimpleNamespace(settings={SETTING: Connection}))
    send_at_once(server)
    assert server.web_app.settings[SETTING]().connect() is socket.connected.return_value
    assert socket.mock_calls == [call.set_nodelay(True), call.connected()]
