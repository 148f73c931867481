// Runs in the page's own world, under --allow in the user's Chrome: takes away what no guard of one tab can follow.

const UNGUARDED = ["SharedWorker", "RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"];

export function install() {
  for (const kind of UNGUARDED) Reflect.deleteProperty(globalThis, kind);
  Reflect.deleteProperty(Navigator.prototype, "serviceWorker");
}
