import fetch from "node-fetch";

export default async (origin) => {
  const response = await fetch(`${origin}/echo`, { method: "POST", body: new URLSearchParams({ tea: "thé" }) });
  return `${response.status} ${response.headers.get("content-type")} ${await response.text()}`;
};
