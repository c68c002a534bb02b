// An answer's Markdown, drawn from the server's sanitised tree. The console itself never parses markup.

import { type ComponentChildren, h } from "preact";
import { core } from "../client/api";
import type { Shape } from "../client/http";
import { fileUrl } from "../client/store";
import { useQuery } from "../live/query";
import { OutLink } from "../ui/button";
import { route, withQuery } from "../ui/place";

type Node = Shape<"MarkupTree">["nodes"][number];
type Open = (address: string) => void;

function drawn(node: Node, open: Open): ComponentChildren {
  if (typeof node === "string") return node;
  const { href = "", src = "", alt = "", colspan, rowspan, start } = node.attributes;
  const children = node.children?.map((child) => drawn(child, open));
  // A picture from elsewhere would tell its host what the model put in its address.
  if (node.tag === "img") return fileUrl(src) ? <img src={fileUrl(src)} alt={alt} /> : alt;
  if (node.tag !== "a") return h(node.tag, { colspan, rowspan, start }, children);
  const outside = /^(https?:\/\/|mailto:)/.test(href) ? href : fileUrl(href);
  if (outside) return <OutLink href={outside}>{children}</OutLink>;
  if (!/^\/(?![/\\])/.test(href)) return children;
  const onClick = (event: MouseEvent) => {
    if (event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    open(href);
  };
  return (
    <a href={withQuery(route("chat"), { page: href })} onClick={onClick}>
      {children}
    </a>
  );
}

/** Plain while it is still being written. */
export function Said({ text, isWhole, open }: { text: string; isWhole: boolean; open: Open }) {
  const load = async () => (isWhole ? core("/project/markup", { markdown: text }) : null);
  const { data } = useQuery(isWhole && text, load, []);
  return (
    <div class={data ? "chat-said chat-prose" : "chat-said chat-plain"} dir="auto">
      {data ? data.nodes.map((node) => drawn(node, open)) : text}
    </div>
  );
}
