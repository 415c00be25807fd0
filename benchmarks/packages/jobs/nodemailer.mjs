import nodemailer from "nodemailer";

export default async () => {
  const mail = { from: "a@thé.example", to: "b@pot.example", subject: "Thé", html: "<p>Green é</p>", attachments: [{ filename: "a.bin", content: Buffer.alloc(99) }] };
  const fixed = { date: new Date(0), messageId: "<1@pot.example>", baseBoundary: "cut" };
  return `${(await nodemailer.createTransport({ streamTransport: true, buffer: true }).sendMail({ ...mail, ...fixed })).message}`;
};
