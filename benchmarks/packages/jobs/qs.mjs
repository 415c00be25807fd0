import qs from "qs";

export default async () => qs.stringify(qs.parse("a[b][0]=th%C3%A9&a[b][1]=2&c=x+y"), { arrayFormat: "brackets" });
