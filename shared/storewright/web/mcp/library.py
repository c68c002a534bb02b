"""What the MCP server offers to read: the guide and the rules as resources, and a few prompts."""

from typing import TypedDict

from storewright.ai.prompts.guide import agent_guide
from storewright.ai.prompts.rules import compose_rule, rule_names, rule_summary
from storewright.errors import ApiError
from storewright.frozen import frozen

INSTRUCTIONS = (
    "These tools build and run a website or shop. Call getStoreOverview first: it has the guide and the "
    "store's structure. Read a rule with readRule before the first write in its area. Changes go to a "
    "working copy and can be undone; call publishSite only when the person asks for it. Any tool that "
    "writes also takes changeTitle: a few words by which the owner's History lists the change. For a "
    "tool that is not listed, use findTools and callTool."
)
_GUIDE = "drop-core://docs/agents"
_RULE = "drop-core://rules/"


class ListedResource(TypedDict):
    uri: str
    name: str
    description: str
    mimeType: str


class PromptArgument(TypedDict):
    name: str
    description: str
    required: bool


class ListedPrompt(TypedDict):
    name: str
    title: str
    description: str
    arguments: list[PromptArgument]


def resources() -> list[ListedResource]:
    guide = _resource(_GUIDE, "agents", "How an outside agent works on a store.")
    rules = [_resource(_RULE + name, name, rule_summary(name)) for name in rule_names()]
    return [guide, *rules]


def _resource(uri: str, name: str, description: str) -> ListedResource:
    return {"uri": uri, "name": name, "description": description, "mimeType": "text/markdown"}


def resource_text(uri: str) -> str:
    if uri == _GUIDE:
        return agent_guide()
    if uri.startswith(_RULE) and uri.removeprefix(_RULE) in rule_names():
        return compose_rule(uri.removeprefix(_RULE))
    raise ApiError("not_found", f"There is no such resource. Start with {_GUIDE}.", uri=uri)


@frozen
class _Prompt:
    title: str
    argument: str
    meaning: str
    # Stands in for an argument that is left out. Without one, the argument is required.
    default: str | None
    text: str


_PROMPTS = {
    "build-site": _Prompt(
        "Build a site",
        "brief",
        "What the site is for, who visits it and which pages it needs.",
        None,
        "Build this site:\n\n{}\n\nCall getStoreOverview, and read the rules for templates, CSS and design "
        "tokens. Keep what already fits. Then set the design tokens, write the schemas, register the "
        "collections, write the documents in every locale, write the layout and the templates, and add the "
        "pages to the menu. Check each kind of page with renderPage, look at it with lookAtPage at 1280 and "
        "390 px, and mend what you see. Finish with a link "
        "from getPreviewLink and a list of the placeholder text that I must replace. Do not publish.",
    ),
    "audit-site": _Prompt(
        "Audit the site",
        "focus",
        "What to look at most closely, such as search engines or accessibility.",
        "everything",
        "Audit this site, and change nothing. Focus on: {}\n\nCall getStoreOverview. Render every page and "
        "one entry of each collection with renderPage, in each locale. Look for its findings, missing or "
        "repeated titles and descriptions, skipped heading levels, untranslated or placeholder text, words "
        "fixed in templates, and pages that nothing links to. Report the most harmful first, each with its "
        "path, the evidence and the fix. Then ask me which to fix.",
    ),
    "translate-site": _Prompt(
        "Translate the site",
        "locale",
        'The language to translate into, such as "de" or "pt-BR".',
        None,
        "Translate this site into: {}\n\nCall getStoreOverview. If the locale is new, add it at the "
        "end of locales in store/{{storeId}}. List each collection in the default locale, following cursors, "
        "and write each entry under the same id in the new locale with updateStoreDocuments. Translate text, "
        "seo and slug; keep markup, references and files, and leave out general fields. Keep translations "
        "that exist. Add the fixed words to setup/translations. Check each kind of page with renderPage, and "
        "finish with a link from getPreviewLink. Do not publish.",
    ),
}


def prompts() -> list[ListedPrompt]:
    return [
        {
            "name": name,
            "title": each.title,
            "description": f"{each.title}, step by step.",
            "arguments": [{"name": each.argument, "description": each.meaning, "required": not each.default}],
        }
        for name, each in _PROMPTS.items()
    ]


def prompt_text(name: str, arguments: dict[str, str]) -> str:
    if name not in _PROMPTS:
        raise ApiError("not_found", f"There is no such prompt. The prompts are: {', '.join(_PROMPTS)}.")
    prompt = _PROMPTS[name]
    if not (value := arguments.get(prompt.argument, "").strip() or prompt.default):
        raise ApiError("invalid", f'Give "{prompt.argument}". {prompt.meaning}')
    return prompt.text.format(value)
