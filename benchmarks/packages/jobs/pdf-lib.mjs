import { PDFDocument, StandardFonts } from "pdf-lib";

export default async () => {
  const document = await PDFDocument.create({ updateMetadata: false });
  document.addPage().drawText("Thé", { font: await document.embedFont(StandardFonts.Helvetica) });
  return document.saveAsBase64();
};
