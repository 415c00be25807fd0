const january = new Set(["ann", "bo", "cy", "di"]), february = new Set(["bo", "di", "ed"]);
console.log("retained:", january.intersection(february));
console.log("churned:", january.difference(february), "new:", february.difference(january));
console.log(january.union(february).size, january.symmetricDifference(february), january.isSupersetOf(february));
console.log(january.values(), new Map([[1, { a: [1] }]]).entries(), new WeakSet());
