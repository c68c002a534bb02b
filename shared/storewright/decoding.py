"""The text of a file that does not say how it is encoded: the right text, or a question."""

import re
from contextlib import suppress
from typing import NamedTuple

from storewright.errors import ApiError

# chardet's confidence is low for any table. Below these, its first choice was at times wrong on small files.
_LEAST_CONFIDENCE = 0.1
_LEAST_LEAD = 1.4
# One sign that is repeated, such as a price's €, scores as high as a word in some alphabet.
_LEAST_DISTINCT_BYTES = 4
# Outside Iceland, these are what another alphabet's letters turn into when they are read as Western.
_SELDOM_WESTERN = re.compile("[ðþýÐÞÝ]")
_JUDGED_BYTES = 200_000
_READINGS_SHOWN = 5
_GIVE_ENCODING = 'Give the "encoding" (--encoding) that reads right, or save the file as UTF-8.'


class _Reading(NamedTuple):
    encoding: str
    confidence: float
    text: str


def text_of(content: bytes, encoding: str | None = None) -> str:
    try:
        text = content.decode(encoding or encoding_of(content, _GIVE_ENCODING))
    except LookupError:
        raise ApiError("invalid", f'"{encoding}" is no encoding. {_GIVE_ENCODING}') from None
    except UnicodeError:
        raise ApiError(
            "invalid", f"This file is not text in {encoding or 'one encoding'}. {_GIVE_ENCODING}"
        ) from None
    if "\0" in text:
        raise ApiError("invalid", f"This file is not text in {encoding or 'one encoding'}. {_GIVE_ENCODING}")
    return text.removeprefix("\ufeff")


def encoding_of(content: bytes, advice: str) -> str:
    """Where the bytes leave doubt, the refusal shows their likely readings and ends with `advice`."""
    with suppress(UnicodeDecodeError):
        if "\0" not in content.decode():
            return "utf-8"
    sample = content[:_JUDGED_BYTES]
    if sample != content and b"\0" not in sample:
        # In a long file, the first line beyond ASCII may come late.
        sample = b"\n".join(line for line in content.splitlines() if not line.isascii())
        sample = sample[: sample.find(b"\n", _JUDGED_BYTES)] if b"\n" in sample[_JUDGED_BYTES:] else sample
    readings = _readings(sample, content)
    if not readings:
        raise ApiError("invalid", f"This file is not text, or mixes encodings. {advice}")
    best, *others = readings
    runner_up = others[0].confidence if others else 0
    is_varied = b"\0" in sample or sum(byte > 127 for byte in set(sample)) >= _LEAST_DISTINCT_BYTES
    is_clear = is_varied and best.confidence >= max(_LEAST_CONFIDENCE, _LEAST_LEAD * runner_up)
    # Western text has too few such letters to be clear, but chardet seldom takes other text for it.
    western = _Reading("Windows-1252", 0, sample.decode("windows-1252", "replace"))
    if is_clear or (best.text == western.text and not _SELDOM_WESTERN.search(best.text)):
        return best.encoding
    # It is the commonest by far, so it is always offered, and under its own name.
    readings = [western if each.text == western.text else each for each in readings]
    if western not in readings and "\ufffd" not in western.text:
        readings.append(western)
    raise ApiError("invalid", f"This file's encoding is in doubt. {_shown(readings)} {advice}")


def _readings(sample: bytes, content: bytes) -> list[_Reading]:
    """The sample's distinct readings, the likeliest first."""
    from chardet import detect_all

    readings: dict[str, _Reading] = {}
    for guess in detect_all(sample, ignore_threshold=True, prefer_superset=True):
        with suppress(UnicodeError, LookupError):
            if (name := guess["encoding"]) and (text := sample.decode(name, "replace")) not in readings:
                content.decode(name)
                readings[text] = _Reading(name, guess["confidence"], text)
        if len(readings) == _READINGS_SHOWN:
            break
    return list(readings.values())


def _shown(readings: list[_Reading]) -> str:
    texts = [reading.text.replace("\r", "\n") for reading in readings]
    # The two likeliest must not show the same cell, which would leave nothing to choose by.
    differing = (at for at, letters in enumerate(zip(*texts[:2], strict=False)) if len(set(letters)) > 1)
    at = next(differing, 0)
    start = max(at - 20, *(texts[0].rfind(mark, 0, at) + 1 for mark in "\n,;\t"))
    excerpts = (text[start : at + 30].partition("\n")[0] for text in texts)
    listed = (f'"{excerpt}" in {each.encoding}' for excerpt, each in zip(excerpts, readings, strict=True))
    return f"It may say {'; or '.join(listed)}."
