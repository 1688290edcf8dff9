"""Bytes to lines of text, as a stream."""

import codecs
import io
import logging
from collections.abc import Iterable, Iterator
from typing import Any

from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_LINE_CHARACTERS

logger = logging.getLogger(__name__)

BLOCK_BYTES = 1 << 22
# Among all encodings, short Windows-1252 is taken for some other code page.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "cp932", "gb18030"]
_NOT_TEXT = "this is not text, a workbook or Parquet; save it as CSV, or give its --encoding"


def decode(stream: "io.BufferedReader[Any]", encoding: str | None, name: str) -> Iterator[str]:
    """Lines with their endings, which may be LF, CRLF or CR. An overlong one comes in pieces."""
    encoding = encoding or _detect(stream, name)
    text = io.TextIOWrapper(stream, encoding, newline="")
    count = 0
    try:
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            count += 1
            # Files that were joined end to end have a byte-order mark at each seam.
            yield line.replace("\ufeff", "")
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            count += error.object.count(b"\n", 0, error.start)
        cause = f"this is not {encoding} text; save the file as UTF-8, or give --encoding"
        raise InputError(cause, source=name, row=count + 1) from None
    finally:
        if not stream.closed:
            text.detach()  # Or the wrapper would close standard input.


def _detect(stream: io.BufferedReader, name: str) -> str:
    """The encoding of a file's first block or, from a pipe, of what has arrived."""
    import chardet

    block = stream.peek(BLOCK_BYTES)
    encoding = chardet.detect(block, include_encodings=_ENCODINGS, max_bytes=BLOCK_BYTES)[
        "encoding"
    ]
    if encoding is None:
        raise InputError(_NOT_TEXT, source=name)
    if encoding == "ascii":  # That is UTF-8 too, and other letters may yet come.
        return "utf-8"
    if not codecs.lookup(encoding).name.startswith("utf-8"):
        logger.warning("%s: read as %s; if letters look wrong, give --encoding", name, encoding)
    return encoding


def whole_lines(lines: Iterable[str], name: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            cause = f"the line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise InputError(cause, source=name, row=number)
        yield line
