import less from "less";

export default async () => (await less.render("@tea: #363; .round(@r) { radius: @r * 2 } .pot { color: lighten(@tea, 10%); .round(2px) }")).css;
