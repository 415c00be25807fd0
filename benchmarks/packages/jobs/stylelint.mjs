import stylelint from "stylelint";

export default async () => {
  const config = { rules: { "color-no-invalid-hex": true, "declaration-property-value-no-unknown": true } };
  const { results } = await stylelint.lint({ code: "a { color: #12; top: green }", config });
  return results[0].warnings.map(({ column, text }) => `${column} ${text}`).join();
};
