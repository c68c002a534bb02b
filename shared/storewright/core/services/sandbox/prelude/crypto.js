// Random values, digests and HMAC. The host computes them, and it alone can turn a handle into a key.

const RAW = Symbol();
const nameOf = (algorithm) => String(algorithm?.name ?? algorithm).toUpperCase();
const base64Of = (data) => bytesOf(data).toBase64();
const randomBytes = (count) => Uint8Array.fromBase64(tell("random", count));

function requireHmac(algorithm) {
  if (nameOf(algorithm) !== "HMAC") throw new TypeError(`Only HMAC is supported, not ${nameOf(algorithm)}.`);
}

function hmacArguments(algorithm, key, data) {
  requireHmac(algorithm);
  if (!key?.[RAW]) throw new TypeError("The key must come from await crypto.subtle.importKey().");
  return [key.algorithm.hash.name, base64Of(data), key[RAW]];
}

const crypto = {
  getRandomValues(array) {
    const bytes = bytesOf(array);
    if (bytes.length > 65536) throw new RangeError("getRandomValues fills at most 65536 bytes.");
    bytes.set(randomBytes(bytes.length));
    return array;
  },

  randomUUID() {
    const bytes = randomBytes(16);
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    return bytes.toHex().replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  },

  subtle: {
    async digest(algorithm, data) {
      return Uint8Array.fromBase64(await ask("digest", nameOf(algorithm), base64Of(data))).buffer;
    },

    async importKey(format, data, algorithm) {
      requireHmac(algorithm);
      if (format !== "raw") throw new TypeError('Only "raw" keys are supported.');
      // A misspelt secret encodes to nothing, and anyone can sign with that.
      if (!bytesOf(data).length) throw new TypeError("The key is empty. Is its name in secretNames?");
      const hash = { name: nameOf(algorithm.hash) };
      return { type: "secret", algorithm: { name: "HMAC", hash }, [RAW]: base64Of(data) };
    },

    async sign(algorithm, key, data) {
      return Uint8Array.fromBase64(await ask("sign", ...hmacArguments(algorithm, key, data))).buffer;
    },

    async verify(algorithm, key, signature, data) {
      return ask("verify", ...hmacArguments(algorithm, key, data), base64Of(signature));
    },
  },
};
