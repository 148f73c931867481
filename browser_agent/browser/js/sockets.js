// Runs in the page's own world while recording or replaying: tells Python what DevTools does not say about sockets.

import { standInFor } from "./socket_stand_in.js";

/** @typedef {(report: { type: string } & Record<string, unknown>) => void} Report */

const BINDING = "browserAgentSockets";
const NOT_TAPED = {
  RTCPeerConnection: "WebRTC connections",
  webkitRTCPeerConnection: "WebRTC connections",
  WebTransport: "WebTransport sessions",
  WebSocketStream: "WebSocketStream connections",
};

const globals = /** @type {Record<string, any>} */ (/** @type {unknown} */ (window));

/** @type {(name: string, made: (instance: any) => void) => void} */
function watchInstances(name, made) {
  if (!globals[name]) return;
  globals[name] = globals[name].prototype.constructor = new Proxy(globals[name], {
    construct(real, values, target) {
      const instance = Reflect.construct(real, values, target);
      made(instance);
      return instance;
    },
  });
}

// DevTools gives neither the code of a close nor who began it.
/** @param {Report} report */
function reportCloses(report) {
  const closedByPage = new WeakSet();
  WebSocket.prototype.close = new Proxy(WebSocket.prototype.close, {
    apply(close, socket, values) {
      Reflect.apply(close, socket, values);
      closedByPage.add(socket);
    },
  });
  watchInstances("WebSocket", (/** @type {WebSocket} */ socket) =>
    socket.addEventListener("close", ({ code, reason, wasClean }) =>
      report({ type: "ended", url: socket.url, code, reason, wasClean, byPage: closedByPage.has(socket) }),
    ),
  );
}

/** @param {number} isReplaying */
export function install(isReplaying) {
  const binding = globals[BINDING];
  if (!binding) return;
  delete globals[BINDING];
  const { stringify } = JSON;
  /** @type {Report} */
  const report = (content) => binding(stringify(content));
  for (const [name, what] of Object.entries(NOT_TAPED)) watchInstances(name, () => report({ type: "untaped", what, url: location.href }));
  reportCloses(report);
  if (isReplaying) globals.WebSocket = standInFor(WebSocket, report);
}
