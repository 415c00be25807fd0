const times = (size) => range(size, (n) => 1.5e12 + scrambled(n) * 3e5);
const dates = (size) => times(size).map((time) => new Date(time));

benchEach("construct", times, (time) => new Date(time).getTime() % 7);
benchEach("from fields", range, (n) => (new Date(2020, n % 12, n % 28, 12).getTime() + Date.UTC(2020, n % 12)) % 7);
benchEach("now", range, () => Date.now() > 0);
benchEach("local fields", dates, (date) => date.getFullYear() + date.getMonth() + date.getDate() + date.getHours());
benchEach("UTC fields", dates, (date) => date.getUTCFullYear() + date.getUTCDay() + date.getUTCMinutes());
benchEach("setters", dates, (date) => (date.setUTCHours(3), date.setDate(15)) % 7);
benchEach("toISOString", dates, (date) => date.toISOString().length);
benchEach("to text", dates, (date) => date.toUTCString().length + date.toDateString().length);
benchEach("parse ISO", (size) => dates(size).map((date) => date.toISOString()), (text) => Date.parse(text) % 7);
benchEach("parse text", (size) => dates(size).map((date) => date.toUTCString()), (text) => Date.parse(text) % 7);
benchEach("compare", dates, (date) => (date < new Date(1.6e12)) + ((date - 0) % 7));
