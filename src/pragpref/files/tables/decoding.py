"""Bytes to lines of text, as a stream."""

import codecs
import io
import math
from collections.abc import Iterable, Iterator

from charset_normalizer import from_bytes

from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_LINE_CHARACTERS

BLOCK_BYTES = 1 << 18
# In order of preference. charset-normalizer's own ranking misreads short files, even valid UTF-8.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decode(stream: io.BufferedIOBase, encoding: str | None, name: str) -> Iterator[str]:
    """Blocks of text. The encoding is settled by the first block that is more than ASCII."""
    decoder = codecs.getincrementaldecoder(encoding or "ascii")()
    lines = 0
    try:
        while block := stream.read1(BLOCK_BYTES):
            if not encoding and (b"\0" in block or not block.isascii()):
                block += _rest_of_line(stream, block)
                encoding = _encoding_of(block, name)
                decoder = codecs.getincrementaldecoder(encoding)()
            text = decoder.decode(block)
            # Files that were joined end to end have a byte-order mark at each seam.
            yield text.replace("\ufeff", "")
            lines += text.count("\n")
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            lines += error.object.count(b"\n", 0, error.start)
        cause = f"this is not {encoding} text; save the file as UTF-8, or give --encoding"
        raise InputError(cause, source=name, row=lines + 1) from None


def _rest_of_line(stream: io.BufferedIOBase, block: bytes) -> bytes:
    """What it takes for the block to end on a whole character."""
    rest = b"" if block.endswith((b"\n", b"\n\0")) else stream.readline(MAX_LINE_CHARACTERS)
    half_a_utf16_newline = b"\0" in block and (len(block) + len(rest)) % 2
    return rest + stream.read(1) if half_a_utf16_newline else rest


def _encoding_of(block: bytes, name: str) -> str:
    matches = from_bytes(
        block, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    fitting = {encoding for match in matches for encoding in match.could_be_from_charset}
    encoding = min(fitting, key=_ENCODINGS.index, default=None)
    if encoding is None or (encoding != "utf_16" and block.count(0) > len(block) / 4):
        cause = (
            "this is not UTF-8, Windows-1252, or UTF-16 with a byte-order mark; "
            "give its --encoding, such as utf-16-le or cp1250"
        )
        raise InputError(cause, source=name)
    return encoding


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Lines with their endings, which may be LF, CRLF or CR."""
    pending, count = "", 0
    for block in blocks:
        lines = io.StringIO(pending + block, newline="").readlines()
        pending = lines.pop() if lines and not lines[-1].endswith("\n") else ""
        yield from lines
        count += len(lines)
        if len(pending) > MAX_LINE_CHARACTERS:
            cause = f"the line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise InputError(cause, source=name, row=count + 1)
    if pending:
        yield pending
