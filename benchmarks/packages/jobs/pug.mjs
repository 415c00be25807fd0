import pug from "pug";

export default async () => pug.render("ul\n  each tea, n in teas\n    li(class={ first: !n })= tea", { teas: ["green", "<black>"] });
