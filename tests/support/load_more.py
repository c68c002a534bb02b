"""The sample's products, four at a time behind a "load more" link."""

_HTML = """<h1>{{title}}</h1>
<div data-sw-items>{{#list "products" order="price" limit=4 paged=true}}
{{element "product-card" href=@url title=title price=price image=image}}
{{/list}}</div>
{{#if @paging.next}}<a href="{{@paging.next}}" data-sw-more>{{t "loadMore"}}</a>{{/if}}"""


async def with_load_more(shop):
    template = {"schemaId": "general/pages/products"}
    version = (await shop.ok("readWebTemplate", template, env="prod"))["version"]
    await shop.ok("writeWebTemplate", template | {"html": _HTML, "baseVersion": version}, env="prod")
