type Result<T, E = string> = { ok: true; value: T } | { ok: false; error: E };
type Shape = { kind: "circle"; radius: number } | { kind: "rect"; width: number; height: number };

function assertNever(value: never): never { throw new TypeError(`Unexpected: ${JSON.stringify(value)}`); }
function area(shape: Shape): Result<number> {
  try {
    switch (shape.kind) {
      case "circle": return { ok: true, value: Math.PI * shape.radius ** 2 };
      case "rect": return { ok: true, value: shape.width * shape.height };
      default: return assertNever(shape);
    }
  } catch (error: unknown) {
    return { ok: false, error: error instanceof Error ? error.message : String(error) };
  }
}
console.log((JSON.parse('[{"kind":"circle","radius":2},{"kind":"blob"}]') as Shape[]).map(area));
