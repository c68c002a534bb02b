import type { ComponentChildren, ComponentProps } from "preact";
import { useAction } from "./action";
import { Icon, type IconName } from "./icon";

type Props = Omit<ComponentProps<"button">, "onClick" | "class"> & {
  /** It may be slow, and may fail. */
  onClick: () => unknown;
  /** Any of primary, danger, quiet, link and small. */
  class?: string;
};

/** Ignores clicks while its action runs. It keeps the focus, which `disabled` would drop. */
export function Button({ onClick, ...rest }: Props) {
  const { run, isBusy } = useAction();
  return <button type="button" aria-busy={isBusy || undefined} onClick={() => run(onClick)} {...rest} />;
}

export const IconButton = ({ icon, label, ...rest }: Omit<Props, "children"> & { icon: IconName; label: string }) => (
  <Button class="icon" aria-label={label} title={label} {...rest}>
    <Icon name={icon} />
  </Button>
);

export const OutLink = (props: { href: string; class?: string; children: ComponentChildren }) => (
  <a target="_blank" rel="noopener noreferrer" {...props} />
);
