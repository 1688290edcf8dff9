"""Bytes to lines of text, as a stream."""

import codecs
import io
from collections.abc import Iterable, Iterator

from charset_normalizer import from_bytes

from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_LINE_CHARACTERS

_BLOCK_BYTES = 1 << 18
# Left to choose among all code pages, charset-normalizer misreads short Windows-1252 files.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def decode(stream: io.BufferedIOBase, encoding: str | None, name: str) -> Iterator[str]:
    """Blocks of text. The encoding is settled by the first block that is more than ASCII."""
    decoder = codecs.getincrementaldecoder(encoding or "ascii")()
    lines = 0
    try:
        while block := stream.read1(_BLOCK_BYTES):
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
    match = from_bytes(block, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        cause = "this is not UTF-8, UTF-16 or Windows-1252 text; give --encoding or --input-format"
        raise InputError(cause, source=name)
    return match.encoding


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
