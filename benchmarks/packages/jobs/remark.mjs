import { remark } from "remark";
import html from "remark-html";

export default async () => `${await remark().use(html).process("# Tea\n\n- *green* &amp; [black](a)\n- `white`")}`;
