// @ts-check
// The host's dialog of a shared table: a link and a QR code for each seat.

/** @import { Session } from "./session.js" */
import { emblem } from "./art.js";
import { button, fill, html, option, setText, svg } from "./dom.js";
import { copyButton, field, select } from "./forms.js";
import { converse, messageOf } from "./messages.js";
import { remember, settings } from "./settings.js";
import { sentence } from "./words.js";

/** @import { Invitation, Link } from "./types.js" */

const QUIET_ZONE = 4; // the white border that a scanner needs, in squares

/** @param {string[]} rows @param {string} label */
function qrCode(rows, label) {
  const side = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return svg(
    "svg",
    { viewBox, class: "qr", role: "img", "aria-label": label },
    svg("path", { d: squares.join("") }),
  );
}

/** @param {Link} link @param {string} name @param {() => unknown} replace */
function linkCard({ seat, link, qr }, name, replace) {
  const text = html("input", { readonly: true, value: link, "aria-label": `Link for ${name}` });
  return html(
    "li",
    {},
    html("b", {}, seat > 0 && emblem(seat), name),
    qrCode(qr, `QR code for ${name}`),
    text,
    html(
      "div",
      {},
      copyButton(text),
      button("Replace", replace, { class: "quiet", "aria-label": `Replace the link for ${name}` }),
    ),
  );
}

/** @param {Session} session */
export async function inviteDialog(session) {
  const { names } = session.state;
  // Whoever came through a tunnel, or by this machine's name on the network, knows an address that works.
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const first = await session.call("invite", { address: isLocal ? settings.address : location.origin });
  const links = html("ul", { class: "links" });
  const error = html("p", { class: "error", role: "alert" });
  const address = html("input", {
    value: first.address,
    list: "addresses",
    inputmode: "url",
    placeholder: first.addresses[0],
  });
  /** @type {[number, string][]} */
  const people = first.links.map((/** @type {Link} */ { seat }) => [seat, names[seat - 1] ?? "Nobody"]);
  const seat = select(people, first.seat, { autofocus: true });
  const hints = html("input", { type: "checkbox", checked: first.hints });

  /** The host's own seat comes last, as its link is seldom needed. @param {Invitation} answer */
  const show = ({ links: all, seat: own }) => {
    const inOrder = all.toSorted((a, b) => Number(a.seat === own) - Number(b.seat === own));
    fill(
      links,
      inOrder.map((each) =>
        linkCard(each, names[each.seat - 1] ?? "Watching", () => change({ replace: each.seat })),
      ),
    );
  };
  /** @param {object} changes */
  const change = async (changes) => {
    try {
      const answer = await session.call("invite", { address: address.value, ...changes });
      remember({ address: answer.addresses.includes(answer.address) ? null : answer.address });
      setText(error, "");
      show(answer);
    } catch (fault) {
      setText(error, sentence(messageOf(fault)));
    }
  };
  address.onchange = () => change({});
  seat.onchange = () => change({ seat: Number(seat.value) });
  hints.onchange = () => change({ hints: hints.checked });
  show(first);

  await converse(
    "Invite",
    (close) => [
      html(
        "p",
        {},
        "Each person scans their code, or opens their link. Whoever has a link can play that seat.",
      ),
      links,
      html(
        "div",
        { class: "fields" },
        field("This device plays", seat),
        field("Address of this machine, or of a tunnel", address),
      ),
      html(
        "datalist",
        { id: "addresses" },
        first.addresses.map((/** @type {string} */ each) => option(each, each)),
      ),
      html(
        "label",
        { class: "switch" },
        hints,
        html(
          "span",
          {},
          "Allow hints",
          html("small", {}, "With the tutor and the winning chance, for everyone."),
        ),
      ),
      error,
      html("div", { class: "buttons" }, button("To the table", close, { class: "primary" })),
    ],
    "wide",
  );
}
