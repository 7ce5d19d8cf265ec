"""A visitor without a browser: it speaks Streamlit's WebSocket protocol, so that dozens fit beside the server."""

import json
import re
import time
from contextlib import ExitStack

import httpx
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

PATIENCE = 240
PAGE = {"accept": "text/html"}


class Tab:
    """One browser profile with one tab. Each action returns when the page has run to its end."""

    def __init__(self, url):
        self.url = url
        self.origin = str(httpx.URL(url).copy_with(path="/")).rstrip("/")
        self.http = httpx.Client(follow_redirects=True, timeout=PATIENCE, trust_env=False)
        self._connection = ExitStack()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._connection.close()
        self.http.close()

    def connect(self, origin=None):
        self._connection.close()
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.http.cookies.jar)
        opening = connect(
            f"ws{self.url.removeprefix('http')}/_stcore/stream",
            origin=origin or self.origin,
            subprotocols=["streamlit"],
            additional_headers={"cookie": cookies},
            proxy=None,
            max_size=None,
            ping_interval=None,
        )
        self._socket = self._connection.enter_context(opening)

    def open(self, page="", query=""):
        self.http.get(f"{self.url}/{page}?{query}", headers=PAGE).raise_for_status()
        self.connect()
        self.query = query
        return self.go(page)

    def go(self, page):
        self._page = {"page_name": page}
        return self._run()

    def type(self, label, text):
        return self._run({"id": self._widget(label), "string_value": text})

    def click(self, label):
        return self._run({"id": self._widget(label), "trigger_value": True})

    def wait_for_jobs(self, seconds=PATIENCE):
        """Ask for progress as a browser does, until the page shows none."""
        deadline = time.monotonic() + seconds
        while self._watched:
            assert time.monotonic() < deadline, self.text
            time.sleep(self._watched.interval)
            self._run(fragment_id=self._watched.fragment_id, is_auto_rerun=True)
        return self

    def upload(self, name, size, blocks, purpose="vectors"):
        """Send one file as the upload box does, and return the answer."""
        listing = json.dumps([{"name": name, "size": size}]).encode() + b"\n"
        headers = {"x-embalign": "upload", "content-length": str(len(listing) + size)}
        body = (block for part in ([listing], blocks) for block in part)
        return self.http.post(f"{self.url}/api/upload?purpose={purpose}", content=body, headers=headers)

    def uploaded(self, upload_id, purpose="vectors"):
        """Tell the page that an upload has arrived, as the upload box does."""
        [box] = [widget.id for widget in self._widgets() if widget.id.endswith(f"upload-{purpose}")]
        event = json.dumps([{"event": "uploaded", "value": upload_id}])
        trigger = {"id": f"$$STREAMLIT_INTERNAL_KEY_{box}__events", "json_trigger_value": event}
        return self._run({"id": box, "json_value": "{}"}, trigger)

    @property
    def text(self):
        """All that the server sent for this page, tables included."""
        sent = b"\n".join(element.SerializeToString() for element in self._elements.values())
        return sent.decode(errors="ignore").replace("\\", "").replace("\u2060", "")

    @property
    def downloads(self):
        return [self.url + path for path in re.findall(r"/api/download/[0-9a-f]{32}", self.text)]

    @property
    def errors(self):
        return self._alerts(Alert.ERROR) + [e.exception.message for e in self._of_type("exception")]

    @property
    def warnings(self):
        return self._alerts(Alert.WARNING)

    def _alerts(self, kind):
        return [element.alert.body for element in self._of_type("alert") if element.alert.format == kind]

    def _of_type(self, name):
        return [element for element in self._elements.values() if element.HasField(name)]

    def _widgets(self):
        parts = (getattr(element, element.WhichOneof("type")) for element in self._elements.values())
        return [part for part in parts if hasattr(part, "id")]

    def _widget(self, label):
        found = [widget.id for widget in self._widgets() if getattr(widget, "label", None) == label]
        assert found, f"no widget {label!r}: {self.errors} {self.warnings}"
        return found[0]

    def _run(self, *widgets, **state):
        state |= self._page | {"query_string": self.query, "widget_states": {"widgets": widgets}}
        self._socket.send(BackMsg(rerun_script=state).SerializeToString())
        while True:
            message = ForwardMsg.FromString(self._socket.recv(PATIENCE))
            match message.WhichOneof("type"):
                case "new_session" if not message.metadata.run.fragment_ids:
                    self._elements, self._watched = {}, None
                case "delta" if message.delta.HasField("new_element"):
                    self._elements[tuple(message.metadata.delta_path)] = message.delta.new_element
                case "navigation":
                    self._page = {"page_script_hash": message.navigation.page_script_hash}
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "auto_rerun":
                    self._watched = message.auto_rerun
                case "script_finished" if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return self
