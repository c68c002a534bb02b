import { useEffect, useState } from "preact/hooks";
import { agentResponse } from "../client/api";
import { Dialog } from "../ui/dialog";

interface Props {
  /** Says which picture `load` gives. */
  id: string;
  alt: string;
  load: () => Promise<Blob>;
}

function useBlobUrl(id: string, load: Props["load"]) {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = load().then(URL.createObjectURL, () => undefined);
    void made.then(setUrl);
    return () => void made.then((address) => address && URL.revokeObjectURL(address));
  }, [id]);
  return url;
}

/** Draws nothing if it cannot be loaded: the words beside it say what it is. */
export function Picture({ id, alt, load }: Props) {
  const url = useBlobUrl(id, load);
  return url ? <img src={url} alt={alt} /> : null;
}

/** A picture that the model was shown. A click enlarges it. */
export function SessionPicture({ sessionId, name, alt }: { sessionId: string; name: string; alt: string }) {
  const [isLarge, setLarge] = useState(false);
  const params = { env: "demo", id: sessionId, name };
  const url = useBlobUrl(name, async () =>
    (await agentResponse("get", "/agent/{env}/sessions/{id}/pictures/{name}", { params })).blob(),
  );
  if (!url) return null;
  return (
    <>
      <button type="button" class="chat-picture" title="Enlarge" onClick={() => setLarge(true)}>
        <img src={url} alt={alt} />
      </button>
      {isLarge && (
        <Dialog title={alt} size="wide" onClose={() => setLarge(false)}>
          <img class="chat-enlarged" src={url} alt={alt} />
        </Dialog>
      )}
    </>
  );
}
