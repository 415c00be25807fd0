const files = ["file10.txt", "File2.txt", "file1.txt", "Éclair.txt", "eclair.txt", "_notes", "zebra"];
console.log([...files].sort());
console.log(files.toSorted((a, b) => a.localeCompare(b)));
console.log(files.toSorted(new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare));
