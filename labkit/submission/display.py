"""The notebook that the formgrader shows. Of a student's, only text and plain pictures get into it."""

import re
from typing import Any

from labkit import markup, notebook
from labkit.notebook import Cell
from labkit.sandbox import limits
from labkit.submission.lab import Lab
from labkit.submission.reading import HandedIn, text_of
from labkit.submission.repair import Repaired

NOT_FOUND = "*No answer was found in this cell. It may be in a comment nearby, or in the submitted file.*"
BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="


def graded_notebook(
    lab: Lab, work: Repaired, shown: dict[int, dict[str, Any]], verdicts: dict[str, Any]
) -> bytes:
    cells = []
    for index, item in enumerate(work.items):
        cell: Cell
        if item.slot is None:
            assert item.cell
            source = item.cell.source if item.cell.kind == "code" else markup.inert_markdown(prose(item.cell))
            cell, role = notebook.new_cell(item.cell.kind, source, f"own-{index}"), "own"
        else:
            cell, role = dict(lab.cells[item.slot]), lab.roles[item.slot]
        if role == "written" and cell["id"] in work.written:
            answer = work.written[cell["id"]]
            cell["source"] = markup.inert_markdown(prose(answer)) if answer else NOT_FOUND
        elif role == "test":
            verdict = verdicts[cell["id"]]
            cell["outputs"] = [(_stream if verdict["state"] == "passed" else _error)(verdict["message"])]
        elif cell["cell_type"] == "code":
            if item.cell:
                cell["source"] = notebook.split_hidden(item.cell.source)[0]
            fresh = _fresh(shown.get(index, {}))
            cell["outputs"] = fresh or _saved(item.cell.outputs if item.cell else None)
        cells.append(cell)
    return notebook.dump(notebook.new(cells, language_info={"name": "python", "pygments_lexer": "ipython3"}))


def prose(cell: HandedIn) -> str:
    """A markdown cell's text, with the pictures that were pasted into it."""
    text = cell.source
    for name, bundle in [*cell.attachments.items()][:50] if isinstance(cell.attachments, dict) else ():
        for kind in ("image/png", "image/jpeg"):
            if isinstance(bundle, dict) and (data := _picture(bundle.get(kind))):
                text = text.replace(f"(attachment:{name})", f"(data:{kind};base64,{data})", 1)
    return text


def _fresh(shown: dict[str, Any]) -> list[dict[str, Any]]:
    pictures = shown["pictures"] if isinstance(shown.get("pictures"), list) else []
    outputs = [_stream(shown.get("text")), *map(_figure, pictures), _error(shown.get("error"))]
    return [output for output in outputs if output]


def _saved(outputs: Any) -> list[dict[str, Any]]:
    """What the student saw, for cells that showed nothing here."""
    kept = []
    for output in outputs[:50] if isinstance(outputs, list) else ():
        match output:
            case {"data": {"image/png": picture}}:
                kept.append(_figure(picture))
            case {"data": {"text/plain": text}} | {"text": text}:
                kept.append(_stream(text))
    return [output for output in kept if output]


def _text(value: Any) -> str:
    text = text_of(value)[: limits.CELL_TEXT].encode(errors="replace").decode()
    return re.sub(r"\x1b\[[0-9;]*m|\x1b", "", text)


def _stream(value: Any) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": text} if (text := _text(value)) else {}


def _error(value: Any) -> dict[str, Any]:
    lines = _text(value).splitlines()
    return {"output_type": "error", "ename": "Error", "evalue": lines[0], "traceback": lines} if lines else {}


def _picture(value: Any) -> str:
    data = text_of(value).replace("\n", "")
    return data if data.isascii() and not data.encode().translate(None, BASE64) else ""


def _figure(value: Any) -> dict[str, Any]:
    data = _picture(value)
    return {"output_type": "display_data", "data": {"image/png": data}, "metadata": {}} if data else {}
