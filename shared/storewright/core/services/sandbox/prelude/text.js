// Text and bytes.

// Beyond this length the host converts faster, even counting the crossing.
const SHORT = 500;

function utf8(text) {
  const whole = text.toWellFormed();
  const base64 = whole.length > SHORT ? tell("encode", whole) : btoa(unescape(encodeURIComponent(whole)));
  return Uint8Array.fromBase64(base64);
}

function fromUtf8(bytes, fatal = false) {
  const base64 = bytes.toBase64();
  if (bytes.length > SHORT && !fatal) return tell("decode", base64);
  try {
    return decodeURIComponent(escape(atob(base64)));
  } catch {
    if (fatal) throw new TypeError("The bytes are not valid UTF-8.");
    return tell("decode", base64);
  }
}

const isBinary = (value) => value instanceof ArrayBuffer || ArrayBuffer.isView(value);

function bytesOf(value) {
  if (!isBinary(value)) throw new TypeError("Bytes are needed here: use new TextEncoder().encode(text).");
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

class TextEncoder {
  encoding = "utf-8";

  encode(text = "") {
    return utf8(String(text));
  }
}

class TextDecoder {
  encoding = "utf-8";

  constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    if (!/^utf-?8$/i.test(label)) throw new RangeError("TextDecoder reads UTF-8 only.");
    Object.assign(this, { fatal, ignoreBOM });
  }

  decode(bytes = new Uint8Array()) {
    const text = fromUtf8(bytesOf(bytes), this.fatal);
    return text[0] === "\ufeff" && !this.ignoreBOM ? text.slice(1) : text;
  }
}
