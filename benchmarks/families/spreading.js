const triples = (size) => range(size, (n) => [n, 1, 2]);
const addThree = (a, b, c) => a + b + c;
const countRest = (first, ...rest) => rest.length;

benchWhole("spread long array", range, (list) => [...list, 0, ...list].length);
benchEach("spread short array", triples, (list) => [0, ...list].length);
benchEach("spread call", triples, (list) => addThree(...list));
benchEach("spread object", records, (record) => ({ ...record, id: 1 }).id);
benchEach("rest parameters", range, (n) => countRest(n, 1, 2, 3));
benchEach("array pattern", triples, ([a, , c, d = 4]) => a + c + d);
benchEach("array rest", triples, ([first, ...rest]) => first + rest.length);
benchEach("object pattern", records, ({ id, tags: { length }, missing = 1 }) => id + length + missing);
benchEach("object rest", records, ({ id, ...rest }) => id + rest.tags.length);
benchEach("swap", range, (a, b) => {
  [a, b] = [b + 1, a];
  return a - b;
});
