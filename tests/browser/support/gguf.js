// Writes the header of a small two-layer model, as llama.cpp's converter would.
const u32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

export function ggufHeader({ vocabulary = 1000, architecture = "llama" } = {}) {
  const numbers = { block_count: 2, embedding_length: 256, context_length: 4096, "attention.head_count": 4, "attention.head_count_kv": 2 };
  const pairs = [
    [text("general.architecture"), u32(8), text(architecture)],
    [text("general.name"), u32(8), text("Tiny")],
    ...Object.entries(numbers).map(([key, value]) => [text(`${architecture}.${key}`), u32(4), u32(value)]),
    [text("tokenizer.ggml.tokens"), u32(9), u32(8), u64(vocabulary), Buffer.concat(Array(vocabulary).fill(text("a-token")))],
  ];
  const shapes = { "token_embd.weight": vocabulary, "blk.0.attn_k.weight": 128, "blk.0.ffn_up.weight": 512, "blk.1.attn_k.weight": 128, "blk.1.ffn_up.weight": 512 };
  let offset = 0;
  const tensors = Object.entries(shapes).map(([name, rows]) => {
    const entry = [text(name), u32(2), u64(256), u64(rows), u32(1), u64(offset)];
    offset += 256 * rows * 2;
    return entry;
  });
  return Buffer.concat([Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(pairs.length), ...pairs.flat(), ...tensors.flat()]);
}
