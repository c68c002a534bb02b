import { app, can, core } from "../lib/api.js";
import { attempt, dialog, h, muted, table, toast } from "../lib/ui.js";
import { view } from "../lib/view.js";

/** Saves a whole number, or "not counted" when it is emptied. It saves nothing else. */
function countBox(env, product, sku, count, placeholder) {
  const problem = h("small", { className: "problem", role: "status" });
  const save = async ({ target }) => {
    const text = target.value.trim();
    const isCount = /^\d{0,9}$/.test(text);
    target.ariaInvalid = isCount ? null : "true";
    problem.textContent = isCount ? "" : "Not saved: type a whole number, such as 4.";
    if (!isCount) return;
    await core("/project/stock/set", { env, counts: [{ product, sku, count: text ? Number(text) : null }] });
    toast(text ? "Stock saved." : `${sku} is no longer counted, so it never runs out.`);
  };
  // A box of the type "number" gives what it cannot read as "", which here means no limit.
  const box = h("input", {
    inputMode: "numeric",
    value: count ?? "",
    ariaLabel: `${sku} in ${env}`,
    placeholder,
    disabled: !can(env === "prod" ? "publish" : "content.write"),
    onchange: (event) => attempt(() => save(event)),
  });
  return [box, problem];
}

async function liveVariants(product) {
  const path = `${app.locales[0]}/products/${product}`;
  try {
    return (await core("/admin/read", { env: "prod", path, fields: ["variants"] })).values.variants ?? [];
  } catch (error) {
    if (error.code !== "not_found") throw error;
    return [];
  }
}

export function editStock(product, variants) {
  const draw = async () => {
    const counts = (env) => core("/project/stock/read", { env, product }).then(({ stock }) => stock);
    const [live, demo, published] = await Promise.all([counts("prod"), counts("demo"), liveVariants(product)]);
    // Until a new SKU is published, the live site sells and counts the old one.
    const skus = new Set([...variants, ...published].map((variant) => variant?.sku).filter(Boolean));
    const line = (sku) => {
      const inDemo = variants.find((variant) => variant?.sku === sku);
      const inProd = published.find((variant) => variant?.sku === sku);
      const options = Object.values((inDemo ?? inProd).options ?? {}).join(" · ");
      return [
        [sku, h("small", {}, options)],
        countBox("prod", product, sku, live[sku], inProd ? "Not counted" : "Not published yet"),
        inDemo ? countBox("demo", product, sku, demo[sku], "Not counted") : muted("Renamed or removed"),
      ];
    };
    return table(["SKU", "Live site", "Working copy"], [...skus].map(line));
  };
  dialog(
    "Stock",
    muted("A count is what is left to sell. It takes effect at once, and is neither published nor undone."),
    view(draw, { live: false }),
  ).className = "wide";
}
