// load: @resvg/resvg-wasm/index.min.js @resvg/resvg-wasm/index_bg.wasm
function draw(size, shapes) {
  const renderer = new resvg.Resvg(`<svg xmlns="http://www.w3.org/2000/svg" width="${size}" height="${size}">${shapes}</svg>`);
  const image = renderer.render();
  const png = image.asPng().join();
  image.free();
  renderer.free();
  return png;
}
async function start(bytes) {
  await resvg.initWasm(bytes);
  return draw(4, '<circle r="3"/>');
}
function run(seed) {
  const g = inputs(seed);
  const points = (count) => g.times(2 * count, () => g.rnd(120)).join(" ");
  const path = () =>
    `<path d="M ${points(1)} C ${points(6)}" fill="#${g.rnd(900) + 100}" stroke="red" opacity="0.6"` +
    (g.rnd(12) ? "/>" : ' filter="url(#soft)"/>');
  return draw(120, `<filter id="soft"><feGaussianBlur stdDeviation="2"/></filter>${g.times(40, path).join("")}`);
}
