import nunjucks from "nunjucks";

export default async () => nunjucks.renderString("{% for tea in teas | sort %}{{ loop.index }}. {{ tea | title }} {% endfor %}", { teas: ["green", "<b>"] });
