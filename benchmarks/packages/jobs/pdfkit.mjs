import { buffer } from "node:stream/consumers";
import PDFDocument from "pdfkit";

export default async () => {
  const document = new PDFDocument({ compress: false, info: { CreationDate: new Date(0) } });
  document.font("Times-Roman").text("Green tea. ".repeat(30), { align: "justify" }).circle(99, 300, 20).fill("green").end();
  return (await buffer(document)).toString("latin1");
};
