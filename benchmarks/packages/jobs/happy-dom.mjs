import { Window } from "happy-dom";

export default async () => {
  const window = new Window(), { document } = window;
  document.body.innerHTML = "<style>b { color: green }</style><b>Tea</b>";
  const bold = document.querySelector("b");
  bold.addEventListener("click", () => (bold.dataset.color = window.getComputedStyle(bold).color));
  bold.click();
  return `${document.body.innerHTML} ${window.eval("document.querySelectorAll('*').length")}`;
};
