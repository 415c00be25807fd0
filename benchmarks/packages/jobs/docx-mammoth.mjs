import { Document, HeadingLevel, Packer, Paragraph, TextRun } from "docx";
import mammoth from "mammoth";

export default async () => {
  const children = [new Paragraph({ text: "Tea", heading: HeadingLevel.HEADING_1 }), new Paragraph({ children: [new TextRun({ text: "thé", bold: true })] })];
  return (await mammoth.convertToHtml({ buffer: await Packer.toBuffer(new Document({ sections: [{ children }] })) })).value;
};
