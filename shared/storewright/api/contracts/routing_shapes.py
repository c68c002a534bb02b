"""A redirect, as tools and routes both take it. It is apart from the routes, which load later."""

from typing import Annotated

from pydantic import Field

from storewright.api.shapes import Shape
from storewright.content.routing.redirects import MAX_ADDRESS

Url = Annotated[str, Field(max_length=MAX_ADDRESS)]


class Redirect(Shape):
    source: Url = Field(alias="from", description='The old address: "/old", "/?p=12" or "/blog/*".')
    redirect: Url | None = Field(
        default=None, description='The target in every language: a path, "/new/*" after a wildcard, or a URL.'
    )
    redirects: dict[str, Url] | None = Field(default=None, description="Instead, a target per locale.")
    temporary: bool = Field(default=False, description="302 instead of 301.")
    override_page: bool = Field(default=False, description="Redirect although a page is live there.")
    clear: bool = Field(default=False, description="Remove the redirect.")
