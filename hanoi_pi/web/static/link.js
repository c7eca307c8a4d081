const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 2000;
// The exhibit sends its state every two seconds.
const SILENCE_MS = 8000;

/** The socket to the exhibit. It reconnects by itself. */
export class Link {
  #emit;
  #stage;
  #socket = null;
  #timer = 0;
  #retryMs = FIRST_RETRY_MS;

  /** `emit(type, message)` gets each message, "frame" and "lost". */
  constructor(emit, { stage }) {
    this.#emit = emit;
    this.#stage = stage;
    // A hidden page rests. The stage stays on behind a teacher's slides, so that its pause is kept.
    if (!stage) document.addEventListener("visibilitychange", () => this.#connect());
    this.#connect();
  }

  /** Returns whether it went. */
  send(text) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(text);
    return true;
  }

  #connect() {
    this.#drop();
    if (!this.#stage && document.hidden) return;
    const address = new URL(this.#stage ? "ws?stage" : "ws", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.#socket = new WebSocket(address);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => this.#receive(data);
    this.#socket.onclose = () => {
      this.#drop();
      this.#connectAfter(this.#retryMs);
      this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
    };
    this.#connectAfter(SILENCE_MS);
  }

  #connectAfter(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#connect(), ms);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    this.#emit("lost");
  }

  #receive(data) {
    this.#retryMs = FIRST_RETRY_MS;
    this.#connectAfter(SILENCE_MS);
    if (typeof data === "string") {
      const message = JSON.parse(data);
      this.#emit(message.type, message);
    } else {
      const head = new DataView(data);
      const rgb = new Uint8Array(data, 4);
      this.#emit("frame", { width: head.getUint16(0), height: head.getUint16(2), rgb });
    }
  }
}
