"""Where a tag's words are in its template, for edits that change no other byte."""

from collections.abc import Iterator

from storewright.content.templates.handlebars.scanner import Tag, Word


def placed_words(tag: Tag) -> Iterator[tuple[Word, int]]:
    position = 0
    for word in tag.words:
        position = tag.source.index(word.text, position)
        yield word, tag.start + position
        position += len(word.text)
