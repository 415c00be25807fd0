const n = 1234567.891;
console.log(n.toLocaleString(), n.toLocaleString("de-DE"), n.toLocaleString("en-IN"), n.toLocaleString("fr-FR", { style: "currency", currency: "EUR" }));
console.log(new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 }).format(n));
console.log((0.07345).toLocaleString(undefined, { style: "percent", minimumFractionDigits: 1, signDisplay: "always" }));
console.log((-42.5).toLocaleString("en-US", { style: "currency", currency: "USD", currencySign: "accounting" }));
console.log((88).toLocaleString("en", { style: "unit", unit: "kilometer-per-hour" }), (1.005).toFixed(2), 0.1 + 0.2, -0, 1e21, 5e-7);
