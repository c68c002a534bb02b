"""The providers and the models on offer, as data."""

import re

from storewright.ai.providers.types import Effort
from storewright.errors import ApiError, ErrorCode
from storewright.frozen import frozen

MODEL_NAME = re.compile(r"[^\s?#]{1,200}")


@frozen
class AttachmentLimits:
    """What one request's attachments may add up to, with room left for the rest of it."""

    # Before base64, which adds a third.
    bytes: int
    images: int
    pdf_pages: int
    text_bytes: int = 200_000


@frozen
class Provider:
    # Stored in history as a part's `issuer`, so it must never change.
    id: str
    label: str
    key_variable: str
    url_variable: str
    unavailable_code: ErrorCode
    allowance: AttachmentLimits
    # These four are empty for a server that its user runs.
    default_url: str = ""
    default_model: str = ""
    cheap_model: str = ""
    # This provider's id in genai-prices.
    price_list: str = ""
    workspace_variable: str | None = None
    # It serves too many models to curate. Any that it lists can be named, as {provider}/{model}.
    is_open: bool = False

    @property
    def credential_variables(self) -> str:
        """The settings that a refused key may be due to, as a message names them."""
        if self.workspace_variable:
            return f"{self.key_variable} and {self.workspace_variable}"
        return self.key_variable

    @property
    def enabled_by(self) -> str:
        return self.key_variable if self.default_url else self.url_variable


@frozen
class Model:
    id: str
    label: str
    provider: Provider
    aliases: tuple[str, ...] = ()
    lowest_effort: Effort = "low"

    @property
    def wire_id(self) -> str:
        return self.id.removeprefix(f"{self.provider.id}/")


GEMINI = Provider(
    id="gemini",
    label="Gemini",
    key_variable="GEMINI_API_KEY",
    url_variable="GOOGLE_GEMINI_BASE_URL",
    default_url="https://generativelanguage.googleapis.com",
    unavailable_code="gemini_unavailable",
    default_model="gemini-flash-latest",
    cheap_model="gemini-flash-lite-latest",
    price_list="google",
    # A request is at most 20 MB.
    allowance=AttachmentLimits(13_000_000, images=100, pdf_pages=1000),
)
ANTHROPIC = Provider(
    id="anthropic",
    label="Claude",
    key_variable="ANTHROPIC_API_KEY",
    url_variable="ANTHROPIC_BASE_URL",
    default_url="https://api.anthropic.com",
    unavailable_code="claude_unavailable",
    default_model="claude-sonnet-5-5",
    cheap_model="claude-haiku-5-5",
    price_list="anthropic",
    # A request is at most 32 MB.
    allowance=AttachmentLimits(21_000_000, images=100, pdf_pages=100),
    workspace_variable="ANTHROPIC_WORKSPACE_ID",
)
OPENAI = Provider(
    id="openai",
    label="OpenAI",
    key_variable="OPENAI_API_KEY",
    url_variable="OPENAI_BASE_URL",
    default_url="https://api.openai.com/v1",
    unavailable_code="openai_unavailable",
    default_model="gpt-6.2-sol",
    cheap_model="gpt-6-luna",
    price_list="openai",
    allowance=AttachmentLimits(21_000_000, images=100, pdf_pages=100),
)
# What any model behind these is likely to take.
_MODEST = AttachmentLimits(13_000_000, images=20, pdf_pages=100)
OPENROUTER = Provider(
    id="openrouter",
    label="OpenRouter",
    key_variable="OPENROUTER_API_KEY",
    url_variable="OPENROUTER_BASE_URL",
    default_url="https://openrouter.ai/api/v1",
    unavailable_code="openrouter_unavailable",
    default_model="openrouter/anthropic/claude-sonnet-5.5",
    cheap_model="openrouter/google/gemini-3.5-flash-lite",
    price_list="openrouter",
    allowance=_MODEST,
    is_open=True,
)
OLLAMA = Provider(
    id="ollama",
    label="Ollama",
    key_variable="OLLAMA_API_KEY",
    url_variable="OLLAMA_HOST",
    unavailable_code="ollama_unavailable",
    allowance=_MODEST,
    is_open=True,
)
COMPATIBLE = Provider(
    id="openai-compatible",
    label="The OpenAI-compatible server",
    key_variable="OPENAI_COMPATIBLE_API_KEY",
    url_variable="OPENAI_COMPATIBLE_BASE_URL",
    unavailable_code="compatible_unavailable",
    allowance=_MODEST,
    is_open=True,
)
# The first that is set up supplies the default model.
PROVIDERS = (GEMINI, ANTHROPIC, OPENAI, OPENROUTER, OLLAMA, COMPATIBLE)

