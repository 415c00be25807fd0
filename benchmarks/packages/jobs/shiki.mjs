import { codeToHtml } from "shiki";

export default async () => codeToHtml("def brew(cups=2):\n    return f'{cups} cups'", { lang: "python", theme: "nord", tokenizeTimeLimit: 0 });
