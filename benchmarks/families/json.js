const jsonOf = (make) => (size) => JSON.stringify(make(size));
const fractions = (size) => range(size, (index) => scrambled(index) / 7);
const escaped = (size) => words(size).map((word) => `${word}\n"é€"`);

benchWhole("parse records", jsonOf(records), (text) => JSON.parse(text).length);
benchWhole("parse numbers", jsonOf(fractions), (text) => JSON.parse(text).length);
benchWhole("parse escapes", jsonOf(escaped), (text) => JSON.parse(text).length);
benchWhole("parse with reviver", jsonOf(records), (text) => JSON.parse(text, (key, value) => value).length);
benchEach("parse short", (size) => records(size).map((record) => JSON.stringify(record)), (text) => JSON.parse(text).id);
benchWhole("stringify records", records, (list) => JSON.stringify(list).length);
benchWhole("stringify numbers", fractions, (list) => JSON.stringify(list).length);
benchWhole("stringify escapes", escaped, (list) => JSON.stringify(list).length);
benchWhole("stringify indented", records, (list) => JSON.stringify(list, null, 2).length);
benchWhole("stringify with replacer", records, (list) => JSON.stringify(list, (key, value) => value).length);
benchEach("stringify short", records, (record) => JSON.stringify(record).length);
