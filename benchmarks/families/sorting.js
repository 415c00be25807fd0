const numbers = (size) => range(size, scrambled);

benchWhole("numbers", numbers, (list) => list.slice().sort((a, b) => a - b)[0]);
benchWhole("numbers as text", numbers, (list) => list.slice().sort()[0]);
benchWhole("sorted already", range, (list) => list.slice().sort((a, b) => a - b)[0]);
benchWhole("strings", words, (list) => list.toSorted()[0]);
benchWhole("records", records, (list) => list.toSorted((a, b) => (a.name < b.name ? -1 : a.name > b.name ? 1 : 0))[0].id);
benchWhole("typed", (size) => Float64Array.from(numbers(size)), (array) => array.slice().sort()[0]);
benchEach("short", (size) => range(size, (n) => [scrambled(n), n, 500]), (list) => list.slice().sort((a, b) => a - b)[0]);
