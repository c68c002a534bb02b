// Runs before a page's own scripts. A page can undo all of this: the proxy and the flags are what confine it.
({ origins, webrtcHost }) => {
  // The guard refuses the request, and so reports it.
  const report = (url) => fetch(url, { mode: "no-cors" }).catch(() => {});

  // A link that leads away would show the browser's error page, and mailto: would open a mail program.
  window.navigation?.addEventListener("navigate", (event) => {
    const url = new URL(event.destination.url);
    if (origins.includes(url.origin) || ["about:", "blob:", "data:"].includes(url.protocol)) return;
    event.preventDefault();
    if (url.protocol.startsWith("http")) report(url);
  });

  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection"]) {
    if (!window[name]) continue;
    window[name] = new Proxy(window[name], {
      construct(...given) {
        report(`http://${webrtcHost}/`);
        return Reflect.construct(...given);
      },
    });
  }
};
