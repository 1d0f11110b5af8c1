"""Usage: editor.py FILE

Edits FILE 1,000 times in `promptlint lsp`. Prints the median milliseconds from an edit to its diagnostics, and the
server's megabytes after the hundredth edit and after the last.
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import IO, Any

EDITS = 1000


def send(pipe: IO[bytes], method: str, params: object, **more: int) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    pipe.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Any:
    length = int(pipe.readline().split()[1])
    pipe.readline()
    return json.loads(pipe.read(length))


def megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1000


def main(file: Path) -> None:
    with subprocess.Popen(["promptlint", "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        send(server.stdin, "initialize", {"capabilities": {}}, id=1)
        receive(server.stdout)
        uri, text = file.resolve().as_uri(), file.read_text()
        item = {"uri": uri, "languageId": "markdown", "version": 0, "text": text}
        send(server.stdin, "textDocument/didOpen", {"textDocument": item})
        receive(server.stdout)

        times, memory = [], []
        for edit in range(1, EDITS + 1):
            change = {"text": f"{text}\nRun `du > /tmp/sizes-{edit}.txt`.\n"}
            params = {"textDocument": {"uri": uri, "version": edit}, "contentChanges": [change]}
            start = time.perf_counter()
            send(server.stdin, "textDocument/didChange", params)
            diagnostics = receive(server.stdout)["params"]["diagnostics"]
            times.append(1000 * (time.perf_counter() - start))
            assert f"sizes-{edit}.txt" in diagnostics[-1]["message"]
            if edit in (EDITS // 10, EDITS):
                memory.append(megabytes(server.pid))
    print(f"{statistics.median(times):.2f} {memory[0]:.0f} {memory[1]:.0f}")


main(Path(sys.argv[1]))
