"""Messages between the grader and the guest: one JSON object a line, over a socket."""

from __future__ import annotations

import json
import socket
from collections import deque
from collections.abc import Sequence
from typing import Any

Message = dict[str, Any]
LONGEST_MESSAGE = 128 * 2**20
_CHUNK = 2**16


class Wire:
    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self.descriptors: list[int] = []
        """Those that came with the messages read so far."""
        self._lines: deque[bytearray] = deque()
        self._partial = bytearray()

    def send(self, message: Message, descriptors: Sequence[int] = ()) -> None:
        # The leading break ends whatever a dying process left half written.
        data = f"\n{json.dumps(message)}\n".encode()
        sent = socket.send_fds(self.socket, [data], descriptors) if descriptors else 0
        if sent < len(data):
            self.socket.sendall(data[sent:])

    def read(self, descriptors: int = 0) -> None:
        """Take in what has arrived. Raises EOFError when the other side is gone."""
        try:
            if descriptors:
                data, received, _, _ = socket.recv_fds(self.socket, _CHUNK, descriptors)
                self.descriptors += received
            else:
                data = self.socket.recv(_CHUNK)
        except ConnectionError:
            raise EOFError from None
        if not data or len(self._partial) > LONGEST_MESSAGE:
            raise EOFError
        self._partial += data
        if b"\n" in data:
            *lines, self._partial = self._partial.split(b"\n")
            self._lines.extend(filter(None, lines))

    def take(self) -> Message | None:
        """The next message that has been read. Student code can write here too, so noise is skipped."""
        while self._lines:
            try:
                message = json.loads(self._lines.popleft())
            except (ValueError, RecursionError):
                continue
            if isinstance(message, dict):
                return message
        return None

    def receive(self, descriptors: int = 0) -> Message:
        while (message := self.take()) is None:
            self.read(descriptors)
        return message
