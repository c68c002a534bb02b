import { fileUrl } from "../client/store";
import "./files.css";

const PICTURE = /\.(avif|gif|ico|jpe?g|png|svg|webp)$/i;

interface Props {
  /** An address such as "/files/mug.jpg". Without one, or for another site's, an empty square shows. */
  src: string | undefined;
  /** In place of "thumb", the small square. */
  class?: string;
  width?: 320 | 640 | 960;
}

/** A picture, or for any other file its extension. */
export function Thumbnail({ src = "", class: style = "thumb", width = 320 }: Props) {
  const [address = ""] = src.split("?");
  const url = fileUrl(address);
  if (url && PICTURE.test(address)) return <img class={style} src={`${url}?w=${width}`} alt="" loading="lazy" />;
  return <NoPicture name={url ? address : ""} class={style} />;
}

export const NoPicture = ({ name, class: style }: { name: string; class: string }) => (
  <span class={`${style} files-kind`} aria-hidden="true">
    {/\.(\w{1,5})$/.exec(name)?.[1]}
  </span>
);
