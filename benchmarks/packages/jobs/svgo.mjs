import { optimize } from "svgo";

export default async () =>
  optimize('<svg xmlns="http://www.w3.org/2000/svg"><style>.a{fill:#ff0000}</style><g><rect class="a" x="1.0001" width="9" height="9"/></g></svg>').data;
