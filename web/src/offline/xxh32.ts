// XXH32, as its specification gives it: https://github.com/Cyan4973/xxHash/blob/dev/doc/xxhash_spec.md

const [PRIME_1, PRIME_2, PRIME_3, PRIME_4, PRIME_5] = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f, 0x165667b1];
const STRIPE_BYTES = 16;

const rotateLeft = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

export function xxh32(bytes: Uint8Array, seed = 0): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const lane = (at: number, prime: number) => Math.imul(view.getUint32(at, true), prime);
  const round = (sum: number, at: number) => Math.imul(rotateLeft(sum + lane(at, PRIME_2), 13), PRIME_1);
  let at = 0;
  let hash = seed + PRIME_5;
  if (bytes.length >= STRIPE_BYTES) {
    let [a, b, c, d] = [seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1];
    for (; at + STRIPE_BYTES <= bytes.length; at += STRIPE_BYTES) {
      [a, b, c, d] = [round(a, at), round(b, at + 4), round(c, at + 8), round(d, at + 12)];
    }
    hash = rotateLeft(a, 1) + rotateLeft(b, 7) + rotateLeft(c, 12) + rotateLeft(d, 18);
  }
  hash += bytes.length;
  for (; at + 4 <= bytes.length; at += 4) hash = Math.imul(rotateLeft(hash + lane(at, PRIME_3), 17), PRIME_4);
  for (const byte of bytes.subarray(at)) hash = Math.imul(rotateLeft(hash + Math.imul(byte, PRIME_5), 11), PRIME_1);
  hash = Math.imul(hash ^ (hash >>> 15), PRIME_2);
  hash = Math.imul(hash ^ (hash >>> 13), PRIME_3);
  return (hash ^ (hash >>> 16)) >>> 0;
}
