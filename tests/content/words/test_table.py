import re
from importlib.resources import files

import pytest

from storewright.content.words.table import LANGUAGES, all_words


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_every_word_with_its_placeholders(language):
    def placeholders(words):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in words.items() if text}

    assert placeholders(all_words(language)) == placeholders(all_words("en"))


def test_the_built_in_templates_use_only_words_that_ship():
    markup = "".join(
        (files("storewright.core.render") / f"{name}.html").read_text("utf-8")
        for name in ("cart", "partials/buy", "partials/photos")
    )
    used = {f"cart.{word}" for word in re.findall(r'\{\{t "cart" "([^"]+)"', markup)}
    assert len(used) > 30
    assert used <= all_words("en").keys()
