"""Headless Chromium, driven over its DevTools pipe."""

import json
import os
import shutil
import subprocess

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-sync",
    "--disable-background-networking",
    "--disable-component-update",
    "--remote-debugging-pipe",
] + (["--no-sandbox"] if os.geteuid() == 0 else [])
# The keys that the browser itself acts on.
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27}


class Browser:
    def __init__(self, profile):
        program = os.environ.get("CHROMIUM") or shutil.which("chromium")
        assert program, "chromium is not on PATH, and CHROMIUM does not name it"
        # It takes commands on descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            [
                "sh",
                "-c",
                'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1',
                "sh",
                program,
                *FLAGS,
                f"--user-data-dir={profile}",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.unread, self.events, self.session, self.last_id = b"", [], {}, 0
        tab = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")

    def close(self):
        self.session = {}
        self.send("Browser.close")
        self.process.communicate(timeout=60)

    def receive(self):
        while b"\0" not in self.unread:
            chunk = self.process.stdout.read1()
            assert chunk, "Chromium has ended"
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def send(self, method, **parameters):
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.last_id:
            pass
        assert "result" in message, message
        return message["result"]

    def seen(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def resize(self, width, height=800):
        self.send(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )

    def load(self, method, **parameters):
        """Sends a command that loads a document, and waits until it has."""
        loads = len(self.seen("Page.loadEventFired"))
        self.send(method, **parameters)
        while len(self.seen("Page.loadEventFired")) == loads:
            self.receive()

    def open(self, path, fragment=""):
        self.load("Page.navigate", url=path.as_uri() + fragment)

    def go_in_history(self, steps):
        self.evaluate(
            f"""new Promise(done => {{
            addEventListener("popstate", () => done(), {{once: true}}); history.go({steps})}})"""
        )

    def evaluate(self, expression):
        answer = self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.textContent)"
        )

    def box(self, selector):
        return self.evaluate(
            f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()"
        )

    def mouse(self, action, x, y):
        self.send("Input.dispatchMouseEvent", type=action, button="left", clickCount=1, x=x, y=y)

    def click(self, selector):
        """With the mouse, so that it fails if something else lies on top."""
        box = self.evaluate(
            f"""{{const node = document.querySelector({json.dumps(selector)});
            node.scrollIntoView({{block: "center"}}); node.getClientRects()[0].toJSON()}}"""
        )
        for action in ("mousePressed", "mouseReleased"):
            self.mouse(action, box["x"] + min(20, box["width"] / 2), box["y"] + box["height"] / 2)

    def drag(self, selector, start, end):
        """From one part of the element's width to another."""
        box = self.box(selector)
        for action, part in ("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end):
            self.mouse(action, box["x"] + part * box["width"], box["y"] + 5)

    def type(self, text):
        self.send("Input.insertText", text=text)

    def press(self, *keys):
        for key in keys:
            fields = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            text = {"text": "\r"} if key == "Enter" else {}
            self.send("Input.dispatchKeyEvent", type="keyDown", **fields, **text)
            self.send("Input.dispatchKeyEvent", type="keyUp", **fields)
