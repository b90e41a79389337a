// The jack, queen and king: flat portraits, each a list of [paint, path] from back to front.

import { svg } from "./dom.js";

const NECK = ["shade", "M44 90h12v16H44z"];
const HEAD = ["skin", "M37 66h26v15c0 9-6 15-13 15s-13-6-13-15z"];
const EYES = ["line", "M42 77q2.5 2 5 0M53 77q2.5 2 5 0M50 78v5.5h-1.5"];

const PORTRAITS = {
  J: [
    ["ink", "M19 134c0-20 11-29 25-32h12c14 3 25 12 25 32z"],
    ["gold", "M29 108l5-3 5 29h-6zM71 108l-5-3-5 29h6z"],
    ["hair", "M33 66h34v17q3 5 0 8H33q-3-3 0-8z"],
    NECK,
    ["linen", "M43 98l7 7 7-7 6 6-7 9-6-7-6 7-7-9z"],
    HEAD,
    ["hair", "M36 66h28v8q-5-1-8-5-9 5-20 5z"],
    ["gold", "M56 60c1-12 11-19 25-18-2 11-10 18-25 18z"],
    ["ink", "M29 62c0-9 12-13 23-12s18 6 17 12l-4 3H35z"],
    ["gold", "M34 63h32v5H34z"],
    EYES,
    ["line", "M46 88q4 3 8 0"],
  ],
  Q: [
    ["hair", "M50 58c-16 0-20 11-19 23 0 9-7 14-6 22s8 10 25 10 24-2 25-10-6-13-6-22c1-12-3-23-19-23z"],
    ["ink", "M19 134c0-18 9-27 22-30h18c13 3 22 12 22 30z"],
    NECK,
    ["skin", "M37 105l7-4h12l7 4c-2 12-24 12-26 0z"],
    ["trim", "M35 106c3 12 27 12 30 0"],
    HEAD,
    ["hair", "M35 63h30v16c-7-2-12-6-15-11-3 5-8 9-15 11z"],
    ["gold", "M36 65l-4-15q7 7 11 6 5-3 7-11 2 8 7 11 4 1 11-6l-4 15q-14-4-28 0z"],
    ["ink", "M50 54l2.5 3.5L50 61l-2.5-3.5z"],
    ["gold", "M36 84l2.5 4-2.5 4-2.5-4zM64 84l2.5 4-2.5 4-2.5-4z"],
    EYES,
    ["lips", "M45.5 88.5q2.5-2.5 4.5-1 2-1.5 4.5 1-4.5 4.5-9 0z"],
  ],
  K: [
    ["ink", "M14 134c0-21 12-31 28-34h16c16 3 28 13 28 34z"],
    ["linen", "M24 108q7-7 18-9h16q11 2 18 9l-12 26h-6l3-22H39l3 22h-6z"],
    ["hair", "M30 112h2v4h-2zM34 122h2v4h-2zM68 112h2v4h-2zM64 122h2v4h-2z"],
    ["grey", "M34 64h32c1 10 6 17 4 24-1 5-7 6-20 6s-19-1-20-6c-2-7 3-14 4-24z"],
    HEAD,
    ["grey", "M36 80c2 5 5 7 8 6q6-3 12 0c3 1 6-1 8-6 3 16-4 27-14 33-10-6-17-17-14-33z"],
    ["linen", "M50 85c-4-1-6 4-11 3 3 5 9 4 11 1 2 3 8 4 11-1-5 1-7-4-11-3z"],
    ["gold", "M34 68l-4-21 11 9 9-14 9 14 11-9-4 21z"],
    ["ink", "M33.3 63.5h33.4l-.4 2H33.7zM50 52l3 4.5-3 4.5-3-4.5z"],
    EYES,
  ],
};

export function court(rank, badge) {
  badge.setAttribute("class", "gold");
  const parts = PORTRAITS[rank].map(([paint, d]) => svg("path", { class: paint, d }));
  return [svg("rect", { class: "tint", x: 7, y: 38, width: 86, height: 96, rx: 5 }), parts, badge];
}
