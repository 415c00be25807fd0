const url = new URL("../v2/search?q=caf%C3%A9+au+lait&tag=a&tag=b#top", "https://user@api.example.com:8443/v1/items");
url.searchParams.append("filter", "price>10 & new");
console.log(url.href, Object.fromEntries(url.searchParams), url.searchParams.getAll("tag"));
console.log(url);
console.log(URL.canParse("not a url"), encodeURIComponent("a b&c/ü"), new URLSearchParams({ page: 2, ids: [1, 2] }).toString());
