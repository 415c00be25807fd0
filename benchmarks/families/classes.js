class Shape {
  static made = 0;
  sides = 0;
  #scale = 1;
  constructor(size) { this.size = size; }
  get scale() { return this.#scale; }
  set scale(value) { this.#scale = value; }
  #doubled() { return this.size * 2; }
  twice() { return this.#doubled(); }
  area() { return this.size; }
  static unit() { return 1; }
}
class Square extends Shape {
  constructor(size) { super(size); this.sides = 4; }
  area() { return super.area() * this.size; }
}
class Circle extends Shape {}
function Point(x, y) { this.x = x; this.y = y; }
const KINDS = [Shape, Square, Circle, ...range(5, () => class extends Square {})];
const shapes = (kinds) => (size) => range(size, (n) => new KINDS[n % kinds](n));

benchEach("new function", range, (n) => new Point(n, 1).x);
benchEach("new class", range, (n) => new Shape(n).size);
benchEach("new derived", range, (n) => new Square(n).sides + new Circle(n).sides);
benchEach("method", shapes(1), (shape) => shape.area() + Shape.unit());
benchEach("polymorphic", shapes(3), (shape) => shape.area());
benchEach("megamorphic", shapes(8), (shape) => shape.area() + shape.sides);
benchEach("accessors", shapes(1), (shape) => ((shape.scale = 2), shape.scale));
benchEach("private method", shapes(1), (shape) => shape.twice());
benchEach("instanceof", shapes(8), (shape) => (shape instanceof Square) + (shape instanceof Point));
benchEach("define", (size) => range(size / 10), (n) => new (class extends Shape { first() {} second() {} })(n).size);