AGENT_MODELS = (
    Model("gemini-flash-latest", "Gemini Flash", GEMINI, ("flash", "gemini-flash")),
    Model("gemini-pro-latest", "Gemini Pro", GEMINI, ("pro", "gemini-pro")),
    Model("gemini-4-argon", "Gemini Argon", GEMINI, ("argon", "gemini-argon")),
    Model("gemini-3.8-flash", "Gemini 3.8 Flash", GEMINI),
    Model("gemini-3.1-pro-preview", "Gemini 3.1 Pro", GEMINI),
    Model("claude-sonnet-5-5", "Claude Sonnet", ANTHROPIC, ("sonnet", "claude-sonnet")),
    Model("claude-opus-5-5", "Claude Opus", ANTHROPIC, ("opus", "claude-opus")),
    Model("claude-fable-5-1", "Claude Fable", ANTHROPIC, ("fable", "claude-fable")),
    Model("gpt-6.2-sol", "GPT Sol", OPENAI, ("gpt", "sol")),
    Model("gpt-6.2-astra", "GPT Astra", OPENAI, ("astra",)),
    Model("gpt-6.1-terra", "GPT Terra", OPENAI, ("terra",)),
    Model(OPENROUTER.default_model, "Claude Sonnet, through OpenRouter", OPENROUTER),
)
CHEAP_MODELS = (
    Model("gemini-flash-lite-latest", "Gemini Flash Lite", GEMINI, lowest_effort="minimal"),
    Model("claude-haiku-5-5", "Claude Haiku", ANTHROPIC),
    Model("gpt-6-luna", "GPT Luna", OPENAI),
    Model(OPENROUTER.cheap_model, "Gemini Flash Lite, through OpenRouter", OPENROUTER),
)
IMAGE_MODELS = (
    Model("gemini-3.1-flash-lite-image", "Nanobanana Lite", GEMINI, ("lite", "nanobanana-lite")),
    Model("gemini-3-pro-image", "Nanobanana Pro", GEMINI, ("pro", "nanobanana-pro")),
)
MODELS = {model.id: model for model in (*AGENT_MODELS, *CHEAP_MODELS)}


def provider_named(name: str) -> Provider:
    for provider in PROVIDERS:
        if provider.id == name:
            return provider
    raise ApiError("invalid", f"The providers are: {', '.join(each.id for each in PROVIDERS)}.")


def model_of(provider: Provider, name: str) -> Model:
    """A model that is not curated, by its provider's name for it."""
    name = name.strip().removeprefix(f"{provider.id}/")
    if not MODEL_NAME.fullmatch(name) or (not provider.is_open and "/" in name):
        raise ApiError("invalid", f'"{name[:100]}" is not a model\'s name.')
    return Model(f"{provider.id}/{name}" if provider.is_open else name, name, provider)


def added_models(setting: str) -> list[Model]:
    try:
        named = (entry.partition("/") for entry in setting.replace(",", " ").split())
        return [model_of(provider_named(provider), name) for provider, _, name in named]
    except ApiError as error:
        raise ApiError(
            "invalid", f"STOREWRIGHT_MODELS lists {{provider}}/{{model}}. {error.message}"
        ) from None


def image_model(name: str) -> Model:
    """The image model with this id or alias; the first for any other name."""
    wanted = name.strip().lower()
    return next((model for model in IMAGE_MODELS if wanted in (model.id, *model.aliases)), IMAGE_MODELS[0])


def effort_for(model: Model, effort: Effort) -> Effort:
    return model.lowest_effort if effort == "minimal" else effort
