// What the live site has left of each product on a page of the list.

import { core } from "../../../client/api";
import { isAbout } from "../../../live/changes";
import { useQuery } from "../../../live/query";

async function loadTotals(products: string[]) {
  const left = products.length ? (await core("/project/stock/totals", { env: "prod", products })).left : {};
  return new Map(Object.entries(left));
}

export const useStockTotals = (products: string[]) =>
  useQuery(
    ["stock", products],
    () => loadTotals(products),
    (change) => isAbout(change, "orders"),
  ).data;

/** A product that is not on the live site has nothing to show. */
export const StockCell = ({ left }: { left: number | null | undefined }) => (
  <td class="number" data-kind="stock">
    {left === null ? (
      <span class="muted">No limit</span>
    ) : left === 0 ? (
      <span class="problem">Sold out</span>
    ) : (
      left?.toLocaleString()
    )}
  </td>
);
