"""Text out of other people's bytes."""

from storewright.decoding import encoding_of
from storewright.errors import ApiError


def text_of(content: bytes, content_type: str = "") -> str:
    """Decodes by the byte order mark, else the charset that the text or its type declares, else UTF-8."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(content_type, content)[1]


def uploaded_text(content: bytes, content_type: str = "") -> str:
    """As `text_of`, but an undeclared encoding is recognised, or the file refused. It blocks."""
    from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

    is_declared = http_content_type_encoding(content_type) or html_body_declared_encoding(content)
    # Zero bytes mean no text, unless a byte order mark says otherwise.
    if is_declared or b"\0" in content:
        return text_of(content, content_type)
    return content.decode(encoding_of(content, "Save it as UTF-8, and upload it again.")).removeprefix(
        "\ufeff"
    )


def markdown_of(html: str, url: str) -> str:
    """Converts a page, without its hidden text and with whole addresses in its links. It blocks."""
    from html_to_markdown import ConversionError, ConversionOptions, PreprocessingOptions, convert

    options = ConversionOptions(
        base_url=url,
        # A site's menu leads to its other pages, and some sites put every page inside a form.
        preprocessing=PreprocessingOptions(remove_navigation=False, remove_forms=False),
        compact_tables=True,
        inline_data_media="alt_text_only",
        infer_dimensions=False,
    )
    try:
        return (convert(html, options).content or "").strip()
    except ConversionError:
        raise ApiError("invalid", "This page's HTML cannot be read.") from None
