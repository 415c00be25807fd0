// Element-wise loops over typed arrays.
const LENGTH = 16384;
const filled = (Type, limit, seed = 0) => Type.from({ length: LENGTH }, (_, n) => (scrambled(n + seed) % (limit * 8)) / 8);

function benchLoop(name, operands, loop) {
  bench(name, () => {
    const [out, ...rest] = operands();
    return () => {
      for (let turn = 0; turn < 10; turn++) loop(out, ...rest);
      return out[5] + out[LENGTH - 3];
    };
  });
}

benchLoop("axpy-f64", () => [new Float64Array(LENGTH), filled(Float64Array, 100), filled(Float64Array, 9, 1), 1.5], (out, x, y, a) => {
  for (let i = 0; i < out.length; i++) out[i] = a * x[i] + y[i];
});
benchLoop("mix-f32", () => [new Float32Array(LENGTH), filled(Float32Array, 1), filled(Float32Array, 1, 1), 0.3], (out, a, b, t) => {
  for (let i = 0; i < out.length; i++) out[i] = a[i] * (1 - t) + b[i] * t;
});
benchLoop("add-i32", () => [new Int32Array(LENGTH), filled(Int32Array, 1e5), filled(Int32Array, 1e5, 1)], (out, a, b) => {
  for (let i = 0; i < out.length; i++) out[i] = a[i] + b[i];
});
benchLoop("xor-u8", () => [new Uint8Array(LENGTH), filled(Uint8Array, 256), filled(Uint8Array, 256, 1)], (out, text, key) => {
  for (let i = 0, n = out.length; i < n; i++) out[i] = text[i] ^ key[i];
});
benchLoop("relu-f32", () => [new Float32Array(LENGTH), filled(Float32Array, 100), 50.5], (out, x, bias) => {
  for (let i = 0; i < x.length; i++) out[i] = x[i] > bias ? x[i] - bias : 0;
});
benchLoop("gain-i16", () => [new Int16Array(LENGTH), filled(Int16Array, 30000), 1.7], (out, samples, gain) => {
  for (let i = 0; i < samples.length; i++) out[i] = Math.max(-32768, Math.min(32767, samples[i] * gain));
});
benchLoop("smooth-f64", () => [new Float64Array(LENGTH), filled(Float64Array, 100)], (out, x) => {
  for (let i = 1; i < x.length - 1; i++) out[i] = (x[i - 1] + 2 * x[i] + x[i + 1]) / 4;
});
benchLoop("hypot-f64", () => [new Float64Array(LENGTH), filled(Float64Array, 100), filled(Float64Array, 100, 1)], (out, x, y) => {
  for (let i = 0; i < out.length; i++) out[i] = Math.sqrt(x[i] * x[i] + y[i] * y[i]);
});
benchLoop("grey-rgba", () => [new Uint8ClampedArray(LENGTH), filled(Uint8ClampedArray, 256)], (out, pixels) => {
  for (let i = 0; i < pixels.length; i += 4) {
    out[i] = out[i + 1] = out[i + 2] = 0.299 * pixels[i] + 0.587 * pixels[i + 1] + 0.114 * pixels[i + 2];
    out[i + 3] = 255;
  }
});
benchLoop("blend-rows-u8", () => [new Uint8Array(LENGTH), filled(Uint8Array, 256), 128], (out, image, width) => {
  for (let y = 1; y < image.length / width; y++) {
    for (let x = 0; x < width; x++) out[y * width + x] = (image[y * width + x] * 3 + image[(y - 1) * width + x] + 2) >> 2;
  }
});
