"""What a model call cost, at the list prices of its day."""

from datetime import datetime
from decimal import Decimal

from storewright.ai.providers.catalog import OLLAMA, PROVIDERS, Provider
from storewright.ai.providers.types import CallUsage


def cost_usd(usage: CallUsage, at: datetime) -> Decimal | None:
    """The call's cost. None is unpriced, not free: the model is not listed, or the counts are absurd."""
    if isinstance(usage.billed_usd, int | float) and usage.billed_usd >= 0:
        return Decimal(str(usage.billed_usd))
    provider = _provider_of(usage.model)
    if provider and not provider.price_list:
        return Decimal(0) if provider == OLLAMA else None
    from genai_prices import Usage, calc_price

    image_tokens = {"output_image_tokens": usage.image_output} if usage.image_output else {}
    try:
        tokens = Usage(
            input_tokens=usage.input,
            output_tokens=usage.output,
            cache_read_tokens=usage.cached,
            cache_write_tokens=usage.cache_write,
            **image_tokens,
        )
        model = usage.model.removeprefix(f"{provider.id}/") if provider else usage.model
        price_list = provider.price_list if provider else None
        return calc_price(tokens, model, provider_id=price_list, genai_request_timestamp=at).total_price
    except (LookupError, ValueError):
        return None


def _provider_of(model: str) -> Provider | None:
    for provider in PROVIDERS:
        if model.startswith(f"{provider.id}/"):
            return provider
    # By family, since fallbacks and rolling aliases answer under ids that the catalogue lacks.
    family = model.partition("-")[0]
    for provider in PROVIDERS:
        if not provider.is_open and provider.default_model.startswith(f"{family}-"):
            return provider
    return None
