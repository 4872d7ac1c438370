"""The service behind quote.toml: it prices a hire, and is too busy for one request in fifty."""

import json
import random
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit


class Quotes(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if random.random() < 0.02:
            self.send_error(503)
            return
        days = int(parse_qs(urlsplit(self.path).query)["days"][0])
        total = 15 + days * (30 if days < 7 else 24)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"quote": {"days": days, "total": total}}).encode())


if __name__ == "__main__":
    port = int(sys.argv[1]) if sys.argv[1:] else 8000
    HTTPServer(("127.0.0.1", port), Quotes).serve_forever()
