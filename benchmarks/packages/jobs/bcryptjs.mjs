import bcrypt from "bcryptjs";

export default async () => `${await bcrypt.hash("tea", "$2b$06$abcdefghijklmnopqrstuu")} ${await bcrypt.compare("tea", await bcrypt.hash("tea", 4))}`;
