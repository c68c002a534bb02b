import type { Editor } from "./editor";

export type { Editor };

export interface ChatProps {
  mode: string;
  name: string;
  /** Tells this chat from those of the same agent on other items. */
  item?: string;
  examples?: string[];
  editor: Editor;
  /** A link to a page of the site was clicked in an answer. Without this, the page opens in a new tab. */
  onOpen?: (address: string) => void;
  /** The agent has changed these documents. */
  onChanged?: (paths: string[]) => void;
}

export const Chat = ({ name }: ChatProps) => <h2>{name}</h2>;
