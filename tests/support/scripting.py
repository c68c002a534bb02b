"""Scripts, and products for them to work on."""

RAISE = """export default async function (store, input) {
  let raised = 0;
  for await (const { path, values } of store.list("en/products", { where: { vendor: input.vendor } })) {
    const variants = values.variants.map((v) => ({ ...v, price: Math.floor(v.price * 1.1) + 0.95 }));
    await store.update(path, { variants });
    raised += 1;
  }
  return { raised };
}"""
BURTON = {"code": RAISE, "input": {"vendor": "Burton"}}


def script(body, **args):
    """`body` starts on line 2."""
    return {"code": f"export default async function (store, input) {{\n{body}\n}}", **args}


async def add_products(install, count):
    """Every other one is Burton's. Each costs 100."""
    code = """
    const { values } = await store.read("schemas/products");
    await store.update("schemas/products", { fields: [...values.fields, { key: "vendor", kind: "text" }] });
    for (let n = 0; n < input.count; n++) {
      const vendor = n % 2 ? "Other" : "Burton";
      const variants = [{ sku: `P${n}`, price: 100 }];
      await store.update(`en/products/p${n}`, { title: `P${n}`, vendor, variants });
    }"""
    await install.ok("runScript", script(code, input={"count": count}))


async def burton_prices(install, env="demo"):
    page = await install.api(
        "/admin/list", path="en/products", where={"vendor": "Burton"}, limit=200, env=env
    )
    return [each["values"]["variants"][0]["price"] for each in page["documents"]]
