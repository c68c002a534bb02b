// Runs before a page's own scripts. A page can undo all of this: the proxy and the flags are what confine it.

export function stay({ origins, webrtcHost }: { origins: string[]; webrtcHost: string }) {
  // The guard refuses the request, and so reports it.
  const report = (url: string | URL) => fetch(url, { mode: "no-cors" }).catch(() => {});

  // A link that leads away would show the browser's error page, and mailto: would open a mail program.
  window.navigation?.addEventListener("navigate", (event) => {
    const url = new URL(event.destination.url);
    if (origins.includes(url.origin) || ["about:", "blob:", "data:"].includes(url.protocol)) return;
    event.preventDefault();
    if (url.protocol.startsWith("http")) report(url);
  });

  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) {
    if (!(name in window)) continue;
    const reporting = new Proxy(Reflect.get(window, name), {
      construct(...given) {
        report(`http://${webrtcHost}/`);
        return Reflect.construct(...given);
      },
    });
    Reflect.set(window, name, reporting);
  }
}
