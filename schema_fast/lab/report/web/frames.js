// Unpacks the reels that frames.py packs.

const SIDE = 64;
const CELLS = SIDE * SIDE;

function inflated(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")));
}

// Gives a function from a frame's index to its cells. `base` stands before the first frame.
async function unreel([, , data], base = new Uint8Array(CELLS)) {
  const buffer = await inflated(data).arrayBuffer();
  const words = new Uint32Array(buffer);
  const stride = CELLS / 8;
  for (let i = stride; i < words.length; i++) words[i] ^= words[i - stride];
  return (index) => {
    const pairs = new Uint8Array(buffer, (index * CELLS) / 2, CELLS / 2);
    return base.map((cell, i) => cell ^ (i & 1 ? pairs[i >> 1] & 15 : pairs[i >> 1] >> 4));
  };
}
