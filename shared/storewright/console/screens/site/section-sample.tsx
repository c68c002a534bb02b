import { core } from "../../client/api";
import { useQuery } from "../../live/query";
import { Frame } from "../../preview/frame";

const WIDTH = 900;

/** A small picture of an element with its sample, in the site's design. */
export function SectionSample({ id }: { id: string }) {
  const { data } = useQuery(id, () => core("/project/canvas", { elementId: id }), []);
  return (
    <div class="site-sample" inert>
      {data && <Frame html={data.html} label="Sample" width={WIDTH} />}
    </div>
  );
}
