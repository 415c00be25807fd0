import forge from "node-forge";

export default async () => {
  const { privateKey, publicKey } = forge.pki.rsa.generateKeyPair(1024);
  const key = forge.pkcs5.pbkdf2("tea", "salt", 100, 16);
  return `${forge.util.bytesToHex(key)} ${privateKey.decrypt(publicKey.encrypt("green", "RSA-OAEP"), "RSA-OAEP")}`;
};
