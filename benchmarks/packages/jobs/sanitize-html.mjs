import sanitize from "sanitize-html";

export default async () =>
  sanitize('<p style="color:red;top:0" onclick="x()">Tea <a href="javascript:x()">&eacute;</a><script>x()</script>', {
    allowedAttributes: { p: ["style"], a: ["href"] },
    allowedStyles: { p: { color: [/^red$/] } },
  });
