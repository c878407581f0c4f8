"""The marking page's server. Each of its routes begins with a marker's token."""

import json
import logging
import sqlite3
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from tornado import web

from labkit.common import machine
from labkit.common.errors import LabsError
from labkit.instructor.marking.links import Links
from labkit.instructor.marking.session import Request, Session
from labkit.instructor.reports.rendering import render

HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # the address holds the token, and an answer may hold a link
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Handler(web.RequestHandler):
    def initialize(self, session: Session, links: Links) -> None:
        self.session, self.links = session, links

    def set_default_headers(self) -> None:
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        marker = self.links.marker_with(self.request.path.strip("/").partition("/")[0])
        if marker is None:
            raise web.HTTPError(403, reason="This link does not allow marking. Ask for a new one")
        self.marker = marker

    def write_error(self, status_code: int, **facts: Any) -> None:
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(f"{self._reason}.")


class Page(Handler):
    def get(self) -> None:
        self.write(render("marking/shell.html", lab=self.session.room.lab.outline, marker=self.marker))

    def post(self) -> None:
        headers = self.request.headers
        origin = urlsplit(headers.get("Origin", f"//{self.request.host}")).netloc
        if origin != self.request.host or headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
            raise web.HTTPError(403, reason="Another site may not mark")
        try:
            request = Request.from_json(json.loads(self.request.body))
        except (ValueError, TypeError, RecursionError):
            raise web.HTTPError(400, reason="That is no request of the marking page") from None
        try:
            self.write(self.session.answer(self.marker, request))
        except sqlite3.DatabaseError as error:
            self._unavailable(machine.explain_database(error, "the gradebook"))
        except LabsError as error:
            self._unavailable(str(error))

    def _unavailable(self, why: str) -> None:
        """The reason may name a student or a file, so only the terminal gets it."""
        print(f"labs: {why}", flush=True)
        raise web.HTTPError(
            503, reason="The gradebook cannot be used just now. The terminal of labs mark says why"
        )


class Script(Handler):
    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.write(Path(__file__).with_name("marking.js").read_bytes())


class Document(Handler):
    """A file that may hold a written answer. It is only downloaded, under a name that names nobody."""

    def get(self, key: str, number: str) -> None:
        room = self.session.room
        documents = room.documents(room.students[key]) if key in room.students else []
        if int(number) >= len(documents):
            raise web.HTTPError(404, reason="There is no such file")
        document = documents[int(number)]
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", f'attachment; filename="{document.plain_name}"')
        self.write(room.lab.store.file(document.digest))


def application(session: Session, links: Links) -> web.Application:
    logging.getLogger("tornado.access").disabled = True  # it would print the tokens
    shared = {"session": session, "links": links}
    handlers = {r"/\w+/": Page, r"/\w+/marking\.js": Script, r"/\w+/files/(\w+)/(\d{1,3})": Document}
    routes: list[Any] = [(path, handler, shared) for path, handler in handlers.items()]
    return web.Application(routes, default_handler_class=Handler, default_handler_args=shared)
