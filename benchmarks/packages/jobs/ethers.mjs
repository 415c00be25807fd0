import { Wallet, id, parseEther, verifyMessage } from "ethers";

export default async () => {
  const signature = await new Wallet(id("made up")).signMessage("tea");
  return `${signature} ${verifyMessage("tea", signature)} ${parseEther("1.5")}`;
};
