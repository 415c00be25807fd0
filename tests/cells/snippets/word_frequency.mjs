const text = "The café's naïve owner said: the CAFÉ is open — the end. 👩‍👩‍👧 Straße";
const counts = new Map();
for (const word of text.toLowerCase().match(/\p{L}+(?:'\p{L}+)?/gu)) counts.set(word, (counts.get(word) ?? 0) + 1);
console.log(new Map([...counts].sort((a, b) => b[1] - a[1]).slice(0, 4)));
console.log(text.normalize("NFD").replace(/\p{Diacritic}/gu, "").toLowerCase().replace(/[^a-z0-9]+/g, "-"));
console.log(text.length, [...text].length, [...new Intl.Segmenter().segment(text)].length, text.toUpperCase());
